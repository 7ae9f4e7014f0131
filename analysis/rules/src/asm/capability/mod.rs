pub(super) mod device;
pub(super) mod missing;
pub(super) mod missing_extension;
pub(super) mod needs;
pub(super) mod unused;
pub(super) mod version;

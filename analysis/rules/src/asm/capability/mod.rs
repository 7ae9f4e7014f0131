pub(super) mod conflict;
pub(super) mod device;
pub(super) mod environment;
pub(super) mod missing;
pub(super) mod missing_extension;
pub(super) mod unused;
mod uses;
pub(super) mod version;

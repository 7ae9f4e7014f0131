pub(super) mod kernel;
pub(super) mod signature;

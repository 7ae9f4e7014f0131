pub(super) mod alignment;
pub(super) mod index;
pub(super) mod result_type;

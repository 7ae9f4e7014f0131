pub(super) mod atomic_ordering;
pub(super) mod read_only;
pub(super) mod widened_store;

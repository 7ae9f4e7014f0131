pub(super) mod atomic_ordering;
pub(super) mod block_layout;
pub(super) mod read_only;
pub(super) mod semantics;
pub(super) mod widened_store;

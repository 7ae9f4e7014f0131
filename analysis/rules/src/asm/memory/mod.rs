pub(super) mod block_layout;
pub(super) mod semantics;

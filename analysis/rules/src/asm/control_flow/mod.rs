pub(super) mod block;
pub(super) mod dominance;
pub(super) mod recursion;

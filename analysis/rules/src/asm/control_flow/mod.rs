pub(super) mod block;
pub(super) mod dominance;
pub(super) mod merge;
pub(super) mod recursion;

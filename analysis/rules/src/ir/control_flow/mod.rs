pub(super) mod irreducible;
pub(super) mod recursion;

//! Where the parts of a SPIR-V type lie, for naming what a pointer points to.

use std::sync::Arc;

#[derive(Debug, PartialEq, Eq)]
pub enum Outline {
    Scalar,
    /// With the size of a component.
    Vector(u64),
    /// An array or a matrix.
    Elements {
        element: Arc<Outline>,
        stride: u64,
    },
    /// In the order of their offsets.
    Members(Vec<Member>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// Its index, if it has no `OpMemberName`.
    pub name: String,
    pub offset: u64,
    pub outline: Arc<Outline>,
}

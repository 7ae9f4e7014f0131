//! The released methods of [`Inst`] that forward to the accessors which it shares with binaries.

use crate::asm::Inst;
use crate::grammar::Op;
use crate::read::{ReadInst, StepError};

impl Inst<'_> {
    /// `None` for an opcode that the grammar does not know.
    #[inline]
    pub fn op(self) -> Option<Op> {
        ReadInst::op(self)
    }

    /// Whether its opcode is `op`.
    #[inline]
    pub fn is(self, op: Op) -> bool {
        ReadInst::is(self, op)
    }

    /// Whether it defines a type.
    pub fn is_type(self) -> bool {
        ReadInst::is_type(self)
    }

    /// Whether it is a terminator.
    pub fn ends_block(self) -> bool {
        ReadInst::ends_block(self)
    }

    /// The name of the enumerant at `index`. An alias gives the name that it stands for.
    pub fn enumerant(self, index: usize) -> Option<&'static str> {
        ReadInst::enumerant(self, index)
    }

    /// The value of an integer constant.
    pub fn constant(self) -> Option<u64> {
        ReadInst::constant(self)
    }

    /// The component of a vector. Any other type is its own scalar.
    pub fn scalar(self) -> Self {
        ReadInst::scalar(self)
    }

    /// The length of a vector, and 1 for any other type.
    pub fn components(self) -> u64 {
        ReadInst::components(self)
    }

    /// The bits of an integer or a float type.
    pub fn width(self) -> Option<u64> {
        ReadInst::width(self)
    }

    /// The storage class of a pointer type, typed or not.
    pub fn storage_class(self) -> Option<&'static str> {
        ReadInst::storage_class(self)
    }

    /// The pointee of a typed pointer type.
    pub fn pointee(self) -> Option<Self> {
        ReadInst::pointee(self)
    }

    /// How many members or elements a composite type has, if that is fixed.
    pub fn length(self) -> Option<u64> {
        ReadInst::length(self)
    }

    /// The type that `index` selects in this one. `None` is an index only known at run time.
    pub fn member(self, index: Option<u64>) -> Result<Self, StepError> {
        ReadInst::member(self, index)
    }

    /// The type written out in full, as in `ptr<Workgroup, [4 x f32]>`.
    pub fn spelled(self) -> String {
        ReadInst::spelled(self)
    }

    /// The type as LLVM IR would have it, as in `[4 x float]`.
    pub fn spelled_as_ir(self) -> String {
        ReadInst::spelled_as_ir(self)
    }
}

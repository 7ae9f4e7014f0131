pub(super) mod byte_offset;
pub(super) mod dynamic_offset;
pub(super) mod fill;
pub(super) mod first_element;
pub(super) mod first_index;
mod index_bound;
pub(super) mod padded_array;
pub(super) mod partial_copy;
mod reach;
mod reindex;
pub(super) mod source_type;
pub(super) mod untyped;
pub(super) mod wrong_offset;

use std::fmt::Display;

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Opcode, Operand, Type};

use super::{At, Check};
use crate::wording::code;

/// A `getelementptr` under logical addressing, on a pointer whose pointee is known.
struct Chain<'a> {
    base: &'a Operand,
    pointee: Type,
    /// The type that it steps through, and its indices.
    source: &'a Type,
    indices: &'a [Operand],
    /// The only index of a `getelementptr i8`.
    byte_offset: Option<&'a Operand>,
}

impl<'a> Chain<'a> {
    fn of(check: &Check, at: &At<'a>) -> Option<Self> {
        if at.opcode != Opcode::GetElementPtr || !check.is_shader() {
            return None;
        }
        let gep = at.view.operation;
        let (base, mut indices) = gep.operands.split_first()?;
        let mut source = gep.element_type()?;
        // The backend reads `[0 x T], 0, i` as `T, i`.
        if let Type::Array(array) = source
            && array.length == 0
            && indices.first()?.integer() == Some(0)
        {
            source = &array.element;
            indices = &indices[1..];
        }
        let pointee = check.pointee(base)?;
        // A type with explicit padding has a layout of the backend's own.
        if indices.is_empty() || check.contains_target_type(&pointee) {
            return None;
        }
        Some(Self { base, pointee, source, indices, byte_offset: gep.byte_offset() })
    }

    /// The base with its pointee, as in `` `@rec` (`%Rec`) ``.
    fn describe_base(&self, check: &Check) -> String {
        format!("{} ({})", check.quote(self.base), code(&self.pointee))
    }

    /// Whether `ty` is an array or a vector of the source type.
    fn steps_through(&self, check: &Check, ty: &Type) -> bool {
        match check.module.resolve(ty) {
            Type::Array(sequence) | Type::Vector(sequence) => sequence.element == *self.source,
            _ => false,
        }
    }

    /// The edit that makes this a `getelementptr` on the pointee with these indices, after the
    /// leading zero.
    fn retyped(
        &self,
        check: &Check,
        at: &At,
        indices: impl Iterator<Item = impl Display>,
    ) -> Option<Vec<Edit>> {
        let old = Span::new(at.view.element_type_span()?.start, self.indices.last()?.span.end);
        let base = check.text(self.base.full_span());
        let indices: String = indices.map(|index| format!(", {index}")).collect();
        let new = format!("{}, {base}, i32 0{indices}", self.pointee);
        Some(vec![Edit::replace(check.span(old), new)])
    }
}

/// An index into a struct has to be an `i32`, and one into a huge array may not fit that.
fn constant_index(index: u64) -> String {
    let ty = if i32::try_from(index).is_ok() { "i32" } else { "i64" };
    format!("{ty} {index}")
}

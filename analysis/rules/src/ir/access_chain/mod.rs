pub(super) mod byte_offset;
pub(super) mod dynamic_offset;
pub(super) mod first_index;
pub(super) mod partial_copy;
pub(super) mod source_type;
pub(super) mod untyped;
pub(super) mod wrong_offset;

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
        let gep = Some(at.operation)
            .filter(|gep| gep.opcode == Opcode::GetElementPtr && check.is_shader())?;
        let (base, indices) = gep.operands.split_first()?;
        // The backend reads `[0 x T], 0, i` as `T, i`.
        let (source, indices) = match (gep.element_type()?, indices) {
            (Type::Array(array), [first, rest @ ..])
                if array.length == 0 && first.integer() == Some(0) =>
            {
                (&array.element, rest)
            }
            other => other,
        };
        let pointee = check.pointee(base)?;
        let byte_offset = gep.byte_offset();
        let is_padded = check
            .module
            .types_within(vec![&pointee])
            .into_iter()
            .any(|ty| matches!(ty, Type::Target(_)));
        (!indices.is_empty() && !is_padded).then_some(Self {
            base,
            pointee,
            source,
            indices,
            byte_offset,
        })
    }

    /// The base with its pointee, as in `` `@rec` (`%Rec`) ``.
    fn describe_base(&self, check: &Check) -> String {
        format!("{} ({})", check.quote(self.base), code(&self.pointee))
    }

    /// The edit that makes this a typed `getelementptr` on the pointee with these indices, after
    /// the leading zero.
    fn retyped(
        &self,
        check: &Check,
        at: &At,
        indices: impl IntoIterator<Item = String>,
    ) -> Option<Vec<Edit>> {
        let start = at.span.start - check.module.start(check.id);
        let head = check.text(Span::new(start, self.base.start));
        let written = start + head.rfind(&at.element_type()?.to_string())? as u32;
        let indices: String = indices.into_iter().map(|index| format!(", {index}")).collect();
        let text =
            format!("{}, {}, i32 0{indices}", self.pointee, check.text(self.base.full_span()));
        Some(vec![Edit::replace(
            check.span(Span::new(written, self.indices.last()?.span.end)),
            text,
        )])
    }

    /// The zeros that lead from the pointee to the first `wanted` at its start.
    fn descent(&self, check: &Check, is_wanted: impl Fn(&Type) -> bool) -> Option<Vec<String>> {
        Some(vec![
            "i32 0".to_owned();
            check.module.leading_types(&self.pointee).position(is_wanted)?
        ])
    }

    fn written<'b>(check: &'b Check, indices: &'b [Operand]) -> impl Iterator<Item = String> {
        indices.iter().map(|index| check.text(index.full_span()).to_owned())
    }
}

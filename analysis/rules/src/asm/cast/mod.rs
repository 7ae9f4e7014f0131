pub(super) mod address_space;
pub(super) mod bitcast;
pub(super) mod conversion;
pub(super) mod copy_logical;
pub(super) mod pointer_integer;
pub(super) mod rounding_mode;
pub(super) mod shape;

use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::describe;
use crate::wording::code;

/// An instruction that makes one value into one of another type.
struct Cast<'a> {
    /// The opcode, or the one that an `OpSpecConstantOp` names.
    op: Op,
    from: Inst<'a>,
    to: Inst<'a>,
    source_name: &'a str,
    source_span: Span,
    /// Where the result type is written.
    type_span: Span,
}

impl<'a> Cast<'a> {
    /// `None` unless its opcode `is_wanted` and both types are known.
    fn of(instruction: Inst<'a>, is_wanted: impl Fn(Op) -> bool) -> Option<Self> {
        let (op, operands) = instruction.operation()?;
        if !is_wanted(op) {
            return None;
        }
        let source = operands.first()?;
        Some(Self {
            op,
            from: instruction.resolve(source)?.ty()?,
            to: instruction.ty()?,
            source_name: instruction.text_of(source),
            source_span: instruction.span_of(source),
            type_span: instruction.span_of(instruction.result_type()?),
        })
    }

    /// As in `` `%x` is `%uint` (`u32`) ``.
    fn source_is(&self) -> String {
        format!("{} is {}", code(self.source_name), describe(self.from))
    }

    /// As in `` the result type is `%uint` (`u32`) ``.
    fn result_is(&self) -> String {
        format!("the result type is {}", describe(self.to))
    }
}

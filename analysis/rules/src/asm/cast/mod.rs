pub(super) mod address_space;
pub(super) mod bitcast;
pub(super) mod conversion;
pub(super) mod pointer_integer;

use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::describe;
use crate::wording::code;

/// An instruction that makes one value into one of another type.
struct Cast<'a> {
    op: Op,
    from: Inst<'a>,
    to: Inst<'a>,
    name: &'a str,
    source_span: Span,
    type_span: Span,
}

impl<'a> Cast<'a> {
    fn of(instruction: Inst<'a>, is_wanted: impl Fn(Op) -> bool) -> Option<Self> {
        let (op, operands) = instruction.operation().filter(|&(op, _)| is_wanted(op))?;
        let source = operands.first()?;
        let (name, source_span, type_span) = (
            instruction.text_of(source),
            instruction.span_of(source),
            instruction.span_of(instruction.result_type()?),
        );
        Some(Self {
            op,
            from: instruction.resolve(source)?.ty()?,
            to: instruction.ty()?,
            name,
            source_span,
            type_span,
        })
    }

    /// As in `` `%x` is `%uint` (`u32`) ``.
    fn source(&self) -> String {
        format!("{} is {}", code(self.name), describe(self.from))
    }
}

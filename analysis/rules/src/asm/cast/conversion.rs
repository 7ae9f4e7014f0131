use spirv_lens_base::Edit;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/conversion") };

/// Each conversion, from which scalars to which. Of two for the same, the signed one comes first.
const CONVERSIONS: [(Op, Op, Op); 9] = [
    (Op::ConvertFToS, Op::TypeFloat, Op::TypeInt),
    (Op::ConvertFToU, Op::TypeFloat, Op::TypeInt),
    (Op::ConvertSToF, Op::TypeInt, Op::TypeFloat),
    (Op::ConvertUToF, Op::TypeInt, Op::TypeFloat),
    (Op::SConvert, Op::TypeInt, Op::TypeInt),
    (Op::UConvert, Op::TypeInt, Op::TypeInt),
    (Op::FConvert, Op::TypeFloat, Op::TypeFloat),
    (Op::SatConvertSToU, Op::TypeInt, Op::TypeInt),
    (Op::SatConvertUToS, Op::TypeInt, Op::TypeInt),
];

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| CONVERSIONS.iter().any(|entry| entry.0 == op))?;
    let &(op, takes, gives) = CONVERSIONS.iter().find(|entry| entry.0 == cast.op)?;
    let (from, to) = (cast.from.scalar(), cast.to.scalar());
    // Cooperative matrices convert too, and are left to the validator.
    let is_plain = |ty: Inst| {
        ty.opcode().is_some_and(|opcode| {
            opcode.needs.extensions.is_empty() && opcode.number <= Op::TypeForwardPointer as u32
        })
    };
    let kind = |op: Op| if op == Op::TypeInt { "integers" } else { "floats" };
    let keeps_width = matches!(op, Op::SConvert | Op::UConvert | Op::FConvert)
        && from.width() == to.width()
        && from.enumerant(1) == to.enumerant(1);
    let (span, message) = match () {
        _ if !is_plain(from) || !is_plain(to) => return None,
        _ if !from.is(takes) => (
            cast.source_span,
            format!("`Op{op:?}` converts {}, but {}", kind(takes), cast.source()),
        ),
        _ if !to.is(gives) => (
            cast.type_span,
            format!(
                "`Op{op:?}` gives {}, but the result type is {}",
                kind(gives),
                describe(cast.to)
            ),
        ),
        _ if cast.from.components() != cast.to.components() => (
            cast.source_span,
            format!(
                "a conversion keeps the number of components, but {} and the result {}",
                cast.source(),
                describe(cast.to)
            ),
        ),
        _ if keeps_width => (
            cast.source_span,
            format!(
                "`Op{op:?}` changes the width, but {}, which is as wide as the result",
                cast.source()
            ),
        ),
        _ if matches!(op, Op::ConvertFToU | Op::UConvert) && to.integer(1) == Some(1) => (
            cast.type_span,
            format!(
                "`Op{op:?}` gives unsigned integers, but the result type is {}",
                describe(cast.to)
            ),
        ),
        _ => return None,
    };
    let finding = RULE.error(instruction, span, message);
    let is_unsigned =
        if to.is(Op::TypeInt) && from.is(Op::TypeFloat) { to } else { from }.integer(1) == Some(0);
    let fitting: Vec<Op> = CONVERSIONS[..7]
        .iter()
        .filter(|entry| from.is(entry.1) && to.is(entry.2))
        .map(|entry| entry.0)
        .collect();
    let right = if is_unsigned { fitting.last() } else { fitting.first() }
        .filter(|&&right| right != op && instruction.is(op) && !keeps_width);
    Some(right.into_iter().fold(finding, |finding, right| {
        finding.guess(
            format!("Change to Op{right:?}"),
            vec![Edit::replace(instruction.opcode_span(), format!("Op{right:?}"))],
        )
    }))
}

use spirv_lens_base::{Edit, Span};
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/conversion") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    if instruction.opcode()?.class == "Conversion"
        && let Some(ty) = instruction.input_type(0)
    {
        let message = format!("{} is a type, and a conversion takes a value", code(ty.name()));
        return Some(RULE.error_on(instruction, instruction.operands().first()?, message));
    }
    let cast = Cast::of(instruction, |op| scalar_kinds(op).is_some())?;
    // Cooperative matrices convert too, and are left to the validator.
    if !is_original_type(cast.from.scalar()) || !is_original_type(cast.to.scalar()) {
        return None;
    }
    let (span, message) = fault(&cast)?;
    let finding = RULE.error(instruction, span, message);

    if let Some(fitting) = fitting_conversion(cast.from.scalar(), cast.to.scalar())
        && fitting != cast.op
        && !instruction.is(Op::SpecConstantOp)
        && !fails_to_change_width(&cast)
    {
        let edit = Edit::replace(instruction.opcode_span(), format!("Op{fitting:?}"));
        return Some(finding.guess(format!("Change to Op{fitting:?}"), vec![edit]));
    }
    Some(finding)
}

fn fault(cast: &Cast) -> Option<(Span, String)> {
    let op = cast.op;
    let (takes, gives) = scalar_kinds(op)?;
    if !cast.from.scalar().is(takes) {
        let message = format!("`Op{op:?}` converts {}, but {}", plural(takes), cast.source_is());
        return Some((cast.source_span, message));
    }
    if !cast.to.scalar().is(gives) {
        let message = format!("`Op{op:?}` gives {}, but {}", plural(gives), cast.result_is());
        return Some((cast.type_span, message));
    }
    if cast.from.components() != cast.to.components() {
        let message = format!(
            "a conversion keeps the number of components, but {} and the result {}",
            cast.source_is(),
            describe(cast.to)
        );
        return Some((cast.source_span, message));
    }
    if fails_to_change_width(cast) {
        let message = format!(
            "`Op{op:?}` changes the width, but {}, which is as wide as the result",
            cast.source_is()
        );
        return Some((cast.source_span, message));
    }
    if matches!(op, Op::ConvertFToU | Op::UConvert) && cast.to.scalar().is_signed() {
        let message = format!("`Op{op:?}` gives unsigned integers, but {}", cast.result_is());
        return Some((cast.type_span, message));
    }
    None
}

/// The kinds of scalar that a conversion takes and gives. `None` for any other opcode.
fn scalar_kinds(op: Op) -> Option<(Op, Op)> {
    use Op::*;
    match op {
        ConvertFToS | ConvertFToU => Some((TypeFloat, TypeInt)),
        ConvertSToF | ConvertUToF => Some((TypeInt, TypeFloat)),
        SConvert | UConvert | SatConvertSToU | SatConvertUToS => Some((TypeInt, TypeInt)),
        FConvert => Some((TypeFloat, TypeFloat)),
        _ => None,
    }
}

/// The usual conversion between two scalar types.
fn fitting_conversion(from: Inst, to: Inst) -> Option<Op> {
    use Op::*;
    let is_unsigned = |integer_type: Inst| integer_type.integer(1) == Some(0);
    match (from.op()?, to.op()?) {
        (TypeFloat, TypeInt) if is_unsigned(to) => Some(ConvertFToU),
        (TypeFloat, TypeInt) => Some(ConvertFToS),
        (TypeInt, TypeFloat) if is_unsigned(from) => Some(ConvertUToF),
        (TypeInt, TypeFloat) => Some(ConvertSToF),
        (TypeInt, TypeInt) if is_unsigned(from) => Some(UConvert),
        (TypeInt, TypeInt) => Some(SConvert),
        (TypeFloat, TypeFloat) => Some(FConvert),
        _ => None,
    }
}

/// A change of a float's encoding, as from half to bfloat16, counts as one of the width.
fn fails_to_change_width(cast: &Cast) -> bool {
    let from = cast.from.scalar();
    let to = cast.to.scalar();
    matches!(cast.op, Op::SConvert | Op::UConvert | Op::FConvert)
        && from.width() == to.width()
        && from.enumerant(1) == to.enumerant(1)
}

/// Whether SPIR-V 1.0 has this kind of type. The last of its opcodes for types is
/// `OpTypeForwardPointer`.
fn is_original_type(ty: Inst) -> bool {
    let Some(opcode) = ty.opcode() else { return false };
    opcode.needs.extensions.is_empty() && opcode.number <= Op::TypeForwardPointer as u32
}

fn plural(kind: Op) -> &'static str {
    if kind == Op::TypeInt { "integers" } else { "floats" }
}

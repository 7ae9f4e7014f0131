use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/address-space") };
static FROM_CONSTANT: Rule = Rule::new("cast/constant-to-generic");

/// The storage classes that a Generic pointer can point into.
const INSIDE_GENERIC: [&str; 4] = ["Workgroup", "CrossWorkgroup", "Function", "CodeSectionINTEL"];
const NOTE: &str =
    "only Workgroup, CrossWorkgroup and Function pointers convert to and from Generic";

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| {
        matches!(op, Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit)
    })?;
    let op = cast.op;
    let Some(from) = cast.from.storage_class() else {
        let message = format!("`Op{op:?}` takes a pointer, but {}", cast.source_is());
        return Some(RULE.error(instruction, cast.source_span, message));
    };
    let Some(to) = cast.to.storage_class() else {
        let message = format!("`Op{op:?}` gives a pointer, but {}", cast.result_is());
        return Some(RULE.error(instruction, cast.type_span, message));
    };
    let wrong_class = match op {
        Op::PtrCastToGeneric => to_generic(instruction, &cast, from, to),
        _ => from_generic(instruction, &cast, from, to),
    };
    wrong_class.or_else(|| changed_pointee(instruction, &cast))
}

fn to_generic(instruction: Inst, cast: &Cast, from: &str, to: &str) -> Option<Finding> {
    if to != "Generic" {
        let message =
            format!("`Op{:?}` gives a Generic pointer, but {}", cast.op, cast.result_is());
        return Some(RULE.error(instruction, cast.type_span, message));
    }
    if !INSIDE_GENERIC.contains(&from) {
        let rule = if from == "UniformConstant" { &FROM_CONSTANT } else { &RULE };
        let message = format!("cannot cast {} from {from} to Generic", code(cast.source_name));
        return Some(rule.error(instruction, cast.source_span, message).note(NOTE));
    }
    None
}

fn from_generic(instruction: Inst, cast: &Cast, from: &str, to: &str) -> Option<Finding> {
    if from != "Generic" {
        let message =
            format!("`Op{:?}` takes a Generic pointer, but {}", cast.op, cast.source_is());
        return Some(RULE.error(instruction, cast.source_span, message));
    }
    if !INSIDE_GENERIC.contains(&to) {
        let message = format!("cannot cast {} from Generic to {to}", code(cast.source_name));
        return Some(RULE.error(instruction, cast.type_span, message).note(NOTE));
    }
    // `OpGenericCastToPtrExplicit` names the class once more.
    if let Some(stated) = instruction.enumerant(1)
        && stated != to
    {
        let message = format!("the result type points into {to}, but the cast is to {stated}");
        return Some(RULE.error(instruction, cast.type_span, message));
    }
    None
}

fn changed_pointee(instruction: Inst, cast: &Cast) -> Option<Finding> {
    let before = cast.from.pointee()?;
    let after = cast.to.pointee()?;
    if before == after {
        return None;
    }
    let message = format!(
        "a cast between storage classes keeps the pointee, but {} points to {} and \
         the result to {}",
        code(cast.source_name),
        describe(before),
        describe(after)
    );
    Some(RULE.error(instruction, cast.type_span, message))
}

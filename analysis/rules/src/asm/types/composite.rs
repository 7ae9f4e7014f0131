use spirv_lens_spirv::asm::{Inst, Operand, StepError};
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::{code, counted};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("type/composite") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    match instruction.op()? {
        Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
            check_constituents(instruction)
        }
        Op::CompositeExtract => {
            check_indices(instruction, 0, instruction.ty()?, instruction.result_type()?)
        }
        Op::CompositeInsert => {
            let inserted = &instruction.operands()[0];
            check_indices(instruction, 1, instruction.resolve(inserted)?.ty()?, inserted)
        }
        _ => None,
    }
}

fn check_constituents(instruction: Inst) -> Option<Finding> {
    let ty = instruction.ty()?;
    let written_type = instruction.result_type()?;
    if ty.member(Some(0)) == Err(StepError::NotComposite) {
        let message = format!("{} is no composite", describe(ty));
        return Some(RULE.error_on(instruction, written_type, message));
    }

    // A vector may be put together from shorter ones.
    let joins_vectors = ty.is(Op::TypeVector) && instruction.is(Op::CompositeConstruct);
    let mut count = 0;
    for (index, constituent) in instruction.operands().iter().enumerate() {
        let given = instruction.resolve(constituent)?.ty()?;
        let part = if joins_vectors { given.scalar() } else { given };
        count += if joins_vectors { given.components() } else { 1 };
        if let Ok(member) = ty.member(Some(index as u64))
            && member != part
        {
            let place = match ty.op() {
                Some(Op::TypeStruct) => format!("member {index}"),
                _ => "an element".to_owned(),
            };
            let message = format!(
                "{} is {}, but {place} of {} is {}",
                code(instruction.text_of(constituent)),
                describe(given),
                code(ty.name()),
                describe(member)
            );
            return Some(RULE.error_on(instruction, constituent, message));
        }
    }

    let length = ty.length()?;
    if count == length || instruction.next().is_some_and(Inst::is_continuation) {
        return None;
    }
    let parts = counted(length as usize, "part");
    let message = format!("{} has {parts}, and this gives {count}", describe(ty));
    Some(RULE.error_on(instruction, written_type, message))
}

/// The indices follow the operand at `composite`. They must lead to `part_type`, which is the type
/// of `part`, or which `part` names.
fn check_indices(
    instruction: Inst,
    composite: usize,
    part_type: Inst,
    part: &Operand,
) -> Option<Finding> {
    let mut reached = instruction.input(composite)?.ty()?;
    for (position, literal) in instruction.operands().iter().enumerate().skip(composite + 1) {
        let index = instruction.integer(position)?;
        if let Some(why) = why_out_of_range(reached, index) {
            let message = format!("index {index} is out of range: {} {why}", describe(reached));
            return Some(RULE.error_on(instruction, literal, message));
        }
        reached = reached.member(Some(index)).ok()?;
    }
    if reached == part_type {
        return None;
    }
    let message =
        format!("the indices lead to {}, and this is {}", describe(reached), describe(part_type));
    Some(RULE.error_on(instruction, part, message))
}

fn why_out_of_range(ty: Inst, index: u64) -> Option<String> {
    if let Some(length) = ty.length()
        && index >= length
    {
        return Some(format!("has {}", counted(length as usize, "part")));
    }
    if ty.member(Some(index)) == Err(StepError::NotComposite) {
        return Some("has no parts".to_owned());
    }
    None
}

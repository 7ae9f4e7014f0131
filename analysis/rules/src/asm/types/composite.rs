use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand, StepError};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::{code, counted};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("type/composite") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    match instruction.op()? {
        Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
            constituents(instruction)
        }
        Op::CompositeExtract => part(instruction, 0, instruction.ty()?, instruction.result_type()?),
        Op::CompositeInsert => {
            part(instruction, 1, instruction.input(0)?.ty()?, &instruction.operands()[0])
        }
        _ => None,
    }
}

fn constituents(instruction: Inst) -> Option<Finding> {
    let (ty, given) = (instruction.ty()?, instruction.operands());
    let error = |operand, message: String| {
        Some(RULE.error(instruction, instruction.span_of(operand), message))
    };
    if ty.member(Some(0)) == Err(StepError::NotComposite) {
        return error(instruction.result_type()?, format!("{} is no composite", describe(ty)));
    }
    // A vector may be put together from shorter ones.
    let joins_vectors = ty.is(Op::TypeVector) && instruction.is(Op::CompositeConstruct);
    let mut count = 0;
    for (index, operand) in given.iter().enumerate() {
        let own = instruction.resolve(operand)?.ty()?;
        count += if joins_vectors { own.components() } else { 1 };
        if let Ok(member) = ty.member(Some(index as u64))
            && member != if joins_vectors { own.scalar() } else { own }
        {
            let place = if ty.is(Op::TypeStruct) {
                format!("member {index}")
            } else {
                "an element".to_owned()
            };
            let (name, whole) = (code(instruction.text_of(operand)), code(ty.name()));
            return error(
                operand,
                format!(
                    "{name} is {}, but {place} of {whole} is {}",
                    describe(own),
                    describe(member)
                ),
            );
        }
    }
    let length = ty.length().filter(|&length| {
        length != count
            && !instruction.next().is_some_and(|next| next.opcode_text().contains("Continued"))
    })?;
    error(
        instruction.result_type()?,
        format!(
            "{} has {}, and this gives {count}",
            describe(ty),
            counted(length as usize, "part")
        ),
    )
}

/// The literals after the composite at `position` must lead to `wanted`, which is written at `at`.
fn part(instruction: Inst, position: usize, wanted: Inst, at: &Operand) -> Option<Finding> {
    let mut ty = instruction.input(position)?.ty()?;
    for (number, literal) in instruction.operands().iter().enumerate().skip(position + 1) {
        let index = instruction.integer(number)?;
        let why = match (ty.member(Some(index)), ty.length().filter(|&length| index >= length)) {
            (_, Some(length)) => format!("has {}", counted(length as usize, "part")),
            (Err(StepError::NotComposite), _) => "has no parts".to_owned(),
            (member, _) => {
                ty = member.ok()?;
                continue;
            }
        };
        return Some(RULE.error(
            instruction,
            instruction.span_of(literal),
            format!("index {index} is out of range: {} {why}", describe(ty)),
        ));
    }
    (ty != wanted).then(|| {
        RULE.error(
            instruction,
            instruction.span_of(at),
            format!("the indices lead to {}, and this is {}", describe(ty), describe(wanted)),
        )
    })
}

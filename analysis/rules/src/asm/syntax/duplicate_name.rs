use spirv_lens_base::Symptom;
use spirv_lens_spirv::asm::Inst;

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("syntax/duplicate-name") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let first = context.module.definition(instruction.key()?)?;
    if first == instruction {
        return None;
    }
    let message = format!("{} is defined twice", code(instruction.name()));
    let finding = RULE
        .error(instruction, instruction.head(), message)
        .related(first.head(), "the first definition")
        .with_symptom(Symptom::DuplicateId);
    Some(finding)
}

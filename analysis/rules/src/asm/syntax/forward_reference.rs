use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Section};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("syntax/forward-reference") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    // Inside functions, this is a matter of dominance.
    if instruction.section()? != Section::Declarations || instruction.is(Op::TypeForwardPointer) {
        return None;
    }
    for operand in instruction.arguments() {
        let Some(id) = operand.id() else { continue };
        let Some(definition) = context.module.definition(id) else { continue };
        let may_come_later =
            definition.is(Op::Function) || context.declared.forward_pointers.contains(&id);
        if may_come_later || definition.comes_before(instruction) {
            continue;
        }
        let message = format!("{} is used before its definition", code(definition.name()));
        let finding = RULE
            .error_on(instruction, operand, message)
            .related(definition.head(), "defined here")
            .with_symptom(Symptom::Id(definition.name().to_owned()));
        return Some(finding);
    }
    None
}

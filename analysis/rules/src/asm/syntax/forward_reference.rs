use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Section};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("syntax/forward-reference") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    // Inside functions, this is a matter of dominance.
    instruction.section().filter(|&section| {
        section == Section::Declarations && !instruction.is(Op::TypeForwardPointer)
    })?;
    instruction.arguments().iter().find_map(|operand| {
        let id = operand.id().filter(|id| !context.declared.forward_pointers.contains(id))?;
        let later = context
            .module
            .definition(id)
            .filter(|later| !later.comes_before(instruction) && !later.is(Op::Function))?;
        let finding = RULE.error(
            instruction,
            instruction.span_of(operand),
            format!("{} is used before its definition", code(later.name())),
        );
        Some(
            finding
                .related(later.head(), "defined here")
                .with_symptom(Symptom::Id(later.name().to_string())),
        )
    })
}

use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("call/kernel") };

fn check(context: &Context, call: Inst) -> Option<Finding> {
    let callee = call.operands().first().filter(|callee| {
        call.is(Op::FunctionCall)
            && callee.id().is_some_and(|id| context.declared.entry_points.contains(&id))
    })?;
    let message = format!(
        "{} is an entry point, and SPIR-V does not let one be called",
        code(call.text_of(callee))
    );
    let finding = RULE
        .error(call, call.span_of(callee), message)
        .note("move its body into another function, and call that from both");
    Some(finding.with_symptom(Symptom::CalledEntryPoint))
}

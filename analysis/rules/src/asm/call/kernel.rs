use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("call/kernel") };

fn check(context: &Context, call: Inst) -> Option<Finding> {
    if !call.is(Op::FunctionCall) {
        return None;
    }
    let callee = call.operands().first()?;
    if !context.declared.entry_points.contains(&callee.id()?) {
        return None;
    }
    let name = code(call.text_of(callee));
    let message = format!("{name} is an entry point, and SPIR-V does not let one be called");
    let finding = RULE
        .error_on(call, callee, message)
        .note("move its body into another function, and call that from both")
        .with_symptom(Symptom::CalledEntryPoint);
    Some(finding)
}

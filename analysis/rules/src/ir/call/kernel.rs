use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};
use spirv_lens_base::Symptom;

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("call/kernel") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (id, _) = check
        .callee(at)
        .filter(|(_, callee)| callee.body.is_some() && check.module.is_entry_point(callee))?;
    let message =
        format!("{} is an entry point, and SPIR-V does not let one be called", check.name_of(id));
    let finding =
        RULE.finding(Claim::Invalid, at.span, message).related(check.head(id), "defined here");
    Some(
        finding
            .note("move its body into a `spir_func`, and call that from both")
            .with_symptom(Symptom::CalledEntryPoint),
    )
}

use spirv_lens_base::Symptom;

use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("call/kernel") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (id, callee) = check.callee(at)?;
    if callee.body.is_none() || !check.module.is_entry_point(callee) {
        return None;
    }
    let message =
        format!("{} is an entry point, and SPIR-V does not let one be called", check.name_of(id));
    let finding = RULE
        .finding(Claim::Invalid, at.span, message)
        .related(check.head(id), "defined here")
        .note("move its body into a `spir_func`, and call that from both");
    Some(finding.with_symptom(Symptom::CalledEntryPoint))
}

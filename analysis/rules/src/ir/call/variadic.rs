use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("call/variadic") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (id, callee) = check.callee(at)?;
    if !callee.variadic || at.builtin.is_some() || at.calls("llvm.") {
        return None;
    }
    let message = format!("{} is variadic, and SPIR-V has no such functions", check.name_of(id));
    let finding = RULE.finding(Claim::Refused, at.span, message);
    Some(finding.related(check.head(id), "the callee").covering([check.head(id)]))
}

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("call/variadic") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (id, _) = check
        .callee(at)
        .filter(|(_, callee)| callee.variadic && at.builtin.is_none() && !at.calls("llvm."))?;
    let message = format!("{} is variadic, and SPIR-V has no such functions", check.name_of(id));
    Some(
        RULE.finding(Claim::Refused, at.span, message)
            .related(check.head(id), "the callee")
            .covering([check.head(id)]),
    )
}

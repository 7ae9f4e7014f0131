use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("access-chain/fill") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let [_, _, length, ..] = at.arguments() else { return None };
    if !at.calls("llvm.memset") || !check.is_for_vulkan() || length.integer() == Some(0) {
        return None;
    }
    let message =
        "a shader cannot fill memory byte by byte: logical addressing reaches whole members only";
    let note = "store its elements one by one, or in a loop";
    Some(RULE.finding(Claim::Refused, at.span, message).note(note))
}

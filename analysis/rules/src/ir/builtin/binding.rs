use spirv_lens_llvm::Value;

use crate::ir::shader::makes_handle;
use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("builtin/binding") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_shader() || !makes_handle(at) {
        return None;
    }
    let [first, second, count, .., name] = at.arguments() else { return None };
    let roles = if at.calls("llvm.spv.resource.handlefromimplicitbinding") {
        ["order", "descriptor set", "number of resources"]
    } else {
        ["descriptor set", "binding", "number of resources"]
    };
    for (argument, role) in [first, second, count].into_iter().zip(roles) {
        if argument.local().is_some() {
            let message =
                format!("the {role} has to be a constant, and {} is none", check.quote(argument));
            let note = "the backend reads it as one, and then crashes or binds something else; only \
                        the index into an array of resources may vary";
            // Whether llc crashes, and where, depends on what happens to lie in its memory.
            let finding = RULE.finding(Claim::Silent, at.span, message).note(note);
            return Some(finding.covering([check.whole(check.id)]));
        }
    }
    if name.ty.address_space().is_some() && matches!(name.value, Value::Zero | Value::Undefined) {
        let message = "the name of a resource has to be a global with a string";
        return Some(RULE.finding(Claim::Refused, at.span, message));
    }
    None
}

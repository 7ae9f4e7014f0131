use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Opcode, Operation, Type};

use super::Cast;
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::AddrSpaceCast],
    operation: Some(check),
    ..Rule::new("cast/in-shader")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::of(at)?;
    let is_cast_back = cast.source.root(check.function).ty == at.ty;
    if !check.is_shader() || is_cast_back {
        return None;
    }
    let message = format!("a shader cannot cast {}", cast.describe(check));
    let finding = RULE
        .finding(Claim::Invalid, at.span, message)
        .fix("Access memory through the original pointer", cast.bypass(check, at));
    if cast.to != AddressSpace::FUNCTION {
        return Some(finding.note("Vulkan has no casts between storage classes"));
    }

    // The backend folds a cast to addrspace(0) into the loads and stores through it.
    let users = check.pointer_users(at);
    let escape = users.iter().find(|user| lets_escape(&user.operation, &at.ty))?;
    let reason = match check.callee(&escape.operation) {
        Some((callee, _)) => format!(
            "is passed to {}: inline the callee, or copy the value into a local",
            check.name_of(callee)
        ),
        None => "is kept or returned".to_owned(),
    };
    let finding = finding.note(format!(
        "Vulkan has no such casts, and this one cannot be folded away, because the pointer {reason}"
    ));
    if at.is_constant {
        return Some(finding);
    }
    Some(finding.related(check.span(escape.span), "it escapes here"))
}

/// Whether a user of the pointer passes it on, stores it or returns it.
fn lets_escape(user: &Operation, pointer_type: &Type) -> bool {
    match user.opcode {
        Opcode::Call => !user.calls("llvm."),
        Opcode::Store => user.operands[0].ty == *pointer_type,
        Opcode::Ret => true,
        _ => false,
    }
}

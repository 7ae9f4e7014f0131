use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Instruction, Opcode};

use super::Cast;
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/in-shader") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::of(at)
        .filter(|cast| check.is_shader() && cast.source.root(check.function).ty != at.ty)?;
    let message = format!("a shader cannot cast {}", cast.describe(check));
    let finding = RULE
        .finding(Claim::Invalid, at.span, message)
        .fix("Access memory through the original pointer", cast.bypass(check, at));
    if cast.to != AddressSpace::FUNCTION {
        return Some(finding.note("Vulkan has no casts between storage classes"));
    }
    // The backend folds a cast to addrspace(0) into the loads and stores through it.
    let escapes = |user: &&Instruction| match user.operation.opcode {
        Opcode::Call => !user.operation.calls("llvm."),
        Opcode::Store => user.operation.operands[0].ty == at.ty,
        opcode => opcode == Opcode::Ret,
    };
    let escape = check.pointer_users(at).into_iter().find(escapes)?;
    let reason = match check.callee(&escape.operation) {
        Some((callee, _)) => {
            format!(
                "is passed to {}: inline the callee, or copy the value into a local",
                check.name_of(callee)
            )
        }
        None => "is kept or returned".to_owned(),
    };
    let finding = finding.note(format!(
        "Vulkan has no such casts, and this one cannot be folded away, because the pointer {reason}"
    ));
    Some(if at.is_constant {
        finding
    } else {
        finding.related(check.span(escape.span), "it escapes here")
    })
}

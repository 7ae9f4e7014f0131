use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::{ItemKind, Opcode, Operand};

use crate::ir::{At, Check, Rule, global};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(instruction),
    item: Some(initializer),
    ..Rule::new("capability/function-pointer")
};

const EXTENSION: &str = "SPV_INTEL_function_pointers";

fn instruction(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode == Opcode::Call && at.operands[0].local().is_some() {
        let what = format!("the call through {}", check.quote(&at.operands[0]));
        return finding(check, Claim::Refused, at.span, &what);
    }
    let kept = match at.opcode {
        // Builtins such as `enqueue_kernel` take a function, and make no pointer of it.
        Opcode::Call if at.builtin.is_some() || at.calls("llvm.") || at.calls("__") => return None,
        Opcode::Call => at.arguments(),
        Opcode::Store => &at.operands[..1],
        Opcode::Select | Opcode::Phi | Opcode::Ret => &at.operands,
        _ => return None,
    };
    kept.iter().find_map(|operand| address(check, operand))
}

/// Reports only the first function in it.
fn initializer(check: &Check) -> Vec<Finding> {
    let Some(initializer) = global::ordinary_initializer(check) else { return Vec::new() };
    let mut first = None;
    initializer.walk(&mut |operand| {
        if first.is_none() {
            first = address(check, operand);
        }
    });
    match first {
        Some(finding) => vec![finding.covering([check.whole(check.id)])],
        None => Vec::new(),
    }
}

fn address(check: &Check, operand: &Operand) -> Option<Finding> {
    let id = check.module.find_global(operand.global()?)?;
    let ItemKind::Function(_) = check.module[id].kind else { return None };
    let what = format!("the address of {}", check.name_of(id));
    finding(check, Claim::Invalid, check.span(operand.span), &what)
}

fn finding(check: &Check, claim: Claim, span: Span, what: &str) -> Option<Finding> {
    if check.is_shader() {
        let message = format!("{what} needs function pointers, which Vulkan does not have");
        return Some(RULE.finding(claim, span, message));
    }
    if check.has_extension(EXTENSION) {
        return None;
    }
    let finding = RULE.missing_extension(claim, span, what, EXTENSION);
    Some(finding.with_symptom(Symptom::FunctionAsValue))
}

use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::{Opcode, Operand, Value};

use crate::ir::global;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(instruction),
    item: Some(initializer),
    ..Rule::new("capability/function-pointer")
};

const EXTENSION: &str = "SPV_INTEL_function_pointers";

fn instruction(check: &Check, at: &At) -> Option<Finding> {
    let kept = match at.opcode {
        Opcode::Call if matches!(at.operands[0].value, Value::Local(_)) => {
            return finding(
                check,
                at.span,
                format!("the call through {}", check.quote(&at.operands[0])),
                Claim::Refused,
            );
        }
        // Builtins such as `enqueue_kernel` take a function, and make no pointer of it.
        Opcode::Call if at.builtin.is_none() && !at.calls("llvm.") && !at.calls("__") => {
            at.arguments()
        }
        Opcode::Store => &at.operands[..1],
        Opcode::Select | Opcode::Phi | Opcode::Ret => &at.operands,
        _ => return None,
    };
    kept.iter().find_map(|operand| address(check, operand))
}

fn initializer(check: &Check) -> Vec<Finding> {
    let mut findings = Vec::new();
    let value = check
        .item
        .global()
        .and_then(|global| global.initializer.as_ref())
        .filter(|_| global::list(check).is_none());
    value.inspect(|value| value.walk(&mut |inner| findings.extend(address(check, inner))));
    findings.into_iter().take(1).map(|first| first.covering([check.whole(check.id)])).collect()
}

fn address(check: &Check, operand: &Operand) -> Option<Finding> {
    let id = check
        .module
        .find_global(operand.global()?)
        .filter(|&id| check.module[id].function().is_some())?;
    finding(
        check,
        check.span(operand.span),
        format!("the address of {}", check.name_of(id)),
        Claim::Invalid,
    )
}

fn finding(check: &Check, span: Span, what: String, claim: Claim) -> Option<Finding> {
    if check.is_shader() {
        return Some(RULE.finding(
            claim,
            span,
            format!("{what} needs function pointers, which Vulkan does not have"),
        ));
    }
    let finding = RULE
        .finding(claim, span, format!("{what} needs the extension {EXTENSION}"))
        .needs(EXTENSION);
    check.lacks(EXTENSION).then(|| finding.with_symptom(Symptom::FunctionAsValue))
}

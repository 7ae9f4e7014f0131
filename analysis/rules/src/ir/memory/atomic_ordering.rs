use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Opcode, Ordering};
use spirv_lens_spirv::Op;

use crate::ir::{At, Check, Output, Rule, edits};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("memory/atomic-ordering")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (plain, builtin) = match at.opcode {
        Opcode::Load => ("OpLoad", "__spirv_AtomicLoad"),
        Opcode::Store => ("OpStore", "__spirv_AtomicStore"),
        _ => return None,
    };
    let ordering = at.view.atomicity()?.ordering;
    if ordering == Ordering::Unordered {
        return None;
    }
    let message = format!(
        "the backend emits a plain {plain} for this, which is not atomic and has no `{}` ordering",
        ordering.keyword()
    );
    let note = format!("call `{builtin}`, or use an `atomicrmw`");
    let finding = RULE.finding(Claim::Silent, at.span, message).note(note);
    Some(finding.guess("Use an atomicrmw, which also writes", as_read_modify_write(check, at)))
}

/// A load becomes an `or` with 0, and a store an `xchg`. The ordering and what follows it stay.
fn as_read_modify_write(check: &Check, at: &At) -> Option<Vec<Edit>> {
    let (index, instruction) = at.instruction?;
    let (pointer, ty) = at.access()?;
    let address = check.text(pointer.full_span());
    let new = if let Some(result) = instruction.result {
        // Only integers have an `or`.
        ty.integer_bits()?;
        let name = &check.function?.local(result).name;
        format!("%{name} = atomicrmw or {address}, {ty} 0")
    } else {
        let name = edits::fresh_name(check, &format!("old.{index}"));
        let value = check.text(at.operands[0].full_span());
        format!("{name} = atomicrmw xchg {address}, {value}")
    };
    let old = Span::new(instruction.span.start, pointer.span.end);
    Some(vec![Edit::replace(check.span(old), new)])
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    output.has(finding, Op::Load) || output.has(finding, Op::Store)
}

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Flags, Opcode, Ordering, Type};
use spirv_lens_spirv::Op;

use crate::ir::{At, Check, Output, Rule, edits};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::Load, Opcode::Store],
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("memory/atomic-ordering")
};

/// The attachments that LLVM allows on a load or a store, and not on an `atomicrmw`.
const ONLY_ON_PLAIN_ACCESS: [&str; 4] = ["range", "noundef", "invariant.load", "invariant.group"];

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
    if let Type::Vector(_) = ty {
        return None;
    }
    let opcode =
        if at.flags.contains(Flags::VOLATILE) { "atomicrmw volatile" } else { "atomicrmw" };
    let address = check.text(pointer.full_span());
    let new = if let Some(result) = instruction.result {
        // Only integers have an `or`.
        ty.integer_bits()?;
        let name = &check.function?.local(result).name;
        format!("%{name} = {opcode} or {address}, {ty} 0")
    } else {
        let name = edits::fresh_name(check, &format!("old.{index}"));
        let value = check.text(at.operands[0].full_span());
        format!("{name} = {opcode} xchg {address}, {value}")
    };
    let old = Span::new(instruction.span.start, pointer.span.end);
    let mut all = vec![Edit::replace(check.span(old), new)];
    all.extend(edits::detach(check, instruction, &ONLY_ON_PLAIN_ACCESS));
    Some(all)
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    output.has(finding, Op::Load) || output.has(finding, Op::Store)
}

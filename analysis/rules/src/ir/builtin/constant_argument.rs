use spirv_lens_spirv::Op;

use crate::ir::{At, CALLS, Check, Output, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: CALLS,
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("builtin/constant-argument")
};

/// The builtins whose first argument says which memory they order.
const FENCES: [&str; 7] = [
    "barrier",
    "work_group_barrier",
    "sub_group_barrier",
    "mem_fence",
    "read_mem_fence",
    "write_mem_fence",
    "atomic_work_item_fence",
];

fn check(check: &Check, at: &At) -> Option<Finding> {
    let name = at.builtin?.stem();
    let flags = at.arguments().first().filter(|_| FENCES.contains(&name))?;
    flags.local()?;
    let message = format!(
        "the flags of {} have to be a constant: the backend does not read {} when the kernel runs",
        code(name),
        check.quote(flags)
    );
    let note =
        "so it may order no memory at all; pass 1 for local memory, 2 for global, or 3 for both";
    Some(RULE.finding(Claim::Silent, at.span, message).note(note))
}

/// The semantics are the last operand of both kinds of barrier.
fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let Some(site) = finding.site else { return false };
    let mut barriers =
        output.made_from(site).filter(|it| it.is(Op::ControlBarrier) || it.is(Op::MemoryBarrier));
    barriers
        .any(|barrier| barrier.uses().last().and_then(|id| output.binary.constant(id)).is_some())
}

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Detail, Opcode, Ordering};
use spirv_lens_spirv::Op;

use crate::ir::Output;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("memory/atomic-ordering")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (Detail::Memory(memory), Opcode::Load | Opcode::Store) = (&at.detail, at.opcode) else {
        return None;
    };
    let ordering = memory.ordering.filter(|&ordering| ordering > Ordering::Unordered)?.keyword();
    let (plain, builtin) = if at.opcode == Opcode::Load {
        ("OpLoad", "__spirv_AtomicLoad")
    } else {
        ("OpStore", "__spirv_AtomicStore")
    };
    let message = format!(
        "the backend emits a plain {plain} for this, which is not atomic and has no `{ordering}` ordering"
    );
    let finding = RULE
        .finding(Claim::Silent, at.span, message)
        .note(format!("call `{builtin}`, or use an `atomicrmw`"));
    Some(finding.guess("Use an atomicrmw, which also writes", as_read_modify_write(check, at)))
}

fn as_read_modify_write(check: &Check, at: &At) -> Option<Vec<Edit>> {
    let ((index, instruction), (pointer, ty)) = (at.instruction?, at.access()?);
    let head = Span::new(instruction.span.start, pointer.span.end);
    let pointer = check.text(pointer.full_span());
    let text = match instruction.result.zip(check.function) {
        Some((result, function)) => {
            ty.integer_bits()?;
            format!("%{} = atomicrmw or {pointer}, {ty} 0", function.local(result).name)
        }
        None => format!(
            "{} = atomicrmw xchg {pointer}, {}",
            check.fresh_name(&format!("old.{index}")),
            check.text(at.operands[0].full_span())
        ),
    };
    Some(vec![Edit::replace(check.span(head), text)])
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    output.has(finding, Op::Load) || output.has(finding, Op::Store)
}

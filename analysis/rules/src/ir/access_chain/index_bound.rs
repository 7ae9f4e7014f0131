//! How large an index can get at run time.

use spirv_lens_llvm::{Opcode, Operand, Operation, Type};

use crate::ir::Check;

/// How many instructions back to look. Unreachable code may define a value by itself.
const MOST_STEPS: u32 = 6;

/// Whether the index is sure to be in `0..length`.
pub(super) fn is_below(check: &Check, index: &Operand, length: u64) -> bool {
    let Type::Integer(width @ 1..=64) = index.ty else { return false };
    let Some(largest) = largest(check, index, MOST_STEPS) else { return false };
    // A `getelementptr` reads its indices as signed.
    let may_be_negative = largest >> (width - 1) != 0;
    largest < length && !may_be_negative
}

/// What the value, read as unsigned, never exceeds.
fn largest(check: &Check, value: &Operand, steps_left: u32) -> Option<u64> {
    if let Some(constant) = value.unsigned_integer() {
        return Some(constant);
    }
    let steps_left = steps_left.checked_sub(1)?;
    let largest_of = |operand| largest(check, operand, steps_left);
    let source = value.operation(check.function)?;
    match (source.opcode, &source.operands[..]) {
        (Opcode::ZExt, [narrow]) => largest_of(narrow),
        (Opcode::And, both) => both.iter().filter_map(largest_of).min(),
        (Opcode::URem, [_, divisor]) => largest_of(divisor)?.checked_sub(1),
        (Opcode::Call, _) if source.calls("llvm.umin.") => {
            source.arguments().iter().filter_map(largest_of).min()
        }
        (Opcode::Call, _) => thread_count(check, source)?.checked_sub(1),
        _ => None,
    }
}

/// How many threads there are, if the call gives a thread's number in its workgroup.
fn thread_count(check: &Check, call: &Operation) -> Option<u64> {
    // Any other function runs in the workgroup of its caller.
    if !check.module.is_entry_point(check.function?) {
        return None;
    }
    if call.calls("llvm.spv.flattened.thread.id.in.group") {
        let [x, y, z] = check.view().workgroup_size()?.map(u64::from);
        return (x * y).checked_mul(z);
    }
    if call.calls("llvm.spv.thread.id.in.group") {
        let dimension = usize::try_from(call.arguments().first()?.integer()?).ok()?;
        let count = *check.view().workgroup_size()?.get(dimension)?;
        return Some(count.into());
    }
    None
}

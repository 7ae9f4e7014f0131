//! The scopes of barriers, group instructions and atomics, and the ordering of atomics.

use spirv_lens_spirv::grammar::{self, Kind};
use spirv_lens_spirv::{Op, ReadInst};

use super::{forbidden, optional};
use crate::platform::shortfall::{Place, Shortfall};

/// The orderings besides the relaxed one, each with the bit by which a device has it.
const ORDERINGS: [(&str, &str); 4] = [
    ("SequentiallyConsistent", "CL_DEVICE_ATOMIC_ORDER_SEQ_CST"),
    ("AcquireRelease", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"),
    ("Acquire", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"),
    ("Release", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"),
];

pub(super) fn check<'a, Inst: ReadInst<'a>>(instruction: Inst) -> Vec<Shortfall<Inst>> {
    let mut shortfalls = Vec::from_iter(execution_scope(instruction));
    if instruction.is_atomic() {
        shortfalls.extend(atomic_scope(instruction));
        shortfalls.extend(atomic_ordering(instruction));
    }
    shortfalls
}

fn execution_scope<'a, Inst: ReadInst<'a>>(instruction: Inst) -> Option<Shortfall<Inst>> {
    let scope = scope(instruction, "Execution")?;
    let is_copy = instruction.is(Op::GroupAsyncCopy) || instruction.is(Op::GroupWaitEvents);
    match scope {
        "Workgroup" => None,
        // The others that take it have a capability, which says the same.
        "Subgroup" if instruction.is(Op::ControlBarrier) => {
            let condition = "`CL_DEVICE_MAX_NUM_SUB_GROUPS` is not 0";
            Some(optional(Place::Instruction(instruction), "sub-groups", condition))
        }
        "Subgroup" if !is_copy => None,
        _ => {
            let what = format!("the execution scope {scope} in `Op{}`", instruction.mnemonic());
            Some(forbidden(instruction, &what))
        }
    }
}

/// The scope Device is not reported: it is that of the atomics of OpenCL 1.2, which stay required.
fn atomic_scope<'a, Inst: ReadInst<'a>>(atomic: Inst) -> Option<Shortfall<Inst>> {
    let scope = scope(atomic, "Memory")?;
    let what = format!("an atomic with the memory scope {scope}");
    let condition = match scope {
        "Workgroup" | "Device" => return None,
        "Subgroup" => "`CL_DEVICE_MAX_NUM_SUB_GROUPS` is not 0".to_owned(),
        "CrossDevice" => has_atomic_capability("CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES"),
        _ => return Some(forbidden(atomic, &what)),
    };
    Some(optional(Place::Instruction(atomic), &what, &condition))
}

fn atomic_ordering<'a, Inst: ReadInst<'a>>(atomic: Inst) -> Option<Shortfall<Inst>> {
    // After the pointer and the scope.
    let mask = u32::try_from(atomic.input(2)?.constant()?).ok()?;
    let semantics = grammar::enumeration("MemorySemantics")?;
    let is_set = |name: &str| semantics.parts(mask).any(|part| part.name == name);
    let (ordering, bit) = ORDERINGS.into_iter().find(|(name, _)| is_set(name))?;
    let what = format!("an atomic with the ordering {ordering}");
    Some(optional(Place::Instruction(atomic), &what, &has_atomic_capability(bit)))
}

fn has_atomic_capability(bit: &str) -> String {
    format!("`CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES` has `{bit}`")
}

/// The scope in the operand that the grammar calls `name`, if that is a constant.
fn scope<'a>(instruction: impl ReadInst<'a>, name: &str) -> Option<&'static str> {
    let slots = instruction.opcode()?.operands.iter();
    let mut operands = slots.filter(|slot| !matches!(slot.kind, Kind::Result | Kind::ResultType));
    let index = operands.position(|slot| slot.kind == Kind::IdOf("Scope") && slot.name == name)?;
    let value = u32::try_from(instruction.input(index)?.constant()?).ok()?;
    Some(grammar::enumeration("Scope")?.get(value)?.name)
}

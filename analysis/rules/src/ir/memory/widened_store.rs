use spirv_lens_llvm::{Opcode, Operand, Type};
use spirv_lens_spirv::{Instruction, Op};

use crate::ir::capability::integer_width::widened;
use crate::ir::{At, Check, Output, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::Store],
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("memory/widened-store")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::Store {
        return None;
    }
    let (pointer, ty) = at.access()?;
    let bits = ty.integer_bits()?;
    if bits >= 64 {
        return None;
    }
    let meant = bits.div_ceil(8);
    let written = widened(check, bits)? / 8;
    if meant == written || is_padded(check, pointer, ty) {
        return None;
    }
    let message = format!(
        "this store of {} writes {written} bytes and not {meant}, which overwrites what follows",
        code(ty)
    );
    let note = "the backend widens the type, since core SPIR-V has only integers of 8, 16, 32 and \
                64 bits: store it in pieces of those";
    Some(RULE.finding(Claim::Silent, at.span, message).note(note))
}

/// A variable, a member or an element of this very type is padded to the wider size.
fn is_padded(check: &Check, pointer: &Operand, ty: &Type) -> bool {
    let is_allocated = pointer.global().is_some()
        || matches!(check.opcode_of(pointer), Some(Opcode::Alloca | Opcode::GetElementPtr));
    is_allocated && check.pointee(pointer).as_ref() == Some(ty)
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let Some(site) = finding.site else { return false };
    let Some(meant) = bytes_meant(output, finding) else { return false };
    let stores = output.made_from(site).filter(|made| made.is(Op::Store));
    stores.filter_map(|store| bytes_written(output, store)).any(|written| written > meant)
}

fn bytes_meant(output: &Output, finding: &Finding) -> Option<u64> {
    let (_, store) = output.instruction_of(finding)?;
    let (_, ty) = store.operation.access()?;
    Some(ty.integer_bits()?.div_ceil(8).into())
}

fn bytes_written(output: &Output, store: &Instruction) -> Option<u64> {
    let value = store.id(1)?;
    let bits = output.binary.type_of(value)?.integer(0)?;
    Some(bits.div_ceil(8))
}

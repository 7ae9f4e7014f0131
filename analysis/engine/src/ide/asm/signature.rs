//! The operands of the instruction that is being typed.

use spirv_lens_spirv::grammar::{Kind, Opcode};

use super::words::{Unfinished, unfinished_at};
use crate::check::Asm;
use crate::ide::answers::Signature;
use crate::ide::opcodes::opcode_signature;

pub fn signature(asm: Asm, offset: u32) -> Option<Signature> {
    let Unfinished { opcode, given, .. } = unfinished_at(asm, offset)?;
    let mut signature = opcode_signature(opcode);
    let count = signature.parameters.len();
    if given < count {
        signature.active = Some(given);
    } else if is_open_ended(opcode) {
        signature.active = count.checked_sub(1);
    }
    Some(signature)
}

/// Whether its last operand may be several words. An enumerant can have parameters.
fn is_open_ended(opcode: &Opcode) -> bool {
    let Some(last) = opcode.operands.last() else { return false };
    last.repeats || matches!(last.kind, Kind::Enumeration(_))
}

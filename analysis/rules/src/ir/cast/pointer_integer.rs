use spirv_lens_llvm::Opcode;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/pointer-integer") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let pointer = match at.opcode {
        _ if !check.is_shader() => return None,
        Opcode::IntToPtr => &at.ty,
        Opcode::PtrToInt | Opcode::PtrToAddr => &at.operands[0].ty,
        _ => return None,
    };
    let keyword = at.opcode.keyword();
    let (message, note) = if pointer.address_space()?.0 == 1 {
        (
            format!(
                "`{keyword}` with addrspace(1) needs PhysicalStorageBuffer64 addressing, which stock LLVM does not emit"
            ),
            "use a bound storage buffer, or a backend that is patched for buffer device addresses",
        )
    } else {
        (
            format!("`{keyword}` has no meaning under logical addressing"),
            "a shader's pointer has no address: keep an index instead",
        )
    };
    Some(RULE.finding(Claim::Invalid, at.span, message).note(note))
}

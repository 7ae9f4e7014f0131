use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Opcode;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/pointer-integer") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_shader() {
        return None;
    }
    let pointer_type = match at.opcode {
        Opcode::IntToPtr => &at.ty,
        Opcode::PtrToInt | Opcode::PtrToAddr => &at.operands[0].ty,
        _ => return None,
    };
    let keyword = at.opcode.keyword();
    if pointer_type.address_space()? == AddressSpace::CROSS_WORKGROUP {
        let message = format!(
            "`{keyword}` with addrspace(1) needs PhysicalStorageBuffer64 addressing, which stock \
             LLVM does not emit"
        );
        let note =
            "use a bound storage buffer, or a backend that is patched for buffer device addresses";
        return Some(RULE.finding(Claim::Invalid, at.span, message).note(note));
    }
    let message = format!("`{keyword}` has no meaning under logical addressing");
    let note = "a shader's pointer has no address: keep an index instead";
    Some(RULE.finding(Claim::Invalid, at.span, message).note(note))
}

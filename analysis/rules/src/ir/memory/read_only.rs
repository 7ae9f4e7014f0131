use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Opcode;

use crate::ir::address_spaces::PUSH_CONSTANT;
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: &[Opcode::Store], operation: Some(check), ..Rule::new("memory/read-only") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::Store {
        return None;
    }
    let pointer = at.written()?;
    let space = pointer.ty.address_space()?;
    if !matches!(space, AddressSpace::CONSTANT | AddressSpace::INPUT | PUSH_CONSTANT) {
        return None;
    }
    let message = format!("this stores through {}, but {space} is read-only", check.quote(pointer));
    Some(RULE.finding(Claim::Invalid, at.span, message))
}

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Opcode;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("memory/read-only") };

const PUSH_CONSTANT: AddressSpace = AddressSpace(13);

fn check(check: &Check, at: &At) -> Option<Finding> {
    let pointer = at.written().filter(|_| at.opcode == Opcode::Store)?;
    let space = pointer.ty.address_space().filter(|space| {
        [AddressSpace::CONSTANT, AddressSpace::INPUT, PUSH_CONSTANT].contains(space)
    })?;
    Some(RULE.finding(
        Claim::Invalid,
        at.span,
        format!("this stores through {}, but {space} is read-only", check.quote(pointer)),
    ))
}

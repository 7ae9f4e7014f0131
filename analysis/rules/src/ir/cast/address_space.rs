use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Opcode;

use super::{Cast, converts_to_generic};
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::AddrSpaceCast],
    operation: Some(check),
    ..Rule::new("cast/address-space")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::in_kernel(check, at)?;
    if cast.is_constant_to_generic() {
        return None;
    }
    let space = [cast.from, cast.to].into_iter().find(|&space| converts_to_nothing(space))?;
    let note = if space == AddressSpace::INPUT {
        "a builtin variable lives in Input storage, which converts to nothing: load from it \
         directly"
            .to_owned()
    } else {
        format!("{space} converts to no other storage class")
    };
    let message = format!("cannot cast {}", cast.describe(check));
    let finding = RULE.finding(Claim::Refused, at.span, message).note(note);
    Some(finding.fix("Access memory through the original pointer", cast.bypass(check, at)))
}

/// Code addresses convert under an extension, and an unknown address space is a fault of its own.
fn converts_to_nothing(space: AddressSpace) -> bool {
    !converts_to_generic(space)
        && !matches!(space, AddressSpace::GENERIC | AddressSpace::CODE)
        && space.storage_class().is_some()
}

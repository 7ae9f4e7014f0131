use spirv_lens_base::AddressSpace;

use super::{Cast, converts_to_generic};
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/address-space") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::in_kernel(check, at)
        .filter(|cast| (cast.from, cast.to) != (AddressSpace::CONSTANT, AddressSpace::GENERIC))?;
    // Code addresses convert under an extension, and an unknown address space is a fault of its
    // own.
    let is_stuck = |space: &AddressSpace| {
        !converts_to_generic(*space)
            && !matches!(*space, AddressSpace::GENERIC | AddressSpace::CODE)
            && space.storage_class().is_some()
    };
    let stuck = [cast.from, cast.to].into_iter().find(is_stuck)?;
    let reason = match stuck {
        AddressSpace::INPUT => {
            "a builtin variable lives in Input storage, which converts to nothing: load from it directly".to_owned()
        }
        _ => format!("{stuck} converts to no other storage class"),
    };
    let finding = RULE
        .finding(Claim::Refused, at.span, format!("cannot cast {}", cast.describe(check)))
        .note(reason);
    Some(finding.fix("Access memory through the original pointer", cast.bypass(check, at)))
}

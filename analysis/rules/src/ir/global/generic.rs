use spirv_lens_base::AddressSpace;

use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("global/generic") };

fn check(check: &Check) -> Vec<Finding> {
    let is_generic =
        check.item.global().is_some_and(|global| global.address_space == AddressSpace::GENERIC);
    Vec::from_iter((is_generic && !check.is_shader() && !super::is_skipped_list(check)).then(|| {
        let message = format!("{} cannot live in {}", check.name_of(check.id), AddressSpace::GENERIC);
        let note = "Generic describes pointers and not memory: put it in addrspace(1), and cast its address";
        RULE.finding(Claim::Invalid, check.head(check.id), message).note(note)
    }))
}

use spirv_lens_base::AddressSpace;

use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("global/generic") };

fn check(check: &Check) -> Vec<Finding> {
    let Some(global) = check.item.global() else { return Vec::new() };
    let space = global.address_space;
    if space != AddressSpace::GENERIC || check.is_shader() || super::is_skipped_list(check) {
        return Vec::new();
    }
    let message = format!("{} cannot live in {space}", check.name_of(check.id));
    let note =
        "Generic describes pointers and not memory: put it in addrspace(1), and cast its address";
    vec![RULE.finding(Claim::Invalid, check.head(check.id), message).note(note)]
}

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Operand, Value};

use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("global/address-in-aggregate") };

fn check(check: &Check) -> Vec<Finding> {
    let Some(initializer) = super::ordinary_initializer(check) else { return Vec::new() };
    let Some(address) = first_address(check, initializer) else { return Vec::new() };
    let message = format!(
        "the backend cannot put the address of {} in an array or a struct",
        check.quote(address)
    );
    let note = "the IR is valid, so this is a bug in the backend: it builds an \
                `OpConstantComposite` of specialization constants. Fill the table at run time";
    let finding = RULE.finding(Claim::Invalid, check.span(address.span), message).note(note);
    let definition = check.whole(check.id);
    vec![finding.with_site(definition).covering([definition])]
}

/// The first element of an aggregate, at any depth, that is a variable outside addrspace(0).
fn first_address<'a>(check: &Check, value: &'a Operand) -> Option<&'a Operand> {
    let Value::Aggregate(elements) = &value.value else { return None };
    for element in elements {
        if let Some((_, variable)) = check.module.variable(element)
            && variable.address_space != AddressSpace::FUNCTION
        {
            return Some(element);
        }
        if let Some(inner) = first_address(check, element) {
            return Some(inner);
        }
    }
    None
}

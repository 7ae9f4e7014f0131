use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Operand, Value};

use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("global/address-in-aggregate") };

fn check(check: &Check) -> Vec<Finding> {
    let initializer = check
        .item
        .global()
        .and_then(|global| global.initializer.as_ref())
        .filter(|_| super::list(check).is_none());
    let Some(address) = initializer.and_then(|value| first_address(check, value)) else {
        return Vec::new();
    };
    let message = format!(
        "the backend cannot put the address of {} in an array or a struct",
        check.quote(address)
    );
    let finding = RULE
        .finding(Claim::Invalid, check.span(address.span), message)
        .covering([check.whole(check.id)]);
    let finding = finding.note("the IR is valid, so this is a bug in the backend: it builds an `OpConstantComposite` of specialization constants. Fill the table at run time");
    vec![Finding { site: Some(check.whole(check.id)), ..finding }]
}

fn first_address<'a>(check: &Check, value: &'a Operand) -> Option<&'a Operand> {
    let Value::Aggregate(elements) = &value.value else { return None };
    let is_address = |element: &Operand| {
        check
            .module
            .variable(element)
            .is_some_and(|(_, global)| global.address_space != AddressSpace::FUNCTION)
    };
    elements.iter().find_map(|element| {
        if is_address(element) { Some(element) } else { first_address(check, element) }
    })
}

//! The parts of a global variable's initializer that can be left out.

use spirv_lens_llvm::view::Linkage;
use spirv_lens_llvm::{Global, Operand, Value};

use super::step::Part;

/// The initializer with only its numbers, then each address and constant expression in it. For a
/// list such as `@llvm.used`, each element.
pub(crate) fn initializer_parts(global: &Global) -> Vec<Part> {
    if let Some(elements) = list_elements(global) {
        return elements.iter().map(|element| Part::Constant(element.span)).collect();
    }
    let Some(initializer) = &global.initializer else { return Vec::new() };
    if matches!(initializer.value, Value::Zero | Value::Undefined) {
        return Vec::new();
    }
    let mut parts = vec![Part::Constant(initializer.span)];
    if let Value::Aggregate(elements) = &initializer.value {
        add_addresses_and_expressions(elements, &mut parts);
    }
    parts
}

fn add_addresses_and_expressions(elements: &[Operand], parts: &mut Vec<Part>) {
    for element in elements {
        match &element.value {
            Value::Aggregate(inner) => add_addresses_and_expressions(inner, parts),
            Value::Global(_) | Value::Expression(_) | Value::Wrapped(_) => {
                parts.push(Part::Constant(element.span));
            }
            _ => {}
        }
    }
}

/// The initializer as one part, for when all of it has to go. If only one pointer in it became
/// null, the backend would give that a type of its own, which is a new fault.
pub(crate) fn whole_initializer(global: &Global) -> Option<Part> {
    Some(Part::Constant(global.initializer.as_ref()?.span))
}

/// The elements of `@llvm.used` or another appending array.
pub(crate) fn list_elements(global: &Global) -> Option<&[Operand]> {
    match &global.initializer.as_ref()?.value {
        Value::Aggregate(elements) if global.has_keyword(Linkage::Appending.keyword()) => {
            Some(elements)
        }
        _ => None,
    }
}

//! Edits that several rewrites need.

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Body, Detail, Function, Item, Operation};

/// Empties a function. It stays a definition, since Vulkan has no declarations and an alias needs
/// one.
pub(crate) fn stub(body: &Body) -> Edit {
    Edit::replace(body.span, "{\n  unreachable\n}")
}

/// Deletes the debug records and the `uselistorder` directives. They name a function's values
/// without being instructions, and would not parse once those values change.
pub(super) fn delete_records_and_directives(body: &Body) -> impl Iterator<Item = Edit> {
    let records = body.debug_records.iter().map(|record| record.span);
    records.chain(body.directives.iter().copied()).map(Edit::delete)
}

/// Deletes the elements of a comma-separated list that are not kept, with their commas.
pub(crate) fn delete_from_list(elements: &[Span], is_kept: impl Fn(usize) -> bool) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut has_kept_one = false;
    for (index, &element) in elements.iter().enumerate() {
        if is_kept(index) {
            has_kept_one = true;
            continue;
        }
        // An element takes the comma before it along, or at the start of the list the one after it.
        let with_comma = if has_kept_one {
            Span::new(elements[index - 1].end, element.end)
        } else if let Some(next) = elements.get(index + 1) {
            Span::new(element.start, next.start)
        } else {
            element
        };
        edits.push(Edit::delete(with_comma));
    }
    edits
}

/// Deletes those operands of `!name = !{...}` that are not kept.
pub(super) fn delete_metadata_operands(item: &Item, is_kept: impl Fn(usize) -> bool) -> Vec<Edit> {
    let operands: Vec<Span> = item.references.iter().map(|reference| reference.span).collect();
    delete_from_list(&operands, is_kept)
}

/// If `operation` is a phi, deletes the inputs that are not kept. `is_kept` gets the index of the
/// block that an input comes from, or `None` if it names no block.
pub(crate) fn delete_phi_inputs(
    function: &Function,
    operation: &Operation,
    is_kept: impl Fn(Option<usize>) -> bool,
) -> Vec<Edit> {
    let Detail::Incoming(inputs) = &operation.detail else { return Vec::new() };
    delete_from_list(inputs, |input| {
        // The operands alternate between a value and its block.
        let label = operation.operands[input * 2 + 1].local();
        is_kept(label.and_then(|label| function.block_index(label)))
    })
}

//! Gives unnamed locals names, so that they can be followed or moved.

use spirv_lens_base::Edit;
use spirv_lens_llvm::{Definition, Function, LocalId, Name};

use super::edits::delete_records_and_directives;

/// Renames each local for which `new_name` has a name, and writes out the numbers that were
/// implied.
pub(crate) fn rename_locals(
    function: &Function,
    new_name: impl Fn(LocalId) -> Option<Name>,
) -> Vec<Edit> {
    let Some(body) = &function.body else { return Vec::new() };
    let mut edits: Vec<Edit> = delete_records_and_directives(body).collect();
    for id in blocks_then_values(function) {
        let local = function.local(id);
        if local.definition == Definition::Missing {
            continue;
        }
        if let Some(name) = new_name(id) {
            edits.push(local.renamed(&name));
        } else if local.span.is_empty() {
            edits.push(local.renamed(&local.name));
        }
    }
    for instruction in &body.instructions {
        instruction.operation.walk(&mut |operand| {
            if let Some(name) = operand.local().and_then(&new_name) {
                edits.push(Edit::replace(operand.span, format!("%{name}")));
            }
        });
    }
    edits
}

/// The order in which to write out implied names. A block's label and the name of its first
/// instruction are inserted at the same offset, and the label has to come first.
pub(super) fn blocks_then_values(function: &Function) -> impl Iterator<Item = LocalId> {
    let blocks = function.local_ids().filter(|&id| function.block_index(id).is_some());
    let values = function.local_ids().filter(|&id| function.block_index(id).is_none());
    blocks.chain(values)
}

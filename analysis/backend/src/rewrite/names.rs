//! Gives unnamed locals names, so that they can be followed or moved.

use spirv_lens_base::Edit;
use spirv_lens_llvm::{Definition, Function, LocalId, Name};

use super::delete_bystanders;

/// Renames each local for which `renamed` has a name, and writes out the numbers that were implied.
pub(crate) fn rename_locals(
    function: &Function,
    renamed: impl Fn(LocalId) -> Option<Name>,
) -> Vec<Edit> {
    let Some(body) = &function.body else { return Vec::new() };
    let mut edits: Vec<Edit> = delete_bystanders(body).collect();
    // A block's label goes before the name of its first instruction, and locals are not in the
    // order of the text.
    let (blocks, values): (Vec<_>, Vec<_>) =
        function.local_ids().partition(|&id| function.block_index(id).is_some());
    for id in blocks.into_iter().chain(values) {
        let (local, new_name) = (function.local(id), renamed(id));
        if local.definition != Definition::Missing && (new_name.is_some() || local.span.is_empty())
        {
            edits.push(local.renamed(new_name.as_ref().unwrap_or(&local.name)));
        }
    }
    for instruction in &body.instructions {
        instruction.operation.walk(&mut |operand| {
            edits.extend(
                operand
                    .local()
                    .and_then(&renamed)
                    .map(|name| Edit::replace(operand.span, format!("%{name}"))),
            );
        });
    }
    edits
}

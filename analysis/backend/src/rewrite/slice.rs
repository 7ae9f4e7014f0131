//! Writes some functions of a module so that they can be compiled on their own.

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{Item, ItemId, ItemKind, Module, Name, Namespace};

use super::edits::{delete_metadata_operands, stub};
use super::rewritten::{Rewritten, rewrite};

/// The named metadata that lists the compile units of the debug info.
const COMPILE_UNITS: &str = "llvm.dbg.cu";

/// The functions as they are, and what they need. Other functions that they name are stubs.
pub(crate) fn slice(module: &Module, functions: &[ItemId]) -> Rewritten {
    let selected: FxHashSet<ItemId> = functions.iter().copied().collect();
    let units = module.find(Namespace::Metadata, &Name::text(COMPILE_UNITS));
    let mut roots = roots_without_debug_info(module, functions);
    roots.extend(units);
    rewrite(module, roots, |id| {
        let item = &module[id];
        match &item.kind {
            ItemKind::Function(function) if !selected.contains(&id) => {
                function.body.iter().map(stub).collect()
            }
            ItemKind::NamedMetadata if Some(id) != units => {
                delete_metadata_operands(item, |index| match operand_node(module, item, index) {
                    Some(node) => !names_another_function(module, node, &selected),
                    None => true,
                })
            }
            _ => Vec::new(),
        }
    })
}

/// The functions, and all named metadata but the list of compile units.
pub(super) fn roots_without_debug_info(module: &Module, functions: &[ItemId]) -> Vec<ItemId> {
    let mut roots = functions.to_vec();
    for (id, item) in module.items() {
        if item.kind == ItemKind::NamedMetadata
            && item.name().and_then(Name::as_text) != Some(COMPILE_UNITS)
        {
            roots.push(id);
        }
    }
    roots
}

/// The node that an operand of named metadata refers to, if it is defined.
pub(super) fn operand_node<'a>(module: &'a Module, list: &Item, index: usize) -> Option<&'a Item> {
    let id = module.definition_of(&list.references[index])?;
    Some(&module[id])
}

/// Such a node has to be dropped. A list like `!opencl.kernels` would pull in every function.
pub(super) fn names_another_function(
    module: &Module,
    node: &Item,
    selected: &FxHashSet<ItemId>,
) -> bool {
    let mut named = node.references.iter().filter_map(|reference| module.definition_of(reference));
    named.any(|id| module[id].is_definition() && !selected.contains(&id))
}

//! Orders the parts of a module so that every prefix of them is a valid module too.
//!
//! Nothing comes before what it depends on: signatures, then globals, then initializers and
//! metadata, then the instructions of each function, callees first and each block after those that
//! dominate it. A search over prefixes so never has to replace an operand by `null` or `poison`,
//! which is how a reduction drifts to another crash.

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{Function, Item, ItemId, ItemKind, Module};

use crate::rewrite::{Part, Step, initializer_parts};

pub(super) fn in_order(module: &Module) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut add = |item: ItemId, parts: &mut dyn Iterator<Item = Part>| {
        steps.extend(parts.map(|part| Step { item, part }))
    };
    // Entry points first, since a Vulkan module without one is invalid.
    let mut definitions: Vec<(ItemId, &Function)> = module.definitions().collect();
    definitions.sort_by_key(|(_, function)| !module.is_entry_point(function));
    for (id, function) in definitions {
        let parameters = (0..function.parameters.len()).map(Part::Parameter);
        add(
            id,
            &mut [Part::Item]
                .into_iter()
                .chain(parameters)
                .chain((0..function.attachments.len()).map(Part::Attachment)),
        );
    }
    let globals = || module.items().filter_map(|(id, item)| Some((id, item.global()?)));
    for (id, global) in globals() {
        add(
            id,
            &mut [Part::Item]
                .into_iter()
                .chain((0..global.attachments.len()).map(Part::Attachment)),
        );
    }
    for (id, global) in globals() {
        add(id, &mut initializer_parts(global).into_iter());
    }
    for (id, item) in module.items() {
        match item.kind {
            ItemKind::NamedMetadata => add(id, &mut (0..item.references.len()).map(Part::Operand)),
            ItemKind::Alias(_) | ItemKind::ModuleAssembly | ItemKind::Invalid => {
                add(id, &mut [Part::Item].into_iter())
            }
            _ => {}
        }
    }
    for id in callees_first(module, module.definitions().map(|(id, _)| id)) {
        add(
            id,
            &mut module[id]
                .function()
                .into_iter()
                .flat_map(instruction_order)
                .map(Part::Instruction),
        );
    }
    // A declaration is there as soon as something uses it. These steps are for the ones that
    // nothing uses.
    for (id, _) in
        module.items().filter(|(_, item)| item.function().is_some() && !item.is_definition())
    {
        add(id, &mut [Part::Item].into_iter());
    }
    steps
}

fn instruction_order(function: &Function) -> Vec<usize> {
    let Some(body) = &function.body else { return Vec::new() };
    let mut blocks = function.cfg().reverse_postorder();
    let reachable: FxHashSet<usize> = blocks.iter().copied().collect();
    blocks.extend((0..body.blocks.len()).filter(|block| !reachable.contains(block)));
    blocks.into_iter().flat_map(|block| body.blocks[block].instructions.clone()).collect()
}

/// The `roots` and every definition that they name, directly or not, each after those that it
/// names.
pub(super) fn callees_first(module: &Module, roots: impl Iterator<Item = ItemId>) -> Vec<ItemId> {
    let named = |item: &'_ Item| {
        let targets =
            item.references.iter().filter_map(|reference| module.definition_of(reference));
        targets.filter(|&id| module[id].is_definition()).collect::<Vec<_>>().into_iter()
    };
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    for root in roots {
        let mut stack = Vec::from_iter(seen.insert(root).then(|| (root, named(&module[root]))));
        while let Some((id, callees)) = stack.last_mut() {
            match callees.find(|&callee| seen.insert(callee)) {
                Some(callee) => stack.push((callee, named(&module[callee]))),
                None => {
                    order.push(*id);
                    stack.pop();
                }
            }
        }
    }
    order
}

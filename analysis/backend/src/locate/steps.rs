//! Puts the parts of a module in an order in which the module can be cut off anywhere.
//!
//! Nothing comes before what it depends on: signatures, then globals, then initializers and
//! metadata, then the instructions of each function, callees first and each block after those that
//! dominate it, and after them its debug records. So the first 40 steps, say, are a valid module by
//! themselves. A search over such prefixes never has to replace an operand by `null` or `poison`,
//! which would often cause another crash than the one that is looked for.

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{Function, ItemId, ItemKind, Module};

use crate::rewrite::{Part, Step, Without, debug_records, initializer_parts};

/// All the steps of a module.
pub(super) struct Steps<'a> {
    module: &'a Module,
    pub in_order: Vec<Step>,
}

impl<'a> Steps<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut steps = Self { module, in_order: Vec::new() };
        steps.add_signatures();
        steps.add_globals();
        steps.add_other_items();
        steps.add_instructions();
        steps.add_declarations();
        steps
    }

    /// The module with only its first `count` steps.
    pub fn prefix(&self, count: usize) -> Without<'a> {
        Without::new(self.module, self.in_order[count..].iter().copied())
    }

    fn add(&mut self, item: ItemId, parts: impl IntoIterator<Item = Part>) {
        self.in_order.extend(parts.into_iter().map(|part| Step { item, part }));
    }

    fn add_signatures(&mut self) {
        let module = self.module;
        let mut definitions: Vec<(ItemId, &Function)> = module.definitions().collect();
        // Entry points first, since a Vulkan module without one is invalid.
        definitions.sort_by_key(|(_, function)| !module.is_entry_point(function));
        for (id, function) in definitions {
            self.add(id, [Part::Item]);
            self.add(id, (0..function.parameters.len()).map(Part::Parameter));
            self.add(id, (0..function.attachments.len()).map(Part::Attachment));
        }
    }

    /// An initializer may name any variable, so all of those come first. A variable comes with its
    /// attachments: an input of a shader is invalid without its `Location`.
    fn add_globals(&mut self) {
        let module = self.module;
        for (id, item) in module.items() {
            if item.global().is_some() {
                self.add(id, [Part::Item]);
            }
        }
        for (id, item) in module.items() {
            if let Some(global) = item.global() {
                self.add(id, initializer_parts(global));
            }
        }
    }

    fn add_other_items(&mut self) {
        for (id, item) in self.module.items() {
            match item.kind {
                ItemKind::NamedMetadata => {
                    self.add(id, (0..item.references.len()).map(Part::Operand));
                }
                ItemKind::Alias(_) | ItemKind::ModuleAssembly | ItemKind::Invalid => {
                    self.add(id, [Part::Item]);
                }
                _ => {}
            }
        }
    }

    fn add_instructions(&mut self) {
        let module = self.module;
        for id in callees_first(module, module.definitions().map(|(id, _)| id)) {
            if let Some(function) = module[id].function() {
                self.add(id, instruction_order(function).into_iter().map(Part::Instruction));
                self.add(id, (0..debug_records(function).len()).map(Part::DebugRecord));
            }
        }
    }

    /// A declaration is there as soon as something uses it. These steps are for those that nothing
    /// uses.
    fn add_declarations(&mut self) {
        for (id, item) in self.module.items() {
            if item.function().is_some() && !item.is_definition() {
                self.add(id, [Part::Item]);
            }
        }
    }
}

/// Each block comes after those that dominate it, and unreachable blocks come last.
fn instruction_order(function: &Function) -> Vec<usize> {
    let Some(body) = &function.body else { return Vec::new() };
    let mut blocks = function.cfg().reverse_postorder();
    let reachable: FxHashSet<usize> = blocks.iter().copied().collect();
    blocks.extend((0..body.blocks.len()).filter(|block| !reachable.contains(block)));
    blocks.into_iter().flat_map(|block| body.blocks[block].instructions.clone()).collect()
}

/// The `roots` and every function that they name, directly or not. Each comes after those that it
/// names.
pub(super) fn callees_first(module: &Module, roots: impl Iterator<Item = ItemId>) -> Vec<ItemId> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    for root in roots {
        if !seen.insert(root) {
            continue;
        }
        // A depth-first search with a stack of its own, since a chain of calls can be long.
        let mut stack = vec![(root, named_functions(module, root))];
        while let Some((caller, callees)) = stack.last_mut() {
            if let Some(callee) = callees.find(|&callee| seen.insert(callee)) {
                stack.push((callee, named_functions(module, callee)));
            } else {
                order.push(*caller);
                stack.pop();
            }
        }
    }
    order
}

/// The functions with a body that an item names.
fn named_functions(module: &Module, id: ItemId) -> impl Iterator<Item = ItemId> {
    module[id]
        .references
        .iter()
        .filter_map(|reference| module.definition_of(reference))
        .filter(|&named| module[named].is_definition())
}

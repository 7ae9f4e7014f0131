//! Chooses the functions of a slice: a part of a module that is compiled on its own.
//!
//! The backend deduces pointee types across calls, in both directions. So a function's callees and
//! callers come along, as long as there is room.

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{ItemId, Module};

/// The size of a slice. llc prints each function's machine IR in time that grows with the whole
/// module, so a large module is only traced in linear time if it is cut into slices.
pub const INSTRUCTIONS_PER_SLICE: usize = 2500;

/// How many instructions the `functions` have together.
pub fn instruction_count(module: &Module, functions: impl IntoIterator<Item = ItemId>) -> usize {
    functions
        .into_iter()
        .filter_map(|id| module[id].function())
        .map(|function| function.instructions().len())
        .sum()
}

/// The function itself, then what it calls (nearest first), then its callers. Each is taken if it
/// still fits in a slice.
pub(crate) fn surroundings(module: &Module, function: ItemId) -> Vec<ItemId> {
    let mut slice = Slice {
        module,
        functions: vec![function],
        seen: FxHashSet::from_iter([function]),
        room: INSTRUCTIONS_PER_SLICE,
    };
    // The list grows while we go through it, which makes this a breadth-first search.
    let mut next = 0;
    while let Some(&caller) = slice.functions.get(next) {
        for reference in &module[caller].references {
            if let Some(callee) = module.definition_of(reference) {
                slice.offer(callee);
            }
        }
        next += 1;
    }
    if let Some(symbol) = &module[function].symbol {
        for (other, _) in module.definitions() {
            if module[other].references.iter().any(|reference| reference.is_same_name(symbol)) {
                slice.offer(other);
            }
        }
    }
    slice.functions
}

struct Slice<'a> {
    module: &'a Module,
    functions: Vec<ItemId>,
    seen: FxHashSet<ItemId>,
    /// How many more instructions it can take.
    room: usize,
}

impl Slice<'_> {
    /// Takes the item if it is a new function with a body, and there is room for it.
    fn offer(&mut self, id: ItemId) {
        if !self.module[id].is_definition() || !self.seen.insert(id) {
            return;
        }
        let size = instruction_count(self.module, [id]);
        if size <= self.room {
            self.room -= size;
            self.functions.push(id);
        }
    }
}

//! Which functions the entry points of one stage call, directly or not.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{ItemId, Module};

use super::shader::stage_of;
use crate::stages::Stage;

pub(super) struct StageCalls {
    pub stage: Stage,
    reached: FxHashMap<ItemId, Way>,
}

/// The end of a shortest chain of calls to a function, from the first entry point that has one.
#[derive(Clone, Copy)]
struct Way {
    entry: ItemId,
    /// `None` for the entry point itself.
    caller: Option<ItemId>,
}

impl StageCalls {
    pub fn new(module: &Module, stage: Stage) -> Self {
        let mut calls = Self { stage, reached: FxHashMap::default() };
        for (id, function) in module.definitions() {
            if stage_of(module, function) == Some(stage) {
                calls.follow(module, id);
            }
        }
        calls
    }

    /// Stops at what an earlier entry point has reached, so each function is read once.
    fn follow(&mut self, module: &Module, entry: ItemId) {
        let mut pending = VecDeque::from([(entry, None)]);
        while let Some((function, caller)) = pending.pop_front() {
            let Entry::Vacant(slot) = self.reached.entry(function) else { continue };
            slot.insert(Way { entry, caller });
            for name in &module[function].references {
                if let Some(callee) = module.definition_of(name)
                    && module[callee].is_definition()
                {
                    pending.push_back((callee, Some(function)));
                }
            }
        }
    }

    /// The first entry point that is `function` or leads to it.
    pub fn entry_of(&self, function: ItemId) -> Option<ItemId> {
        Some(self.reached.get(&function)?.entry)
    }

    /// `function`, its caller, and so on up to that entry point.
    pub fn way_back(&self, function: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(function), |callee| self.reached.get(callee)?.caller)
    }
}

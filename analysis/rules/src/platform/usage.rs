//! Which of some variables a function uses, itself or through its calls.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_spirv::{Op, ReadInst, ReadModule};

pub(super) struct Usage<Id> {
    /// For each function, those that it calls and the wanted variables that it names.
    named_by: FxHashMap<Id, FxHashSet<Id>>,
}

impl<Id: Copy + Eq + std::hash::Hash> Usage<Id> {
    pub fn of<'a, Module: ReadModule>(module: &'a Module, variables: &[Module::Inst<'a>]) -> Self
    where
        Module::Inst<'a>: ReadInst<'a, Id = Id>,
    {
        let wanted: FxHashSet<Id> = variables.iter().filter_map(|it| it.result_id()).collect();
        let mut named_by = FxHashMap::default();
        for function in module.function_starts() {
            let mut named = FxHashSet::default();
            for instruction in function.rest_of_function() {
                if instruction.is(Op::FunctionCall) {
                    named.extend(instruction.operand_id(0));
                }
                let operands = 0..instruction.operand_count();
                let ids = operands.filter_map(|index| instruction.operand_id(index));
                named.extend(ids.filter(|id| wanted.contains(id)));
            }
            named_by.extend(function.result_id().map(|id| (id, named)));
        }
        Self { named_by }
    }

    pub fn reached_from_entry_points<'a, Module: ReadModule>(
        &self,
        module: &'a Module,
    ) -> FxHashSet<Id>
    where
        Module::Inst<'a>: ReadInst<'a, Id = Id>,
    {
        let entry_points = module.header().filter(|each| each.is(Op::EntryPoint));
        self.reached_from(entry_points.filter_map(|each| each.operand_id(1)))
    }

    /// The functions and the wanted variables that these lead to.
    pub fn reached_from(&self, functions: impl IntoIterator<Item = Id>) -> FxHashSet<Id> {
        let mut reached = FxHashSet::default();
        let mut pending = Vec::from_iter(functions);
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self.named_by.get(&id).into_iter().flatten());
            }
        }
        reached
    }
}

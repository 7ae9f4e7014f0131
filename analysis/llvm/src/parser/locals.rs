//! Resolves a function's local names while it is read.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use spirv_lens_base::Span;

use super::take_exactly;
use crate::{Clash, Definition, Function, Local, LocalId, Name};

/// One serves for function after function, so that its room is allocated once.
#[derive(Default)]
pub(super) struct Locals {
    locals: Vec<Local>,
    by_name: HashTable<LocalId>,
    /// The number that the next unnamed local gets.
    next_number: u32,
    clashes: Vec<(LocalId, Clash)>,
}

impl Locals {
    pub fn reserve(&mut self, count: usize) {
        let Self { locals, by_name, .. } = self;
        by_name.reserve(count, |id| FxBuildHasher.hash_one(&locals[id.0 as usize].name));
        locals.reserve(count);
    }

    /// The local that a use of `name` means. Its definition may still be to come.
    pub fn mention(&mut self, name: &Name, span: Span) -> LocalId {
        let Self { locals, by_name, .. } = self;
        let hash = FxBuildHasher.hash_one(name);
        if let Some(&known) = by_name.find(hash, |id| locals[id.0 as usize].name == *name) {
            return known;
        }
        let id = LocalId(locals.len() as u32);
        locals.push(Local { name: name.clone(), definition: Definition::Missing, span });
        by_name.insert_unique(hash, id, |id| FxBuildHasher.hash_one(&locals[id.0 as usize].name));
        id
    }

    /// Defines `name`, or the next number. A second definition of a name gets a local that no use
    /// refers to.
    pub fn define(&mut self, name: Option<Name>, span: Span, definition: Definition) -> LocalId {
        let id = self.mention(&name.unwrap_or(Name::Number(self.next_number)), span);
        self.define_mentioned(id, span, definition)
    }

    /// The same for the name of `id`.
    pub fn define_mentioned(&mut self, id: LocalId, span: Span, definition: Definition) -> LocalId {
        let expected = self.next_number;
        let mut is_out_of_order = false;
        if let Name::Number(number) = self.locals[id.0 as usize].name {
            is_out_of_order = number < expected;
            self.next_number = expected.max(number.saturating_add(1));
        }
        let known = &mut self.locals[id.0 as usize];
        if known.definition != Definition::Missing {
            let name = known.name.clone();
            let second = LocalId(self.locals.len() as u32);
            self.locals.push(Local { name, definition, span });
            self.clashes.push((second, Clash::Redefines(id)));
            return second;
        }
        (known.definition, known.span) = (definition, span);
        if is_out_of_order {
            self.clashes.push((id, Clash::OutOfOrder { expected }));
        }
        id
    }

    pub fn finish(&mut self, function: &mut Function) {
        function.locals = take_exactly(&mut self.locals, 0);
        function.clashes = std::mem::take(&mut self.clashes);
    }

    pub fn clear(&mut self) {
        // Clearing costs as much as the table is large, which one long function would make it for good.
        if self.by_name.capacity() > 4096 {
            self.by_name = HashTable::new();
        } else if !self.by_name.is_empty() {
            self.by_name.clear();
        }
        self.locals.clear();
        self.clashes.clear();
        self.next_number = 0;
    }
}

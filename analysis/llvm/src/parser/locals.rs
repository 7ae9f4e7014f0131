//! Resolves a function's local names while it is read.

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;

use crate::{Clash, Definition, Function, Local, LocalId, Name};

#[derive(Default)]
pub(super) struct Locals {
    locals: Vec<Local>,
    by_name: FxHashMap<Name, LocalId>,
    /// The number that the next unnamed local gets.
    next_number: u32,
    clashes: Vec<(LocalId, Clash)>,
}

impl Locals {
    /// The local that a use of `name` means. Its definition may still be to come.
    pub fn mention(&mut self, name: Name, span: Span) -> LocalId {
        *self.by_name.entry(name).or_insert_with_key(|name| {
            self.locals.push(Local { name: name.clone(), definition: Definition::Missing, span });
            LocalId(self.locals.len() as u32 - 1)
        })
    }

    /// Defines `name`, or the next number. A second definition of a name gets a local that no use
    /// refers to.
    pub fn define(&mut self, name: Option<Name>, span: Span, definition: Definition) -> LocalId {
        let expected = self.next_number;
        let name = name.unwrap_or(Name::Number(expected));
        let mut is_out_of_order = false;
        if let Name::Number(number) = name {
            is_out_of_order = number < expected;
            self.next_number = expected.max(number.saturating_add(1));
        }
        let id = self.mention(name.clone(), span);
        let local = Local { name, definition, span };
        let known = &mut self.locals[id.0 as usize];
        if known.definition != Definition::Missing {
            let second = LocalId(self.locals.len() as u32);
            self.locals.push(local);
            self.clashes.push((second, Clash::Redefines(id)));
            return second;
        }
        *known = local;
        if is_out_of_order {
            self.clashes.push((id, Clash::OutOfOrder { expected }));
        }
        id
    }

    pub fn finish(mut self, function: &mut Function) {
        self.locals.shrink_to_fit();
        function.locals = self.locals;
        function.clashes = self.clashes;
    }
}

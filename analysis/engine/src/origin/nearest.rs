//! Finds a place in the opened source file for any part of its IR.
//!
//! Line tables leave out variables, types, declarations and some instructions, and they put other
//! code into headers. Each of those is shown where the opened file comes to use it.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_backend::frontend::first_mention;
use spirv_lens_llvm::view::SourceLocation;
use spirv_lens_llvm::{ItemId, ItemKind, Module, Opcode, Uses, demangled};

use super::debug_info::{of_instruction, of_item};
use super::{Origins, SourceFile, SourcePlace};
use crate::document::Syntax;

/// How many users of an instruction are asked for their place.
const MOST_USERS: usize = 16;
/// How many functions and variables are, on the way from a callee to the opened file.
const MOST_ITEMS: usize = 64;

/// A place in the opened file.
pub(super) struct Nearest {
    pub place: SourcePlace,
    pub is_exact: bool,
}

impl Origins<'_> {
    /// `None` if the document is not compiled from source, or if nothing there leads to `offset`.
    pub(super) fn nearest(&mut self, offset: u32) -> Option<Nearest> {
        self.document.compilation()?;
        let Syntax::Ir(module) = &self.document.syntax else { return None };
        if let Some(origin) = self.at(offset)
            && let Some(place) = origin.places().find(|place| place.file.is_opened)
        {
            return Some(Nearest { place: place.clone(), is_exact: true });
        }
        let id = module.item_at(offset);
        let within = offset - module.start(id);
        let is_in_body = module[id]
            .function()
            .and_then(|it| it.body.as_ref())
            .is_some_and(|body| within > body.span.start);
        if !is_in_body && let Some(place) = self.declaration(module, id) {
            return Some(Nearest { place, is_exact: true });
        }
        let place = self
            .initialised_variable(module, id, within)
            .or_else(|| self.near_instruction(module, id, within))
            .or_else(|| self.first_use(module, id))
            .or_else(|| self.entry_point(module).filter(|_| module[id].symbol.is_some()))?;
        Some(Nearest { place, is_exact: false })
    }

    fn entry_point(&self, module: &Module) -> Option<SourcePlace> {
        let (id, _) = module.definitions().find(|(_, function)| module.is_entry_point(function))?;
        self.declaration(module, id)
    }

    /// A store that sets a variable up has no line, and belongs to the variable's declaration.
    fn initialised_variable(
        &self,
        module: &Module,
        id: ItemId,
        within: u32,
    ) -> Option<SourcePlace> {
        let function = module[id].function()?;
        let instruction = &function.instructions()[function.instruction_at(within)?];
        if instruction.operation.opcode != Opcode::Store {
            return None;
        }
        let named = module[id].references_in(instruction.span).iter();
        let mut items = named.filter_map(|symbol| module.definition_of(symbol));
        items.find_map(|variable| self.declaration(module, variable))
    }

    /// That of a user, or else of the next instruction that has one, or else of one before.
    fn near_instruction(
        &mut self,
        module: &Module,
        id: ItemId,
        within: u32,
    ) -> Option<SourcePlace> {
        let function = module[id].function()?;
        let instructions = function.instructions();
        let users = match function.instruction_at(within) {
            Some(index) => Uses::new(function).dependents(index, MOST_USERS, |_| true),
            None => Vec::new(),
        };
        let next = instructions.partition_point(|each| each.span.start < within);
        let neighbours = (next..instructions.len()).chain((0..next).rev());
        let mut candidates = users.into_iter().chain(neighbours);
        candidates.find_map(|index| self.in_opened_file(of_instruction(module, id, index)))
    }

    /// Where the source first has the name of a variable, a type or an entry point, which is where it
    /// declares that.
    fn declaration(&self, module: &Module, id: ItemId) -> Option<SourcePlace> {
        let item = &module[id];
        let is_entry_point = item.function().is_some_and(|it| module.is_entry_point(it));
        let is_declared =
            is_entry_point || matches!(item.kind, ItemKind::Global(_) | ItemKind::Type(_));
        let symbol = item.name()?.as_text().filter(|_| is_declared)?;
        // What clang has made up, such as `.str`, starts with a dot.
        if symbol.starts_with('.') {
            return None;
        }
        let text = &self.document.compilation()?.text;
        let source = text.to_string();
        // A kernel's `local` variable is called `kernel.variable`, and a copy `variable.1`.
        let start = symbol.trim_start_matches("__cblayout_").rsplit('.').find_map(|part| {
            let qualified = demangled(part).unwrap_or(part.to_owned());
            first_mention(&source, qualified.rsplit("::").next()?)
        })?;
        let line = text.line(start);
        let column = start - text.line_span(line).start + 1;
        let file = Arc::new(SourceFile::opened(self.document)?);
        Some(SourcePlace { file, line, column, function: None })
    }

    /// The first instruction of the opened file that uses the item, or uses what uses it.
    fn first_use(&mut self, module: &Module, id: ItemId) -> Option<SourcePlace> {
        let mut seen = FxHashSet::from_iter([id]);
        let mut pending = VecDeque::from([id]);
        while let Some(used) = pending.pop_front() {
            let Some(symbol) = &module[used].symbol else { continue };
            for (user, item) in module.items() {
                for reference in item.references.iter().filter(|each| each.is_same_name(symbol)) {
                    let index =
                        item.function().and_then(|it| it.instruction_at(reference.span.start));
                    let locations = match index {
                        Some(index) => of_instruction(module, user, index),
                        None => of_item(module, user),
                    };
                    if let Some(place) = self.in_opened_file(locations) {
                        return Some(place);
                    }
                    if seen.len() < MOST_ITEMS && seen.insert(user) {
                        pending.push_back(user);
                    }
                }
            }
        }
        None
    }

    fn in_opened_file(&mut self, locations: Vec<SourceLocation>) -> Option<SourcePlace> {
        self.origin(locations)?.places().find(|place| place.file.is_opened).cloned()
    }
}

//! A parsed file: its items, where each starts, and which defines what.

use std::ops::{Index, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;

use crate::layout::Measured;
use crate::parser::parse_in_parallel;
use crate::symbolic::SymbolicSpaces;
use crate::{DataLayout, Function, Item, ItemKind, Name, Namespace, Symbol, SyntaxError};

const NAMESPACES: usize = Namespace::Comdat as usize + 1;

/// A parsed file. Cloning it shares the items.
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// The last is always [`ItemKind::End`].
    items: Vec<Arc<Item>>,
    /// Where each item's text starts in the file.
    starts: Vec<u32>,
    outline: Arc<Outline>,
    /// Those that the items were parsed with.
    pub(crate) spaces: SymbolicSpaces,
    /// Shared by the versions that define the same types.
    pub(crate) measured: Arc<Measured>,
}

/// What is where. Most edits leave it as it is.
#[derive(Debug, Default, PartialEq)]
struct Outline {
    /// By namespace, the first definition of each name.
    symbols: [FxHashMap<Name, ItemId>; NAMESPACES],
    triple: Option<ItemId>,
    with_run_lines: Vec<ItemId>,
}

/// The position of an item in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId(pub u32);

impl Module {
    pub fn parse(text: &str) -> Self {
        let spaces = SymbolicSpaces::declared_in(std::iter::once(text));
        Self::assemble(parse_in_parallel(text, spaces), spaces)
    }

    fn assemble(items: Vec<Arc<Item>>, spaces: SymbolicSpaces) -> Self {
        let mut starts = Vec::with_capacity(items.len());
        let mut outline = Outline::default();
        let mut start = 0;
        for (index, item) in items.iter().enumerate() {
            starts.push(start);
            start += item.text.len() as u32;
            outline.add(ItemId(index as u32), item);
        }
        Self { items, starts, outline: Arc::new(outline), spaces, measured: Arc::default() }
    }

    /// The module with `new` in place of the items `old`.
    pub(crate) fn spliced(&self, old: Range<usize>, new: Vec<Arc<Item>>) -> Self {
        let items = [&self.items[..old.start], &new, &self.items[old.end..]].concat();
        if !Outline::is_same_for(&self.items[old.clone()], &new) {
            return Self::assemble(items, self.spaces);
        }
        let mut starts = self.starts.clone();
        let mut start = starts[old.start];
        for (slot, item) in starts[old.clone()].iter_mut().zip(&new) {
            *slot = start;
            start += item.text.len() as u32;
        }
        if let Some(&old_end) = self.starts.get(old.end) {
            for later in &mut starts[old.end..] {
                *later = *later - old_end + start;
            }
        }
        // The outline is the same, so the old items define the names that the new ones do.
        let is_type = |item: &Arc<Item>| {
            item.symbol.as_ref().is_some_and(|symbol| symbol.namespace == Namespace::Type)
        };
        let measured = if new.iter().any(is_type) { Arc::default() } else { self.measured.clone() };
        Self { items, starts, outline: self.outline.clone(), spaces: self.spaces, measured }
    }

    /// The items, and where each starts. One that an edit has not touched is the same allocation in
    /// both versions.
    pub fn pieces(&self) -> (&[Arc<Item>], &[u32]) {
        (&self.items, &self.starts)
    }

    /// The texts of the items that have a lit command in a comment, each with where it starts.
    pub fn texts_with_run_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        self.outline.with_run_lines.iter().map(|&id| (self.start(id), &*self[id].text))
    }

    pub fn text(&self) -> String {
        let texts: Vec<&str> = self.items.iter().map(|item| &*item.text).collect();
        texts.concat()
    }

    pub fn items(
        &self,
    ) -> impl DoubleEndedIterator<Item = (ItemId, &Arc<Item>)> + ExactSizeIterator {
        self.items.iter().enumerate().map(|(index, item)| (ItemId(index as u32), item))
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (ItemId, &Function)> {
        let functions = self.items().filter_map(|(id, item)| Some((id, item.function()?)));
        functions.filter(|(_, function)| function.body.is_some())
    }

    /// Where the item's text starts in the file.
    pub fn start(&self, id: ItemId) -> u32 {
        self.starts[id.0 as usize]
    }

    /// Turns a span of an item into a span of the file.
    pub fn absolute(&self, id: ItemId, span: Span) -> Span {
        span.shifted(self.start(id))
    }

    /// The item whose text, with the comments before it, holds the byte at `offset`.
    pub fn item_at(&self, offset: u32) -> ItemId {
        ItemId(self.starts.partition_point(|&start| start <= offset) as u32 - 1)
    }

    /// The first item that defines `name`.
    pub fn find(&self, namespace: Namespace, name: &Name) -> Option<ItemId> {
        self.outline.symbols[namespace as usize].get(name).copied()
    }

    /// The function, variable or alias `@name`.
    pub fn find_global(&self, name: &Name) -> Option<ItemId> {
        self.find(Namespace::Global, name)
    }

    pub fn definition_of(&self, symbol: &Symbol) -> Option<ItemId> {
        self.find(symbol.namespace, &symbol.name)
    }

    /// All syntax errors, with spans of the file.
    pub fn errors(&self) -> impl Iterator<Item = SyntaxError> {
        self.items().flat_map(move |(id, item)| {
            item.errors.iter().map(move |error| SyntaxError {
                span: self.absolute(id, error.span),
                ..error.clone()
            })
        })
    }

    /// The `target triple`, with the item that gives it.
    pub fn triple(&self) -> Option<(ItemId, &str)> {
        let id = self.outline.triple?;
        match &self[id].kind {
            ItemKind::Triple(triple) => Some((id, triple)),
            _ => None,
        }
    }

    /// The layout that the file declares. llc replaces it by its target's: see
    /// [`DataLayout::spirv`].
    pub fn data_layout(&self) -> DataLayout {
        DataLayout::parse(self.declared_layout().unwrap_or(""))
    }

    pub(crate) fn declared_layout(&self) -> Option<&str> {
        self.items.iter().rev().find_map(|item| match &item.kind {
            ItemKind::DataLayout(layout) => Some(layout.as_str()),
            _ => None,
        })
    }
}

impl Outline {
    fn add(&mut self, id: ItemId, item: &Item) {
        if let Some(symbol) = &item.symbol {
            self.symbols[symbol.namespace as usize].entry(symbol.name.clone()).or_insert(id);
        }
        if is_triple(item) {
            self.triple = Some(id);
        }
        if item.has_run_line {
            self.with_run_lines.push(id);
        }
    }

    /// Whether `new` can take the place of `old` with no change to the outline.
    fn is_same_for(old: &[Arc<Item>], new: &[Arc<Item>]) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| has_same_role(old, new))
    }
}

fn has_same_role(old: &Item, new: &Item) -> bool {
    let defines_same = match (&old.symbol, &new.symbol) {
        (Some(old), Some(new)) => old.is_same_name(new),
        (None, None) => true,
        _ => false,
    };
    defines_same && old.has_run_line == new.has_run_line && is_triple(old) == is_triple(new)
}

fn is_triple(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Triple(_))
}

impl Index<ItemId> for Module {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0 as usize]
    }
}

use std::ops::{Index, Range};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{MAX_NESTING, Span};

use crate::parser::parse_in_parallel;
use crate::{
    Attribute, DataLayout, Definition, Detail, Function, Global, Item, ItemKind, LocalId, Metadata,
    Name, Namespace, Opcode, Operand, Symbol, SyntaxError, Type,
};

/// A parsed file. Cloning it shares the items.
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// The last is always [`ItemKind::End`].
    items: Vec<Arc<Item>>,
    /// Where each item's text starts in the file.
    starts: Vec<u32>,
    outline: Arc<Outline>,
}

/// What is where. Most edits leave it as it is.
#[derive(Debug, Default, PartialEq)]
struct Outline {
    /// The first definition of each name.
    symbols: FxHashMap<(Namespace, Name), ItemId>,
    triple: Option<ItemId>,
    with_run_lines: Vec<ItemId>,
}

/// The position of an item in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId(pub u32);

impl Module {
    pub fn parse(text: &str) -> Self {
        Self::assemble(parse_in_parallel(text))
    }

    fn assemble(items: Vec<Arc<Item>>) -> Self {
        let (mut starts, mut start) = (Vec::with_capacity(items.len()), 0);
        let mut outline = Outline::default();
        outline.symbols.reserve(items.len());
        for (id, item) in (0..).map(ItemId).zip(&items) {
            starts.push(start);
            start += item.text.len() as u32;
            if let Some(symbol) = &item.symbol {
                outline.symbols.entry((symbol.namespace, symbol.name.clone())).or_insert(id);
            }
            outline.triple =
                matches!(item.kind, ItemKind::Triple(_)).then_some(id).or(outline.triple);
            outline.with_run_lines.extend(item.has_run_line.then_some(id));
        }
        Self { items, starts, outline: Arc::new(outline) }
    }

    /// The module with `new` in place of the items `old`.
    pub(crate) fn spliced(&self, old: Range<usize>, new: Vec<Arc<Item>>) -> Self {
        let key = |item: &Arc<Item>| {
            let name = item.symbol.as_ref().map(|symbol| (symbol.namespace, symbol.name.clone()));
            (name, item.has_run_line, matches!(item.kind, ItemKind::Triple(_)))
        };
        let keeps_outline = self.items[old.clone()].iter().map(key).eq(new.iter().map(key));
        let items = [&self.items[..old.start], &new, &self.items[old.end..]].concat();
        if !keeps_outline {
            return Self::assemble(items);
        }
        let (mut starts, mut start) = (self.starts.clone(), self.starts[old.start]);
        for (slot, item) in starts[old.clone()].iter_mut().zip(&new) {
            *slot = start;
            start += item.text.len() as u32;
        }
        let shift = start.wrapping_sub(self.starts.get(old.end).copied().unwrap_or(0));
        starts[old.end..].iter_mut().for_each(|later| *later = later.wrapping_add(shift));
        Self { items, starts, outline: self.outline.clone() }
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
        self.items.iter().map(|item| &*item.text).collect()
    }

    pub fn items(
        &self,
    ) -> impl DoubleEndedIterator<Item = (ItemId, &Arc<Item>)> + ExactSizeIterator {
        self.items.iter().enumerate().map(|(index, item)| (ItemId(index as u32), item))
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (ItemId, &Function)> {
        self.items().filter_map(|(id, item)| {
            Some((id, item.function().filter(|function| function.body.is_some())?))
        })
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

    pub fn find(&self, namespace: Namespace, name: &Name) -> Option<ItemId> {
        self.outline.symbols.get(&(namespace, name.clone())).copied()
    }

    /// The function, variable or alias `@name`.
    pub fn find_global(&self, name: &Name) -> Option<ItemId> {
        self.find(Namespace::Global, name)
    }

    /// The variable that `operand` names.
    pub fn variable(&self, operand: &Operand) -> Option<(ItemId, &Global)> {
        let id = self.find_global(operand.global()?)?;
        Some((id, self[id].global()?))
    }

    /// Each of `types` and all that is inside them, also through named types: once each, outer ones
    /// first.
    pub fn types_within<'a>(&'a self, mut pending: Vec<&'a Type>) -> Vec<&'a Type> {
        let (mut types, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(next) = pending.pop() {
            next.walk(&mut |ty| {
                if seen.insert(ty) {
                    types.push(ty);
                    pending.extend(matches!(ty, Type::Named(_)).then(|| self.resolve(ty)));
                }
            });
        }
        types
    }

    /// The definition of the named type, within `outer`, that has `inner` written in it.
    pub fn definition_holding(&self, outer: &Type, inner: &Type) -> Option<ItemId> {
        self.types_within(vec![outer]).into_iter().find_map(|ty| {
            let Type::Named(name) = ty else { return None };
            let mut holds = false;
            self.resolve(ty).walk(&mut |each| holds |= each == inner);
            self.find(Namespace::Type, name).filter(|_| holds)
        })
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
        let declared = self.items.iter().rev().find_map(|item| match &item.kind {
            ItemKind::DataLayout(layout) => Some(layout.as_str()),
            _ => None,
        });
        DataLayout::parse(declared.unwrap_or(""))
    }

    /// What a named type stands for. Any other type, and an opaque or undefined one, is itself.
    pub fn resolve<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        // Bounded, since `%a = type %a` parses.
        for _ in 0..MAX_NESTING {
            let Type::Named(name) = ty else { break };
            match self.find(Namespace::Type, name).map(|id| &self[id].kind) {
                Some(ItemKind::Type(Some(body))) => ty = body,
                _ => break,
            }
        }
        ty
    }

    /// The node that `metadata` refers to, or itself if it is written in place.
    pub fn resolve_metadata<'a>(&'a self, metadata: &'a Metadata) -> &'a Metadata {
        let Metadata::Reference(number) = metadata else { return metadata };
        match self.find(Namespace::Metadata, &Name::Number(*number)).map(|id| &self[id].kind) {
            Some(ItemKind::Metadata(node)) => node,
            _ => metadata,
        }
    }

    /// The value of a function's `"key"="value"` attribute, written on it or in one of its groups.
    pub fn text_attribute<'a>(&'a self, function: &'a Function, key: &str) -> Option<&'a str> {
        let expand = |attribute: &'a Attribute| match attribute {
            Attribute::Group(number) => {
                match self
                    .find(Namespace::Attributes, &Name::Number(*number))
                    .map(|id| &self[id].kind)
                {
                    Some(ItemKind::Attributes(group)) => group.as_slice(),
                    _ => &[],
                }
            }
            other => std::slice::from_ref(other),
        };
        function.attributes.iter().flat_map(expand).find_map(|attribute| match attribute {
            Attribute::Text(name, value) if name == key => Some(value.as_str()),
            _ => None,
        })
    }

    /// Whether the function is an OpenCL kernel or a shader's main function.
    pub fn is_entry_point(&self, function: &Function) -> bool {
        function.has_keyword("spir_kernel")
            || self.text_attribute(function, "hlsl.shader").is_some()
    }

    pub fn local_type<'a>(&'a self, function: &'a Function, local: LocalId) -> &'a Type {
        match function.local(local).definition {
            Definition::Parameter(index) => &function.parameters[index as usize].ty,
            Definition::Block(_) => &Type::Label,
            Definition::Missing => &Type::Unknown,
            Definition::Instruction(index) => {
                let operation = &function.instructions()[index as usize].operation;
                match (operation.opcode, &operation.detail) {
                    (Opcode::ExtractValue, Detail::Indices(indices)) => indices
                        .iter()
                        .try_fold(&operation.operands[0].ty, |ty, &index| {
                            self.resolve(ty).member(index.into())
                        })
                        .unwrap_or(&Type::Unknown),
                    _ => &operation.ty,
                }
            }
        }
    }
}

impl Index<ItemId> for Module {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0 as usize]
    }
}

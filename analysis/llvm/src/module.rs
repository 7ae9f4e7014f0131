use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::{MAX_NESTING, Span};

use crate::parser::parse_item;
use crate::{
    Attribute, DataLayout, Definition, Detail, Function, Item, ItemKind, LocalId, Metadata, Name, Namespace, Opcode,
    Symbol, SyntaxError, Type,
};

/// A parsed file. Cloning it shares the items.
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// The last is always [`ItemKind::End`].
    items: Vec<Arc<Item>>,
    /// Where each item's text starts in the file.
    starts: Vec<u32>,
    /// The first definition of each name.
    symbols: FxHashMap<(Namespace, Name), ItemId>,
}

/// The position of an item in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId(pub u32);

/// How many items before an edit may have looked ahead into it to see where they end.
const LOOKAHEAD_ITEMS: usize = 3;

impl Module {
    pub fn parse(text: &str) -> Self {
        Self::assemble(Vec::new(), text, |_| None)
    }

    /// The module after the text of `replaced` was changed. `text` is the whole new text. Untouched items are shared.
    pub fn edited(&self, replaced: Span, text: &str) -> Self {
        let first = (self.item_at(replaced.start).0 as usize).saturating_sub(LOOKAHEAD_ITEMS);
        let old_length = self.len();
        Self::assemble(self.items[..first].to_vec(), text, |offset| {
            let old_offset = old_length.checked_sub(text.len() as u32 - offset).filter(|&old| old >= replaced.end)?;
            self.starts.binary_search(&old_offset).ok().map(|index| &self.items[index..])
        })
    }

    /// Parses on from the end of `items`, until the text ends or `rest` knows the items from some offset on.
    fn assemble<'a>(mut items: Vec<Arc<Item>>, text: &str, rest: impl Fn(u32) -> Option<&'a [Arc<Item>]>) -> Self {
        let mut offset: usize = items.iter().map(|item| item.text.len()).sum();
        while items.last().is_none_or(|last| last.kind != ItemKind::End) {
            if let Some(rest) = rest(offset as u32) {
                items.extend_from_slice(rest);
            } else {
                let item = parse_item(&text[offset..]);
                offset += item.text.len();
                items.push(Arc::new(item));
            }
        }
        let (mut starts, mut start) = (Vec::with_capacity(items.len()), 0);
        let mut symbols = FxHashMap::with_capacity_and_hasher(items.len(), Default::default());
        for (index, item) in items.iter().enumerate() {
            starts.push(start);
            start += item.text.len() as u32;
            if let Some(symbol) = &item.symbol {
                symbols.entry((symbol.namespace, symbol.name.clone())).or_insert(ItemId(index as u32));
            }
        }
        Self { items, starts, symbols }
    }

    fn len(&self) -> u32 {
        self.starts[self.items.len() - 1] + self.items[self.items.len() - 1].text.len() as u32
    }

    pub fn text(&self) -> String {
        self.items.iter().map(|item| &*item.text).collect()
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = (ItemId, &Arc<Item>)> + ExactSizeIterator {
        self.items.iter().enumerate().map(|(index, item)| (ItemId(index as u32), item))
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (ItemId, &Function)> {
        self.items().filter_map(|(id, item)| Some((id, item.function().filter(|function| function.body.is_some())?)))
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
        self.symbols.get(&(namespace, name.clone())).copied()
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
            item.errors.iter().map(move |error| SyntaxError { span: self.absolute(id, error.span), ..error.clone() })
        })
    }

    /// The `target triple`, with the item that gives it.
    pub fn triple(&self) -> Option<(ItemId, &str)> {
        self.items().rev().find_map(|(id, item)| match &item.kind {
            ItemKind::Triple(triple) => Some((id, triple.as_str())),
            _ => None,
        })
    }

    /// The layout that the file declares. llc replaces it by its target's: see [`DataLayout::spirv`].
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
                match self.find(Namespace::Attributes, &Name::Number(*number)).map(|id| &self[id].kind) {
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
        function.has_keyword("spir_kernel") || self.text_attribute(function, "hlsl.shader").is_some()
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
                        .try_fold(&operation.operands[0].ty, |ty, &index| self.resolve(ty).member(index.into()))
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

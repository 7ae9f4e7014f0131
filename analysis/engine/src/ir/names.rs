//! What each name stands for, and where else it is written. This goes by tokens, so a half-typed
//! line counts too.

use spirv_lens_base::Span;
use spirv_lens_llvm::{
    Definition, Item, ItemId, LocalId, Name, Namespace, Symbol, Token, TokenKind, Type, tokenize,
};

use super::Ir;
use crate::Occurrence;

#[derive(Clone, Copy)]
pub(super) enum Named<'a> {
    Local(ItemId, LocalId),
    Symbol(&'a Symbol),
}

/// The tokens of the item on the line of `offset`, with spans of the item.
pub(super) fn line_tokens(item: &Item, offset: u32) -> impl Iterator<Item = Token> {
    let start = item.text[..offset as usize].rfind('\n').map_or(0, |at| at + 1);
    let line = item.text[start..].lines().next().unwrap_or_default();
    tokenize(line).map(move |token| Token { span: token.span.shifted(start as u32), ..token })
}

/// The name of a `%name` or a `name:`, with the span that [`spirv_lens_llvm::Local::span`] would
/// have.
fn local_name(item: &Item, token: Token) -> Option<(Name, Span)> {
    let is_type = || {
        item.references_in(token.span)
            .iter()
            .chain(&item.symbol)
            .any(|symbol| symbol.span == token.span)
    };
    match token.kind {
        TokenKind::Local if !is_type() => {
            Some((Name::parse(&item.text[token.span][1..]), token.span))
        }
        TokenKind::Label => Some(Span::new(token.span.start, token.span.end - 1))
            .map(|span| (Name::parse(&item.text[span]), span)),
        _ => None,
    }
}

impl<'a> Ir<'a> {
    /// The item whose own text touches `offset`.
    pub(super) fn item_around(&self, offset: u32) -> Option<ItemId> {
        let candidates =
            [offset, offset.saturating_sub(1)].map(|offset| self.module.item_at(offset));
        candidates.into_iter().find(|&id| {
            !self.module[id].span.is_empty()
                && self.module.absolute(id, self.module[id].span).touches(offset)
        })
    }

    /// The token at `offset`. Between two, the one that is a word or a name.
    pub(super) fn token_at(&self, offset: u32) -> Option<(ItemId, Token)> {
        let id = self.item_around(offset)?;
        let within = offset - self.module.start(id);
        let touching = line_tokens(&self.module[id], within)
            .take_while(|token| token.span.start <= within)
            .filter(|token| token.span.touches(within));
        Some((id, touching.max_by_key(|token| token.span.len() > 1)?))
    }

    /// With the span of the file where it is written.
    pub(super) fn name_at(&self, offset: u32) -> Option<(Named<'a>, Span)> {
        let (id, token) = self.token_at(offset)?;
        let item = &self.module[id];
        if let Some(symbol) = item
            .symbol
            .iter()
            .chain(item.references_in(token.span))
            .find(|symbol| symbol.span == token.span)
        {
            return Some((Named::Symbol(symbol), self.module.absolute(id, token.span)));
        }
        let (name, span) = local_name(item, token)?;
        let owner = self.block_owner(id, token).unwrap_or(id);
        let function = self.module[owner].function()?;
        let local = function.local_ids().find(|&local| function.local(local).name == name)?;
        // A field of debug info is written as a label is.
        (token.kind == TokenKind::Local || function.local(local).span == span)
            .then(|| (Named::Local(owner, local), self.module.absolute(id, span)))
    }

    /// For the block in `blockaddress(@f, %block)`, that function.
    fn block_owner(&self, id: ItemId, token: Token) -> Option<ItemId> {
        let item = &self.module[id];
        let before = &item.references
            [..item.references.partition_point(|each| each.span.end <= token.span.start)];
        let function = before
            .last()
            .filter(|last| item.text[Span::new(last.span.end, token.span.start)].trim() == ",")?;
        let opening = item.text[..function.span.start as usize].trim_end().strip_suffix('(')?;
        self.module.definition_of(function).filter(|_| opening.trim_end().ends_with("blockaddress"))
    }

    pub fn definition(&self, offset: u32) -> Option<Span> {
        match self.name_at(offset)?.0 {
            Named::Symbol(symbol) => self
                .module
                .definition_of(symbol)
                .map(|id| self.module.absolute(id, self.module[id].head())),
            Named::Local(id, local) => {
                let local = self.module[id].function()?.local(local);
                (local.definition != Definition::Missing)
                    .then(|| self.module.absolute(id, local.span))
            }
        }
    }

    pub fn type_definition(&self, offset: u32) -> Option<Span> {
        let types: Vec<Type> = match self.name_at(offset)?.0 {
            Named::Local(id, local) => {
                let own = self.module.local_type(self.module[id].function()?, local);
                [own]
                    .into_iter()
                    .chain(self.checked().pointees(id).get(local).map(|pointee| &pointee.ty))
                    .cloned()
                    .collect()
            }
            Named::Symbol(symbol) if symbol.namespace == Namespace::Type => {
                return self.definition(offset);
            }
            Named::Symbol(symbol) => {
                let item = &self.module[self.module.definition_of(symbol)?];
                item.global()
                    .map(|global| &global.ty)
                    .or(item.function().map(|function| &function.result))
                    .into_iter()
                    .cloned()
                    .collect()
            }
        };
        let named = |ty: &Type| {
            if let Type::Named(name) = ty { self.module.find(Namespace::Type, name) } else { None }
        };
        let id =
            self.module.types_within(types.iter().rev().collect()).into_iter().find_map(named)?;
        Some(self.module.absolute(id, self.module[id].head()))
    }

    pub fn occurrences(&self, offset: u32) -> Vec<Occurrence> {
        match self.name_at(offset) {
            Some((Named::Symbol(symbol), _)) => self.occurrences_of(symbol),
            Some((Named::Local(id, local), _)) => {
                let Some(local) = self.module[id].function().map(|function| function.local(local))
                else {
                    return Vec::new();
                };
                let defined = (local.definition != Definition::Missing && !local.span.is_empty())
                    .then(|| self.module.absolute(id, local.span));
                let uses = self
                    .local_uses(id)
                    .filter(|(name, span)| *name == local.name && Some(*span) != defined)
                    .map(|(_, span)| Occurrence { span, is_definition: false });
                let mut all: Vec<Occurrence> = uses
                    .chain(defined.map(|span| Occurrence { span, is_definition: true }))
                    .collect();
                all.sort();
                all
            }
            None => Vec::new(),
        }
    }

    pub(super) fn occurrences_of(&self, symbol: &Symbol) -> Vec<Occurrence> {
        let in_item = |(id, item): (ItemId, &'a std::sync::Arc<Item>)| {
            let all = item
                .symbol
                .iter()
                .map(|each| (each, true))
                .chain(item.references.iter().map(|each| (each, false)));
            all.filter(|(each, _)| each.is_same_name(symbol)).map(move |(each, is_definition)| {
                Occurrence { span: self.module.absolute(id, each.span), is_definition }
            })
        };
        let mut all: Vec<Occurrence> = self.module.items().flat_map(in_item).collect();
        all.sort();
        all
    }

    /// Each `%name` that is a local of `function`, also in a `blockaddress` elsewhere.
    pub(super) fn local_uses(&self, function: ItemId) -> impl Iterator<Item = (Name, Span)> {
        let own = self.module[function].symbol.as_ref();
        let may_name_it = move |id: ItemId, item: &Item| {
            id == function
                || own.is_some_and(|own| item.references.iter().any(|each| each.is_same_name(own)))
                    && item.text.contains("blockaddress")
        };
        self.module.items().filter(move |(id, item)| may_name_it(*id, item)).flat_map(
            move |(id, item)| {
                let tokens = tokenize(&item.text).filter(move |&token| {
                    token.kind == TokenKind::Local
                        && self.block_owner(id, token).unwrap_or(id) == function
                });
                tokens
                    .filter_map(|token| local_name(item, token))
                    .map(move |(name, span)| (name, self.module.absolute(id, span)))
            },
        )
    }
}

//! What a name stands for.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Function, Item, ItemId, LocalId, Module, Name, Symbol, Token, TokenKind};

use super::tokens::token_at;
use crate::check::Ir;

#[derive(Clone, Copy)]
pub(super) enum Named<'a> {
    Local(ItemId, &'a Function, LocalId),
    Symbol(&'a Symbol),
}

/// With the span of the file where it is written.
pub(super) fn name_at(ir: Ir<'_>, offset: u32) -> Option<(Named<'_>, Span)> {
    let module = ir.module;
    let (id, token) = token_at(ir, offset)?;
    if let Some(symbol) = symbol_at(&module[id], token.span) {
        return Some((Named::Symbol(symbol), module.absolute(id, token.span)));
    }

    let (name, span) = local_name(&module[id], token)?;
    let owner = owner_of_local(module, id, token);
    let function = module[owner].function()?;
    let local = function.local_ids().find(|&local| function.local(local).name == name)?;
    // A field of debug info is written as a label is.
    if token.kind == TokenKind::Label && function.local(local).span != span {
        return None;
    }
    Some((Named::Local(owner, function, local), module.absolute(id, span)))
}

/// The module-level name that the item defines or uses at exactly this span.
pub(super) fn symbol_at(item: &Item, span: Span) -> Option<&Symbol> {
    item.symbol.iter().chain(item.references_in(span)).find(|symbol| symbol.span == span)
}

/// The name of a `%name` or a `name:`, with the span that [`spirv_lens_llvm::Local::span`] would
/// have.
pub(super) fn local_name(item: &Item, token: Token) -> Option<(Name, Span)> {
    match token.kind {
        // The name of a type has the same sigil.
        TokenKind::Local if symbol_at(item, token.span).is_some() => None,
        TokenKind::Local => Some((Name::parse(&item.text[token.span][1..]), token.span)),
        TokenKind::Label => {
            let without_colon = Span::new(token.span.start, token.span.end - 1);
            Some((Name::parse(&item.text[without_colon]), without_colon))
        }
        _ => None,
    }
}

/// The function that a local name belongs to: the item that it is written in, but `@f` for the
/// block in `blockaddress(@f, %block)`.
pub(super) fn owner_of_local(module: &Module, id: ItemId, token: Token) -> ItemId {
    let named = function_of_block_address(&module[id], token);
    named.and_then(|function| module.definition_of(function)).unwrap_or(id)
}

fn function_of_block_address(item: &Item, block: Token) -> Option<&Symbol> {
    let earlier = item.references.partition_point(|each| each.span.end <= block.span.start);
    let function = item.references[..earlier].last()?;
    let between = &item.text[Span::new(function.span.end, block.span.start)];
    if between.trim() != "," {
        return None;
    }
    let before = item.text[..function.span.start as usize].trim_end().strip_suffix('(')?;
    before.trim_end().ends_with("blockaddress").then_some(function)
}

//! The items and the tokens at a place in the text.

use spirv_lens_base::{Span, first_line, last_line};
use spirv_lens_llvm::{Item, ItemId, Module, Token, TokenKind, tokenize};

use crate::check::Ir;

/// The items that `span` meets.
pub(super) fn items_in(module: &Module, span: Span) -> impl Iterator<Item = ItemId> + use<> {
    let first = module.item_at(span.start);
    let last = module.item_at(span.end);
    (first.0..=last.0).map(ItemId)
}

/// The token at `offset`. Between two, the one that is a word or a name.
pub(super) fn token_at(ir: Ir, offset: u32) -> Option<(ItemId, Token)> {
    let id = ir.item_around(offset)?;
    let within = offset - ir.module.start(id);
    let touching = line_tokens(&ir.module[id], within)
        .take_while(|token| token.span.start <= within)
        .filter(|token| token.span.touches(within));
    let token = touching.max_by_key(|token| token.span.len() > 1)?;
    Some((id, token))
}

/// The tokens on one line of an item. `within` and their spans count from the item's start.
pub(super) fn line_tokens(item: &Item, within: u32) -> impl Iterator<Item = Token> {
    let start = within as usize - last_line(&item.text[..within as usize]).len();
    let line = first_line(&item.text[start..]);
    tokenize(line).map(move |token| Token { span: token.span.shifted(start as u32), ..token })
}

pub(super) fn opens_bracket(token: Token) -> bool {
    use TokenKind::{OpenAngle, OpenBrace, OpenBracket, OpenParen};
    matches!(token.kind, OpenParen | OpenBracket | OpenBrace | OpenAngle)
}

pub(super) fn closes_bracket(token: Token) -> bool {
    use TokenKind::{CloseAngle, CloseBrace, CloseBracket, CloseParen};
    matches!(token.kind, CloseParen | CloseBracket | CloseBrace | CloseAngle)
}

//! Cuts of what seldom matters: attachments, attributes, flags and the data layout.

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Attachment, Item, ItemId, ItemKind, Module, Namespace, Token, TokenKind, tokenize,
};

use crate::reduce::candidate::Candidate;
use crate::reduce::cut::Cut;
use crate::reduce::signature::is_shader_entry;

/// Words that seldom matter to the backend. `hidden` does: without it a variable is imported, which
/// Vulkan forbids.
const HINTS: &str = "\
    dso_local local_unnamed_addr unnamed_addr \
    noundef nocapture noalias nonnull readonly readnone writeonly returned immarg tail notail \
    nounwind convergent norecurse nofree nosync nocallback willreturn mustprogress speculatable \
    noinline optnone alwaysinline inlinehint \
    nuw nsw nusw exact disjoint nneg samesign fast nnan ninf nsz arcp contract afn reassoc \
    captures dereferenceable dereferenceable_or_null initializes range nofpclass memory";

pub(super) fn details(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for (id, item) in module.items() {
        let mut spans = hints(item);
        spans.extend(metadata(item));
        spans.extend(attribute_groups(module, id));
        if let ItemKind::DataLayout(_) = item.kind {
            spans.push(item.span);
        }
        cuts.extend(spans.into_iter().map(|span| Cut::Edit(id, vec![Edit::delete(span)])));
    }
    cuts
}

/// The attachments and the debug records.
fn metadata(item: &Item) -> Vec<Span> {
    let mut spans = Vec::new();
    if let Some(global) = item.global() {
        spans.extend(global.attachments.iter().map(Attachment::removal_span));
    }
    if let Some(function) = item.function() {
        spans.extend(function.attachments.iter().map(Attachment::removal_span));
        for instruction in function.instructions() {
            spans.extend(instruction.attachments.iter().map(Attachment::removal_span));
        }
        if let Some(body) = &function.body {
            spans.extend(body.debug_records.iter().map(|record| record.span));
        }
    }
    spans
}

/// Each `#0`, except those that make a function a shader's entry point.
fn attribute_groups(module: &Module, id: ItemId) -> Vec<Span> {
    let item = &module[id];
    let needs_own_groups = item.is_definition() && is_shader_entry(module, id);
    let mut spans = Vec::new();
    for reference in &item.references {
        let is_needed = needs_own_groups && item.heading().covers(reference.span);
        if reference.namespace == Namespace::Attributes && !is_needed {
            spans.push(reference.span);
        }
    }
    spans
}

/// Each hint with its arguments, and in an attribute group each `"key"="value"` that is not for
/// shaders. It goes by tokens, since the tree does not keep where these are written.
fn hints(item: &Item) -> Vec<Span> {
    let tokens: Vec<Token> = tokenize(&item.text).collect();
    let mut spans = Vec::new();
    for (index, first) in tokens.iter().enumerate() {
        if let Some(last) = end_of_hint(item, first, &tokens[index + 1..]) {
            spans.push(Span::new(first.span.start, last.span.end));
        }
    }
    spans
}

/// The last token of the hint that starts with `first`, if one does.
fn end_of_hint<'a>(item: &Item, first: &'a Token, rest: &'a [Token]) -> Option<&'a Token> {
    let text = &item.text[first.span];
    if first.kind == TokenKind::String {
        let [equals, value, ..] = rest else { return None };
        let is_in_group = matches!(item.kind, ItemKind::Attributes(_));
        let is_key = is_in_group && equals.kind == TokenKind::Equals;
        return if is_key && !text.starts_with("\"hlsl.") { Some(value) } else { None };
    }
    if first.kind != TokenKind::Word || !HINTS.split(' ').any(|hint| hint == text) {
        return None;
    }
    match rest.first() {
        Some(next) if next.kind == TokenKind::OpenParen && next.span.start == first.span.end => {
            closing_parenthesis(rest)
        }
        _ => Some(first),
    }
}

/// The `)` that belongs to the `(` with which `tokens` start.
fn closing_parenthesis(tokens: &[Token]) -> Option<&Token> {
    let mut depth = 0;
    for token in tokens {
        match token.kind {
            TokenKind::OpenParen => depth += 1,
            TokenKind::CloseParen if depth == 1 => return Some(token),
            TokenKind::CloseParen => depth -= 1,
            _ => {}
        }
    }
    None
}

//! Where else a name is written.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Definition, Item, ItemId, Local, Module, Name, Symbol, TokenKind, tokenize};

use super::names::{Named, name_at, owner_of_local, symbol_at};
use crate::check::Ir;
use crate::ide::answers::Occurrence;

pub fn occurrences(ir: Ir, offset: u32) -> Vec<Occurrence> {
    match name_at(ir, offset) {
        Some((Named::Symbol(symbol), _)) => symbol_occurrences(ir.module, symbol),
        Some((Named::Local(id, function, local), _)) => {
            local_occurrences(ir.module, id, function.local(local))
        }
        None => Vec::new(),
    }
}

pub(super) fn symbol_occurrences(module: &Module, symbol: &Symbol) -> Vec<Occurrence> {
    let mut all = Vec::new();
    for (id, item) in module.items() {
        if let Some(own) = &item.symbol
            && own.is_same_name(symbol)
        {
            all.push(Occurrence { span: module.absolute(id, own.span), is_definition: true });
        }
        for used in item.references.iter().filter(|used| used.is_same_name(symbol)) {
            // A bare `comdat` names one without spelling it.
            let written = if used.span.is_empty() { item.implied_comdat() } else { None };
            let span = module.absolute(id, written.unwrap_or(used.span));
            all.push(Occurrence { span, is_definition: false });
        }
    }
    all.sort();
    all
}

fn local_occurrences(module: &Module, function: ItemId, local: &Local) -> Vec<Occurrence> {
    let mut all = Vec::new();
    // An implied number has an empty span.
    let is_written = local.definition != Definition::Missing && !local.span.is_empty();
    let defined_at = module.absolute(function, local.span);
    if is_written {
        all.push(Occurrence { span: defined_at, is_definition: true });
    }
    for (name, span) in written_locals(module, function) {
        let is_definition = is_written && span == defined_at;
        if name == local.name && !is_definition {
            all.push(Occurrence { span, is_definition: false });
        }
    }
    all.sort();
    all
}

/// Each `%name` that is a local of `function`, also in a `blockaddress` elsewhere.
pub(super) fn written_locals(module: &Module, function: ItemId) -> Vec<(Name, Span)> {
    let mut written = Vec::new();
    for (id, item) in module.items() {
        if id != function && !may_have_block_address(item, &module[function]) {
            continue;
        }
        for token in tokenize(&item.text) {
            if token.kind == TokenKind::Local
                && owner_of_local(module, id, token) == function
                && !names_a_type(module, item, token.span)
            {
                let name = Name::parse(&item.text[token.span][1..]);
                written.push((name, module.absolute(id, token.span)));
            }
        }
    }
    written
}

/// In a statement that did not parse, the parser takes each `%name` for a type.
fn names_a_type(module: &Module, item: &Item, span: Span) -> bool {
    let Some(symbol) = symbol_at(item, span) else { return false };
    item.errors.is_empty() || module.definition_of(symbol).is_some()
}

/// A quick test that spares most items from being read again.
fn may_have_block_address(item: &Item, function: &Item) -> bool {
    let Some(name) = &function.symbol else { return false };
    item.references.iter().any(|used| used.is_same_name(name)) && item.text.contains("blockaddress")
}

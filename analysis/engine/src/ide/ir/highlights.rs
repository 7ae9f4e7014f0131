//! The class of each word, refined by what the module says of the names.

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_llvm::{Definition, Item, Module, Name, Namespace};

use super::names::symbol_at;
use super::tokens::items_in;
use crate::check::Ir;
use crate::ide::highlight::{Highlight, highlight_ir};

pub fn highlights(ir: Ir, lines: Span) -> Vec<(Span, Highlight)> {
    let module = ir.module;
    let mut all = Vec::new();
    for id in items_in(module, lines) {
        let item = &module[id];
        let start = module.start(id);
        let first = lines.start.saturating_sub(start);
        let end = (lines.end - start).min(item.text.len() as u32);
        let locals = parameters_and_labels(item);
        for (word, class) in highlight_ir(&item.text[Span::new(first, end)]) {
            let word = word.shifted(first);
            let refined = match class {
                Highlight::Local if is_type(item, word) => Highlight::Type,
                Highlight::Local => {
                    let name = Name::parse(&item.text[word][1..]);
                    locals.get(&name).copied().unwrap_or(class)
                }
                Highlight::Global if is_function(module, item, word) => Highlight::Function,
                // A field of debug info.
                Highlight::Label if item.function().is_none() => Highlight::Keyword,
                _ => class,
            };
            all.push((word.shifted(start), refined));
        }
    }
    all
}

fn parameters_and_labels(item: &Item) -> FxHashMap<&Name, Highlight> {
    let mut classes = FxHashMap::default();
    let Some(function) = item.function() else { return classes };
    for local in &function.locals {
        let class = match local.definition {
            Definition::Parameter(_) => Highlight::Parameter,
            Definition::Block(_) => Highlight::Label,
            _ => continue,
        };
        classes.insert(&local.name, class);
    }
    classes
}

fn is_type(item: &Item, word: Span) -> bool {
    symbol_at(item, word).is_some_and(|symbol| symbol.namespace == Namespace::Type)
}

fn is_function(module: &Module, item: &Item, word: Span) -> bool {
    let Some(symbol) = symbol_at(item, word) else { return false };
    let Some(id) = module.definition_of(symbol) else { return false };
    module[id].function().is_some()
}

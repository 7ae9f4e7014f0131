//! The structure of a module: its entities, their blocks and their calls.

use spirv_lens_base::{Span, abbreviate, counted};
use spirv_lens_llvm::{Block, Function, Item, ItemId, ItemKind, Module, Namespace, demangled};

use crate::check::{Ir, is_builtin};
use crate::ide::answers::{Entry, Graph, Kind};
use crate::ide::spans::runs;

const LONGEST_DETAIL: usize = 100;

/// Without numbered metadata, of which debug info has more than all else together.
pub fn outline(ir: Ir) -> Vec<Entry> {
    let shown = ir.module.items().filter(|(_, item)| !matches!(item.kind, ItemKind::Metadata(_)));
    shown.filter_map(|(id, _)| entry(ir.module, id)).collect()
}

pub fn function_at(ir: Ir, offset: u32) -> Option<Entry> {
    let (id, _) = function_around(ir, offset)?;
    entry(ir.module, id)
}

pub fn calls_in(ir: Ir, offset: u32) -> Vec<Span> {
    let Some((id, function)) = function_around(ir, offset) else { return Vec::new() };
    let mut calls = Vec::new();
    for instruction in function.instructions() {
        let operation = &instruction.operation;
        if operation.callee().is_some() {
            calls.push(ir.module.absolute(id, operation.operands[0].span));
        }
    }
    calls
}

pub fn graph(ir: Ir, offset: u32) -> Option<Graph> {
    let (id, function) = function_around(ir, offset)?;
    if !ir.module[id].is_definition() {
        return None;
    }
    let Entry { name, children, .. } = entry(ir.module, id)?;
    Some(Graph { function: name, blocks: children, successors: function.cfg().successors })
}

/// The runs of declarations of one kind.
pub fn sections(ir: Ir) -> Vec<Span> {
    let module = ir.module;
    runs(module.items().map(|(id, item)| (section_of(item), module.absolute(id, item.span))))
}

#[derive(PartialEq)]
enum Section {
    Declarations,
    Other(Namespace),
}

fn section_of(item: &Item) -> Option<Section> {
    let symbol = item.symbol.as_ref()?;
    if item.is_definition() {
        None
    } else if item.function().is_some() {
        Some(Section::Declarations)
    } else {
        Some(Section::Other(symbol.namespace))
    }
}

fn function_around(ir: Ir<'_>, offset: u32) -> Option<(ItemId, &Function)> {
    let id = ir.item_around(offset)?;
    Some((id, ir.module[id].function()?))
}

fn entry(module: &Module, id: ItemId) -> Option<Entry> {
    let item = &module[id];
    let (kind, detail) = kind_and_detail(item)?;
    let mut children = Vec::new();
    if let Some(function) = item.function()
        && let Some(body) = &function.body
    {
        children.extend(body.blocks.iter().map(|block| block_entry(module, id, function, block)));
    }
    Some(Entry {
        name: listed_name(item)?,
        kind,
        detail,
        span: module.absolute(id, item.span),
        name_span: module.absolute(id, item.head()),
        children,
    })
}

/// A C++ name is demangled.
fn listed_name(item: &Item) -> Option<String> {
    let symbol = item.symbol.as_ref()?;
    let own_name = symbol.name.as_text().filter(|_| !is_builtin(item));
    match own_name.and_then(demangled) {
        Some(name) if symbol.namespace == Namespace::Global => Some(name),
        _ => Some(symbol.to_string()),
    }
}

pub(super) fn kind_and_detail(item: &Item) -> Option<(Kind, String)> {
    let (kind, detail) = match &item.kind {
        ItemKind::Function(function) => {
            let types: Vec<String> =
                function.parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
            (Kind::Function, format!("{} ({})", function.result, types.join(", ")))
        }
        ItemKind::Global(global) => {
            let kind = if global.is_constant { Kind::Constant } else { Kind::Variable };
            (kind, format!("{} in {}", global.ty, global.address_space))
        }
        ItemKind::Alias(_) | ItemKind::Comdat => (Kind::Variable, after_name(item)),
        ItemKind::Type(_) => (Kind::Type, after_name(item)),
        ItemKind::Attributes(_) => (Kind::Attributes, after_name(item)),
        ItemKind::Metadata(_) | ItemKind::NamedMetadata => (Kind::Metadata, after_name(item)),
        _ => return None,
    };
    Some((kind, abbreviate(&detail, LONGEST_DETAIL)))
}

/// What follows `name =`.
fn after_name(item: &Item) -> String {
    let rest = &item.text[Span::new(item.head().end, item.span.end)];
    rest.trim_start_matches([' ', '=']).to_owned()
}

fn block_entry(module: &Module, id: ItemId, function: &Function, block: &Block) -> Entry {
    let label = function.local(block.label);
    let instructions = &function.instructions()[block.instructions.clone()];
    let end = match instructions.last() {
        Some(last) => last.full_span().end,
        None => label.span.end,
    };
    Entry {
        name: format!("%{}", label.name),
        kind: Kind::Block,
        detail: counted(instructions.len(), "instruction"),
        span: module.absolute(id, Span::new(label.span.start, end)),
        name_span: module.absolute(id, label.span),
        children: Vec::new(),
    }
}

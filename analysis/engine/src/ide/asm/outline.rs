//! The structure of a module: its declarations, its functions, their blocks and their calls.

use spirv_lens_base::{Span, abbreviate, counted};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, Inst};

use crate::check::{Asm, readable_name};
use crate::ide::answers::{Entry, Graph, Kind};
use crate::ide::spans::runs;
use crate::views::types::asm::constant;

const LONGEST_DETAIL: usize = 100;

pub fn outline(asm: Asm) -> Vec<Entry> {
    let module = asm.module;
    let mut entries = Vec::new();
    for chunk in module.chunk_ids() {
        for instruction in module.instructions_of(chunk) {
            if instruction.result().is_some() && kind_of(instruction) != Kind::Value {
                entries.push(entry(module, instruction));
            }
            // The rest of a function is inside its entry.
            if module[chunk].is_function {
                break;
            }
        }
    }
    entries
}

pub fn function_at(asm: Asm, offset: u32) -> Option<Entry> {
    Some(entry(asm.module, function_around(asm.module, offset)?))
}

pub fn calls_in(asm: Asm, offset: u32) -> Vec<Span> {
    let Some(function) = function_around(asm.module, offset) else { return Vec::new() };
    let mut calls = Vec::new();
    for instruction in asm.module.instructions_of(function.chunk) {
        if instruction.is(Op::FunctionCall)
            && let Some(callee) = instruction.operands().first()
        {
            calls.push(instruction.span_of(callee));
        }
    }
    calls
}

pub fn graph(asm: Asm, offset: u32) -> Option<Graph> {
    let function = function_around(asm.module, offset)?;
    let Entry { name, children, .. } = entry(asm.module, function);
    let successors = asm.module.blocks(function.chunk).cfg().successors;
    // A label that has no id yet has no entry.
    if children.len() != successors.len() {
        return None;
    }
    Some(Graph { function: name, blocks: children, successors })
}

/// The parts of the module before its functions.
pub fn sections(asm: Asm) -> Vec<Span> {
    runs(asm.module.header().map(|instruction| (instruction.section(), instruction.span())))
}

pub(super) fn kind_of(definition: Inst) -> Kind {
    match definition.op() {
        Some(Op::Function) => Kind::Function,
        Some(Op::Label) => Kind::Block,
        Some(Op::Variable | Op::UntypedVariableKHR) => Kind::Variable,
        Some(op) if op.is_constant() => Kind::Constant,
        _ if definition.is_type() => Kind::Type,
        _ => Kind::Value,
    }
}

/// Its type, and a constant's value.
pub(super) fn detail_of(definition: Inst) -> String {
    let ty = match kind_of(definition) {
        Kind::Function => definition.input(1),
        Kind::Type => Some(definition),
        _ => definition.ty(),
    };
    let mut detail = ty.map(Inst::spelled).unwrap_or_default();
    if let Some(value) = constant(definition) {
        detail += &format!(" = {value}");
    }
    abbreviate(&detail, LONGEST_DETAIL)
}

fn function_around(module: &Assembly, offset: u32) -> Option<Inst<'_>> {
    let function = module.instruction_before(offset)?.function()?;
    let is_named = function.result().is_some();
    (is_named && offset <= end_of(module, function)).then_some(function)
}

fn end_of(module: &Assembly, function: Inst) -> u32 {
    match module.instructions_of(function.chunk).next_back() {
        Some(last) => last.span().end,
        None => function.span().end,
    }
}

fn entry(module: &Assembly, definition: Inst) -> Entry {
    let mut entry = Entry {
        name: definition.name().to_owned(),
        kind: kind_of(definition),
        detail: detail_of(definition),
        span: definition.span(),
        name_span: definition.head(),
        children: Vec::new(),
    };
    if entry.kind == Kind::Function {
        entry.name = readable_name(definition.name()).unwrap_or(entry.name);
        entry.children = block_entries(module, definition);
        entry.span.end = end_of(module, definition);
    }
    entry
}

fn block_entries(module: &Assembly, function: Inst) -> Vec<Entry> {
    let blocks = module.blocks(function.chunk);
    let mut entries = Vec::new();
    for (index, &label) in blocks.labels.iter().enumerate() {
        if label.result().is_none() {
            continue;
        }
        let mut block = entry(module, label);
        block.span.end = blocks.instructions(index).last().unwrap_or(label).span().end;
        let after_label = blocks.instructions(index).count() - 1;
        block.detail = counted(after_label, "instruction");
        entries.push(block);
    }
    entries
}

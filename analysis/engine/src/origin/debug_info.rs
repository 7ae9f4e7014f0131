//! Reads `!dbg` and `OpLine`.

use spirv_lens_base::Span;
use spirv_lens_llvm::view::{DebugFile, SourceLocation};
use spirv_lens_llvm::{ItemId, Module};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, Inst};

use crate::document::{Document, Syntax};

/// The instruction of assembly that was last asked about, with its place. The search for an `OpLine`
/// stops there, so that going through a long block reads it once.
#[derive(Default)]
pub(super) struct LastAnswer {
    instruction: Option<Span>,
    location: Option<SourceLocation>,
}

/// The place, and then each call that it is inlined at.
pub(super) fn locations_at(
    document: &Document,
    offset: u32,
    last: &mut LastAnswer,
) -> Vec<SourceLocation> {
    match &document.syntax {
        Syntax::Ir(module) => in_ir(module, offset),
        Syntax::Assembly(module) => Vec::from_iter(in_assembly(module, offset, last)),
    }
}

fn in_ir(module: &Module, offset: u32) -> Vec<SourceLocation> {
    let id = module.item_at(offset);
    let (item, within) = (&module[id], offset - module.start(id));
    if !item.span.touches(within) {
        return Vec::new();
    }
    if let Some(function) = item.function()
        && let Some(body) = &function.body
        && within > body.span.start
    {
        return match function.instruction_at(within) {
            Some(index) => of_instruction(module, id, index),
            None => Vec::new(),
        };
    }
    of_item(module, id)
}

pub(super) fn of_instruction(module: &Module, id: ItemId, index: usize) -> Vec<SourceLocation> {
    let Some(function) = module[id].function() else { return Vec::new() };
    module.view(id).source_locations(&function.instructions()[index].attachments)
}

pub(super) fn of_item(module: &Module, id: ItemId) -> Vec<SourceLocation> {
    let item = &module[id];
    match (item.function(), item.global()) {
        (Some(function), _) => module.view(id).source_locations(&function.attachments),
        (_, Some(global)) => module.view(id).source_locations(&global.attachments),
        _ => Vec::new(),
    }
}

fn in_assembly(module: &Assembly, offset: u32, last: &mut LastAnswer) -> Option<SourceLocation> {
    let instruction = module.instruction_before(offset)?;
    if !instruction.span().touches(offset) {
        return None;
    }
    let location = line_before(instruction, last);
    *last = LastAnswer { instruction: Some(instruction.span()), location: location.clone() };
    location
}

/// An `OpLine` holds until the next, an `OpNoLine` or the end of its block.
fn line_before(mut instruction: Inst, last: &LastAnswer) -> Option<SourceLocation> {
    let function = instruction.function().map(Inst::span);
    loop {
        if last.instruction == Some(instruction.span()) {
            return last.location.clone();
        }
        if instruction.is(Op::Line) {
            return line_in(instruction);
        }
        if instruction.is(Op::NoLine) {
            return None;
        }
        instruction = instruction.previous()?;
        // The `OpLine` before a function is the last instruction of what precedes that.
        let is_in_another_function = instruction.function().map(Inst::span) != function;
        if instruction.ends_block() || (is_in_another_function && !instruction.is(Op::Line)) {
            return None;
        }
    }
}

fn line_in(line: Inst) -> Option<SourceLocation> {
    let name = line.input(0).filter(|name| name.is(Op::String))?.string(0)?;
    Some(SourceLocation {
        file: DebugFile { filename: without_escapes(name).into(), ..DebugFile::default() },
        line: line.integer(1)?.try_into().ok()?,
        column: line.integer(2)?.try_into().ok()?,
        function: None,
    })
}

/// In assembly, a backslash stands for the character after it.
fn without_escapes(written: &str) -> String {
    let mut text = String::new();
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        text.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    text
}

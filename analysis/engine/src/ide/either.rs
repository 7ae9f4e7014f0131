//! Puts each question to the language of the module that it is about.

use spirv_lens_base::{Edit, Span};

use super::answers::{
    Completion, Completions, Entry, Graph, Hover, Inlay, Occurrence, RenameError, Signature,
};
use super::highlight::Highlight;
use super::spans::whole_lines;
use super::{asm, ir, origin};
use crate::check::{File, View};

pub(crate) fn hover(file: &File, offset: u32) -> Option<Hover> {
    let hover = match file.part_at(offset).view() {
        View::Ir(ir) => ir::hover(ir, offset),
        View::Asm(asm) => asm::hover(asm, offset),
    };
    origin::add_to_hover(hover, file.document(), offset)
}

pub(crate) fn definition(file: &File, offset: u32) -> Option<Span> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::definition(ir, offset),
        View::Asm(asm) => asm::definition(asm, offset),
    }
}

pub(crate) fn type_definition(file: &File, offset: u32) -> Option<Span> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::type_definition(ir, offset),
        View::Asm(asm) => asm::type_definition(asm, offset),
    }
}

pub(crate) fn occurrences(file: &File, offset: u32) -> Vec<Occurrence> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::occurrences(ir, offset),
        View::Asm(asm) => asm::occurrences(asm, offset),
    }
}

pub(crate) fn rename(file: &File, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::rename(ir, offset, name),
        View::Asm(asm) => asm::rename(asm, offset, name),
    }
}

pub(crate) fn function_at(file: &File, offset: u32) -> Option<Entry> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::function_at(ir, offset),
        View::Asm(asm) => asm::function_at(asm, offset),
    }
}

pub(crate) fn calls_in(file: &File, offset: u32) -> Vec<Span> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::calls_in(ir, offset),
        View::Asm(asm) => asm::calls_in(asm, offset),
    }
}

pub(crate) fn completions(file: &File, offset: u32) -> Completions {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::completions(ir, offset),
        View::Asm(asm) => asm::completions(asm, offset),
    }
}

pub(crate) fn signature(file: &File, offset: u32) -> Option<Signature> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::signature(ir, offset),
        View::Asm(asm) => asm::signature(asm, offset),
    }
}

pub(crate) fn graph(file: &File, offset: u32) -> Option<Graph> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::graph(ir, offset),
        View::Asm(asm) => asm::graph(asm, offset),
    }
}

pub(crate) fn enclosing(file: &File, offset: u32) -> Vec<Span> {
    match file.part_at(offset).view() {
        View::Ir(ir) => ir::enclosing(ir, offset),
        View::Asm(asm) => asm::enclosing(asm, offset),
    }
}

/// Whether the name at `span` is written with a sigil. Where a block's label is defined, it is not.
pub(crate) fn has_sigil(file: &File, span: Span) -> bool {
    file.document().text().slice(span).starts_with(['%', '@', '!', '#', '$'])
}

pub(crate) fn outline(file: &File) -> Vec<Entry> {
    in_each_module(file, |view| match view {
        View::Ir(ir) => ir::outline(ir),
        View::Asm(asm) => asm::outline(asm),
    })
}

pub(crate) fn search(file: &File, query: &str) -> Vec<Entry> {
    let mut entries = outline(file);
    entries.retain(|entry| {
        let as_written = file.document().text().slice(entry.name_span);
        Completion::matches(&entry.name, query) || Completion::matches(&as_written, query)
    });
    entries
}

pub(crate) fn highlights(file: &File, span: Span) -> Vec<(Span, Highlight)> {
    let lines = whole_lines(file.document().text(), span);
    in_each_module(file, |view| match view {
        View::Ir(ir) => ir::highlights(ir, lines),
        View::Asm(asm) => asm::highlights(asm, lines),
    })
}

pub(crate) fn inlays(file: &File, span: Span) -> Vec<Inlay> {
    let lines = whole_lines(file.document().text(), span);
    let mut inlays = in_each_module(file, |view| match view {
        View::Ir(ir) => ir::inlays(ir, lines),
        View::Asm(asm) => asm::inlays(asm, lines),
    });
    inlays.retain(|inlay| span.touches(inlay.offset));
    inlays.sort();
    inlays
}

/// The runs of declarations of one kind.
pub(super) fn sections(file: &File) -> Vec<Span> {
    in_each_module(file, |view| match view {
        View::Ir(ir) => ir::sections(ir),
        View::Asm(asm) => asm::sections(asm),
    })
}

fn in_each_module<Answer>(file: &File, ask: impl Fn(View) -> Vec<Answer>) -> Vec<Answer> {
    file.parts().into_iter().flat_map(|part| ask(part.view())).collect()
}

//! The questions that an editor asks of either language. None of them starts a process.

use spirv_lens_base::{Edit, Span};

use crate::analysis::View;
use crate::{
    Analysis, Completion, Completions, Entry, Graph, Highlight, Hover, Inlay, Kind, Occurrence,
    RenameError, Signature,
};

/// Asks the language of the module that `offset` is in.
macro_rules! at_offset {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)+) => {
        $($(#[$doc])* pub fn $name(&self, offset: u32, $($argument: $ty),*) -> $answer {
            match self.part_at(offset).view() {
                View::Ir(ir) => ir.$name(offset, $($argument),*),
                View::Asm(asm) => asm.$name(offset, $($argument),*),
            }
        })+
    };
}

/// Asks the language of each module in the file.
macro_rules! in_all {
    ($analysis:ident.$name:ident($($argument:expr),*)) => {
        $analysis.modules().flat_map(|module| match module.view() {
            View::Ir(ir) => ir.$name($($argument),*),
            View::Asm(asm) => asm.$name($($argument),*),
        })
    };
}

/// Whole lines that can be hidden behind the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub first: u32,
    pub last: u32,
    pub is_comment: bool,
}

impl Analysis {
    at_offset! {
        /// With what the backend has said so far.
        fn hover() -> Option<Hover>;
        fn definition() -> Option<Span>;
        /// Of the first named type in the value's type or its pointee.
        fn type_definition() -> Option<Span>;
        /// Of the name at `offset`, in the order of the text.
        fn occurrences() -> Vec<Occurrence>;
        /// `name` may have its sigil.
        fn rename(name: &str) -> Result<Vec<Edit>, RenameError>;
        /// The function that `offset` is in.
        fn function_at() -> Option<Entry>;
        /// Where the function that `offset` is in names what it calls.
        fn calls_in() -> Vec<Span>;
        fn completions() -> Completions;
        fn signature() -> Option<Signature>;
        fn graph() -> Option<Graph>;
        /// The instruction, and the parts of it that `offset` is in.
        fn enclosing() -> Vec<Span>;
    }

    pub fn outline(&self) -> Vec<Entry> {
        in_all!(self.outline()).collect()
    }

    /// The entries of the outline whose names have the characters of `query` in them.
    pub fn search(&self, query: &str) -> Vec<Entry> {
        self.outline().into_iter().filter(|entry| Completion::matches(&entry.name, query)).collect()
    }

    /// Those on the lines that `span` meets, in order.
    pub fn highlights(&self, span: Span) -> Vec<(Span, Highlight)> {
        let lines = self.whole_lines(span);
        in_all!(self.highlights(lines)).collect()
    }

    pub fn inlays(&self, span: Span) -> Vec<Inlay> {
        let lines = self.whole_lines(span);
        let mut inlays: Vec<Inlay> =
            in_all!(self.inlays(lines)).filter(|inlay| span.touches(inlay.offset)).collect();
        inlays.sort();
        inlays
    }

    fn whole_lines(&self, span: Span) -> Span {
        let text = self.document().text();
        Span::new(
            text.line_span(text.line(span.start)).start,
            text.line_span(text.line(span.end)).end.max(span.end),
        )
    }

    /// The function that the name at `offset` stands for, or else the one that it is in.
    pub fn function_named_at(&self, offset: u32) -> Option<Entry> {
        let named = self
            .definition(offset)
            .and_then(|span| self.function_at(span.start).filter(|entry| entry.name_span == span));
        named.or_else(|| self.function_at(offset))
    }

    /// The functions that call the one named at `offset`, each with its calls.
    pub fn callers(&self, offset: u32) -> Vec<(Entry, Vec<Span>)> {
        let mut callers: Vec<(Entry, Vec<Span>)> = Vec::new();
        for span in self
            .occurrences(offset)
            .into_iter()
            .filter(|each| !each.is_definition)
            .map(|each| each.span)
        {
            match callers.last_mut().filter(|(caller, _)| caller.span.covers(span)) {
                Some((_, calls)) => calls.push(span),
                None => {
                    callers.extend(self.function_at(span.start).map(|caller| (caller, vec![span])))
                }
            }
        }
        callers
    }

    /// The functions that the one at `offset` calls, each with its calls.
    pub fn callees(&self, offset: u32) -> Vec<(Entry, Vec<Span>)> {
        let mut calls: Vec<(Span, Span)> = self
            .calls_in(offset)
            .into_iter()
            .filter_map(|call| Some((self.definition(call.start)?, call)))
            .collect();
        calls.sort();
        let callee = |calls: &[(Span, Span)]| {
            Some((self.function_at(calls[0].0.start)?, calls.iter().map(|call| call.1).collect()))
        };
        calls.chunk_by(|a, b| a.0 == b.0).filter_map(callee).collect()
    }

    /// From the word at `offset` out to the whole text, each inside the next.
    pub fn selections(&self, offset: u32) -> Vec<Span> {
        let function = self.function_at(offset);
        let around = function
            .iter()
            .flat_map(|function| function.children.iter().chain([function]))
            .map(|entry| entry.span);
        let mut spans: Vec<Span> = self
            .enclosing(offset)
            .into_iter()
            .chain(around)
            .chain([self.document().text().whole()])
            .collect();
        spans.retain(|span| span.touches(offset));
        spans.sort_by_key(|span| span.len());
        spans.dedup_by(|outer, inner| outer == inner || !outer.covers(*inner));
        spans
    }

    /// Functions, blocks, runs of declarations of one kind, and runs of comments.
    pub fn folds(&self) -> Vec<Fold> {
        let (text, outline) = (self.document().text(), self.outline());
        let fold = |span: Span| Fold {
            first: text.line(span.start),
            last: text.line(span.end),
            is_comment: false,
        };
        let functions =
            outline.iter().filter(|entry| entry.kind == Kind::Function).flat_map(|function| {
                let blocks = function
                    .children
                    .iter()
                    .filter(|block| !block.name_span.is_empty())
                    .map(|block| fold(block.span));
                // The line that closes it stays in sight.
                blocks
                    .chain([Fold { last: text.line(function.span.end) - 1, ..fold(function.span) }])
            });
        let comments: Vec<u32> = text.lines_starting_with(';').collect();
        let comments = comments.chunk_by(|a, b| a + 1 == *b).map(|run| Fold {
            first: run[0],
            last: run[run.len() - 1],
            is_comment: true,
        });
        let mut folds: Vec<Fold> = functions
            .chain(in_all!(self.sections()).map(fold))
            .chain(comments)
            .filter(|fold| fold.first < fold.last)
            .collect();
        folds.sort();
        folds
    }
}

/// From the first to the last of each run of neighbours that have the same key.
pub(crate) fn runs<Key: PartialEq>(parts: impl Iterator<Item = (Option<Key>, Span)>) -> Vec<Span> {
    let parts: Vec<_> = parts.collect();
    let runs = parts.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0.is_some());
    runs.map(|run| Span::new(run[0].1.start, run[run.len() - 1].1.end)).collect()
}

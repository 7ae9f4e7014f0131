//! The lines that an editor can hide.

use spirv_lens_base::Span;

use super::answers::{Fold, Kind};
use super::either::{outline, sections};
use crate::check::File;
use crate::document::Text;

pub(crate) fn folds(file: &File) -> Vec<Fold> {
    let text = file.document().text();
    let mut folds = comment_folds(text);
    folds.extend(sections(file).into_iter().map(|section| fold(text, section)));
    for function in outline(file).iter().filter(|entry| entry.kind == Kind::Function) {
        let labelled = function.children.iter().filter(|block| !block.name_span.is_empty());
        folds.extend(labelled.map(|block| fold(text, block.span)));
        // The line that closes it stays in sight.
        let whole = fold(text, function.span);
        folds.push(Fold { last: whole.last - 1, ..whole });
    }
    folds.retain(|fold| fold.first < fold.last);
    folds.sort();
    folds
}

fn fold(text: &Text, span: Span) -> Fold {
    Fold { first: text.line(span.start), last: text.line(span.end), is_comment: false }
}

fn comment_folds(text: &Text) -> Vec<Fold> {
    let mut folds: Vec<Fold> = Vec::new();
    for line in text.lines_starting_with(';') {
        match folds.last_mut() {
            Some(run) if run.last + 1 == line => run.last = line,
            _ => folds.push(Fold { first: line, last: line, is_comment: true }),
        }
    }
    folds
}

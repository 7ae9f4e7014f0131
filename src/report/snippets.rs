//! Diagnostics as rustc prints them.

use std::io::{self, Write};

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use spirv_lens_base::{Diagnostic, Fix, Severity, Span};
use spirv_lens_engine::Document;

use super::style::{self, printable};

/// Places whose lines are at most this far apart share a snippet.
const NEARBY_LINES: u32 = 40;
const DEFAULT_WIDTH: usize = 160;

pub fn print(file: &str, document: &Document, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let renderer = Renderer::styled().term_width(style::terminal_width().unwrap_or(DEFAULT_WIDTH));
    let (mut out, file) = (super::stdout(), printable(file));
    for diagnostic in diagnostics {
        writeln!(out, "{}\n", renderer.render(&[group(&file, document, diagnostic)]))?;
    }
    out.flush()
}

fn group<'a>(file: &'a str, document: &'a Document, diagnostic: &'a Diagnostic) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let line = document.text().line(diagnostic.span.start);
    let related =
        diagnostic.related.iter().map(|related| (related.span, Some(related.message.as_str())));
    let (mut near, far): (Vec<_>, Vec<_>) = related
        .partition(|(span, _)| document.text().line(span.start).abs_diff(line) <= NEARBY_LINES);
    near.insert(0, (diagnostic.span, None));
    level
        .primary_title(printable(&diagnostic.message))
        .id(diagnostic.code)
        .element(snippet(file, document, &near))
        .elements(far.into_iter().map(|place| snippet(file, document, &[place])))
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(printable(note))))
        .elements(diagnostic.fixes.iter().map(|fix| Level::HELP.message(help(fix))))
}

fn help(fix: &Fix) -> String {
    format!("{}{}", printable(&fix.title), if fix.keeps_meaning { " (--fix does it)" } else { "" })
}

/// The lines around `places`. The one with no label is the diagnostic's own.
fn snippet<'a>(
    file: &'a str,
    document: &'a Document,
    places: &[(Span, Option<&'a str>)],
) -> Snippet<'a, Annotation<'a>> {
    let first = places.iter().map(|(span, _)| document.text().line(span.start)).min().unwrap_or(1);
    let end = places
        .iter()
        .map(|(span, _)| {
            span.end.max(document.text().line_span(document.text().line(span.end)).end)
        })
        .max();
    let start = document.text().line_span(first).start;
    let annotation = |&(span, label): &(Span, Option<&'a str>)| {
        let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        kind.span(Span::new(span.start - start, span.end - start).range())
            .label(label.map(printable))
    };
    Snippet::source(document.text().slice(Span::new(start, end.unwrap_or(start))))
        .path(file)
        .line_start(first as usize)
        .annotations(places.iter().map(annotation))
}

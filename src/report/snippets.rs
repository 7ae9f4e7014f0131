//! Diagnostics as rustc prints them.

use std::io::{self, Write};

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Renderer, Snippet};
use spirv_lens_base::{Diagnostic, Fix, Severity, Span, printable};
use spirv_lens_engine::{Document, Origins, Shown, SourcePlace, Text};

use super::style;

/// Places whose lines are at most this far apart share a snippet.
const NEARBY_LINES: u32 = 40;
/// Of a chain of inlined calls.
const MOST_PLACES: usize = 12;
const DEFAULT_WIDTH: usize = 160;

pub fn print(file: &str, document: &Document, diagnostics: &[Diagnostic]) -> io::Result<()> {
    write(&mut super::stdout(), file, document, &Origins::show_all(document, diagnostics.to_vec()))
}

pub fn write(
    out: &mut impl Write,
    file: &str,
    document: &Document,
    all: &[Shown],
) -> io::Result<()> {
    let renderer = Renderer::styled().term_width(style::terminal_width().unwrap_or(DEFAULT_WIDTH));
    let file = printable(file);
    for shown in all {
        writeln!(out, "{}\n", renderer.render(&[group(&file, document.shown_text(), shown)]))?;
    }
    out.flush()
}

/// A span to underline: the diagnostic's own, which has no label, or a related one.
struct Underline<'a> {
    span: Span,
    label: Option<&'a str>,
}

fn group<'a>(file: &'a str, text: &'a Text, shown: &'a Shown) -> Group<'a> {
    let diagnostic = &shown.diagnostic;
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let line = text.line(diagnostic.span.start);
    let mut near = vec![Underline { span: diagnostic.span, label: None }];
    let mut far = Vec::new();
    for related in &diagnostic.related {
        let underline = Underline { span: related.span, label: Some(&related.message) };
        if text.line(related.span.start).abs_diff(line) <= NEARBY_LINES {
            near.push(underline);
        } else {
            far.push(underline);
        }
    }
    level
        .primary_title(printable(&diagnostic.message))
        .id(diagnostic.code)
        .element(snippet(file, text, &near))
        .elements(far.into_iter().map(|underline| snippet(file, text, &[underline])))
        .elements(shown.elsewhere().into_iter().take(MOST_PLACES).map(in_source))
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(printable(note))))
        .elements(diagnostic.fixes.iter().map(|fix| Level::HELP.message(help(fix))))
}

/// The line of a source file, or only its place if the text is not at hand.
fn in_source((place, label): (&SourcePlace, String)) -> Element<'_> {
    let label = printable(&label).into_owned();
    let (Some(text), Some(span)) = (place.file.text(), place.span()) else {
        return Level::NOTE.message(format!("{}: {label}", printable(&place.to_string()))).into();
    };
    let line = text.line_span(place.line);
    let within_line = Span::new(span.start - line.start, span.end - line.start);
    Snippet::source(text.slice(line))
        .path(printable(&place.file.name()).into_owned())
        .line_start(place.line as usize)
        .annotation(AnnotationKind::Context.span(within_line.range()).label(label))
        .into()
}

fn help(fix: &Fix) -> String {
    let title = printable(&fix.title);
    if fix.keeps_meaning { format!("{title} (--fix does it)") } else { title.into_owned() }
}

/// The whole lines from the first of `underlines` to the last.
fn snippet<'a>(
    file: &'a str,
    text: &'a Text,
    underlines: &[Underline<'a>],
) -> Snippet<'a, Annotation<'a>> {
    let start = underlines.iter().map(|each| each.span.start).min().unwrap_or(0);
    let end = underlines.iter().map(|each| each.span.end).max().unwrap_or(0);
    let first_line = text.line(start);
    // A span may end inside a line break, which is after the end of its line.
    let shown_end = text.line_span(text.line(end)).end.max(end);
    let shown = Span::new(text.line_span(first_line).start, shown_end);
    Snippet::source(text.slice(shown))
        .path(file)
        .line_start(first_line as usize)
        .annotations(underlines.iter().map(|underline| annotation(underline, shown.start)))
}

fn annotation<'a>(underline: &Underline<'a>, snippet_start: u32) -> Annotation<'a> {
    let Underline { span, label } = *underline;
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let within_snippet = Span::new(span.start - snippet_start, span.end - snippet_start);
    kind.span(within_snippet.range()).label(label.map(printable))
}

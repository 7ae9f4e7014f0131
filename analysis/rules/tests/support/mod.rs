//! The test of a rule is a small module with its diagnostics written under their spans:
//!
//! ```text
//!   %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
//! ;      ^^^^^^^^^^^^^ error[family/name]: the message
//! ;      = note: a note
//! ;      = fix: the title of a fix that keeps the meaning, or `guess:` for another one
//! ;      =   - a line that the fix removes
//! ;      =   + a line that it adds
//! ```
//!
//! `-` marks a related place, and a `+` after the marks a span that goes on in the next line. Write
//! the module alone, run the test with `UPDATE_EXPECT=1`, and read what it has added. No tool runs.

use std::fmt::Write;
use std::sync::Arc;

use expect_test::Expect;
use spirv_lens_base::{Diagnostic, Edit, Span};
use spirv_lens_engine::{Document, Engine, Options, Text, Unit};

/// Checks that the built-in tier gives exactly the diagnostics that are written in the module.
#[track_caller]
pub fn check(annotated: Expect) {
    check_configured("", annotated);
}

/// As [`check`], under a `spirv-lens.toml` with this text.
#[track_caller]
pub fn check_configured(configuration: &str, annotated: Expect) {
    let module = without_annotations(annotated.data());
    let folder = tempfile::tempdir().unwrap();
    if !configuration.is_empty() {
        std::fs::write(folder.path().join("spirv-lens.toml"), configuration).unwrap();
    }
    let document = Document::read(Some(&folder.path().join("module")), module.as_bytes()).unwrap();
    let engine = Engine::new(Options { no_backend: true, ..Options::default() });
    let analysis = engine.analyze(Arc::new(document)).unwrap();
    annotated.assert_eq(&annotate(analysis.document().text(), &analysis.built_in_diagnostics()));
}

fn without_annotations(annotated: &str) -> String {
    let mut module = String::new();
    for line in textwrap::dedent(annotated).trim_start_matches('\n').trim_end().lines() {
        let comment = line.strip_prefix(';').map(str::trim_start);
        if !comment.is_some_and(|comment| comment.starts_with(['^', '=']) || is_related(comment)) {
            writeln!(module, "{line}").unwrap();
        }
    }
    module
}

/// The dashes of a related place, as opposed to the `;--- name` of `split-file`.
fn is_related(comment: &str) -> bool {
    comment.starts_with('-') && comment.contains(" related: ")
}

fn annotate(text: &Text, diagnostics: &[Diagnostic]) -> String {
    let mut below = vec![String::new(); text.line_count() as usize + 1];
    for diagnostic in diagnostics {
        let annotations = &mut below[text.line(diagnostic.span.start) as usize];
        let Diagnostic { severity, code, message, silent, .. } = diagnostic;
        let silent = if *silent { "silent " } else { "" };
        let marks = marks(text, diagnostic.span, "^");
        writeln!(annotations, "{marks} {silent}{}[{code}]: {message}", severity.name()).unwrap();

        let indent = marks.trim_end_matches(['^', '+']);
        for note in &diagnostic.notes {
            writeln!(annotations, "{indent}= note: {note}").unwrap();
        }
        for fix in &diagnostic.fixes {
            let kind = if fix.keeps_meaning { "fix" } else { "guess" };
            writeln!(annotations, "{indent}= {kind}: {}", fix.title).unwrap();
            for change in changed_lines(text, &fix.edits) {
                writeln!(annotations, "{indent}=   {change}").unwrap();
            }
        }
    }
    for related in diagnostics.iter().flat_map(|diagnostic| &diagnostic.related) {
        let annotations = &mut below[text.line(related.span.start) as usize];
        let marks = marks(text, related.span, "-");
        writeln!(annotations, "{marks} related: {}", related.message).unwrap();
    }

    let mut annotated = String::new();
    for line in 1..=text.line_count() {
        if line < text.line_count() {
            writeln!(annotated, "{}", text.line_text(line)).unwrap();
        }
        annotated += &below[line as usize];
    }
    annotated
}

/// The lines that the edits remove, each after a `-`, and then those that they add, after a `+`.
fn changed_lines(text: &Text, edits: &[Edit]) -> Vec<String> {
    let before: String =
        (1..text.line_count()).map(|line| format!("{}\n", text.line_text(line))).collect();
    let after = apply(&before, edits);
    let only_in = |one: &str, other: &str, sign: char| -> Vec<String> {
        let lines = one.lines().filter(|line| !other.lines().any(|each| each == *line));
        lines.map(|line| format!("{sign} {}", line.trim())).collect()
    };
    [only_in(&before, &after, '-'), only_in(&after, &before, '+')].concat()
}

/// The text after the edits.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut edits = edits.to_vec();
    edits.sort();
    let mut edited = text.to_owned();
    for edit in edits.iter().rev() {
        edited.replace_range(edit.span.start as usize..edit.span.end as usize, &edit.text);
    }
    edited
}

/// A comment with a `mark` under each character of the span's first line. Its `;` takes the place
/// of a mark in the first column.
fn marks(text: &Text, span: Span, mark: &str) -> String {
    let start = text.position(span.start, Unit::Character);
    let line_end = text.line_span(start.line).end;
    let end = text.position(span.end.min(line_end), Unit::Character);
    let first = start.column.max(2) as usize;
    let count = (end.column as usize).saturating_sub(first).max(1);
    let goes_on = if span.end > line_end { "+" } else { "" };
    format!(";{}{}{goes_on}", " ".repeat(first - 2), mark.repeat(count))
}

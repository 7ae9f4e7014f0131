//! The texts that are only scrolled through.

use ratatui::text::Line;
use spirv_lens_engine::{Comparison, Document, Outcome, Page, highlight_ir, highlight_spirv};
use unicode_width::UnicodeWidthStr;

use crate::keys::KEYMAP;
use crate::text::{Highlighter, code, labelled, prose, span};
use crate::theme::{BAD, BOLD, BOLD_ACCENT, DIM, GOOD, PLAIN, WARNING};

const MARKS: [(&str, &str); 11] = [
    ("▶", "goes with the cursor"),
    ("•", "a type, a constant or a variable that it uses"),
    ("+", "inserted by the backend"),
    ("┊", "one of several instructions for a line"),
    ("~", "its line is inferred"),
    ("×", "became no instruction"),
    ("*", "new or changed since the output before"),
    ("»", "has run last; the dim values are still to come"),
    ("✗", "the other side has another value"),
    ("(2/5)", "the value is of the second of five iterations"),
    ("● ▲", "an error, a warning"),
];

/// What the marks in the margins mean, and what each key does.
pub fn help() -> Vec<Line<'static>> {
    let mut lines = vec![heading("Marks")];
    lines.extend(MARKS.map(|(mark, meaning)| help_entry(mark, meaning)));
    lines.push(Line::default());
    for (title, bindings) in KEYMAP {
        lines.push(heading(title));
        lines.extend(bindings.iter().map(|binding| help_entry(binding.keys, binding.help)));
        lines.push(Line::default());
    }
    lines
}

fn help_entry(term: &str, meaning: &str) -> Line<'static> {
    labelled(&format!("  {term:14}"), BOLD_ACCENT, span(meaning, PLAIN).into())
}

/// Renders the Markdown of a rule's page.
pub fn rule(page: &Page) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (index, part) in page.text.split("```").enumerate() {
        let is_between_fences = index % 2 == 1;
        if is_between_fences {
            lines.extend(code_block(part));
        } else {
            lines.extend(paragraphs(part));
        }
    }
    lines
}

/// `block` starts with the rest of its opening fence's line, which names the language.
fn code_block(block: &str) -> Vec<Line<'static>> {
    let highlighter: Highlighter =
        if block.starts_with("llvm") { highlight_ir } else { highlight_spirv };
    let mut lines: Vec<Line> = block.lines().skip(1).map(|text| code(text, highlighter)).collect();
    lines.push(Line::default());
    lines
}

/// One long line for each paragraph or heading. The page's title is left to the pager's border.
fn paragraphs(markdown: &str) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for paragraph in markdown.split("\n\n").map(str::trim) {
        if paragraph.is_empty() || paragraph.starts_with("# ") {
            continue;
        }
        match paragraph.strip_prefix("## ") {
            Some(title) => lines.push(heading(title)),
            None => lines.push(prose(&paragraph.replace('\n', " "))),
        }
        lines.push(Line::default());
    }
    lines
}

/// The outcome with each backend, and then where their outputs differ.
pub fn comparison(comparison: &Comparison, document: &Document) -> Vec<Line<'static>> {
    let mut lines = outcomes(comparison, document);
    for (title, rows) in comparison.groups(document) {
        lines.push(Line::default());
        lines.push(heading(&title));
        for (label, text) in rows {
            if !label.is_empty() {
                lines.push(span(&format!("  {label}"), DIM).into());
            }
            lines.push(code(&format!("    {text}"), highlight_spirv));
        }
    }
    lines
}

fn outcomes(comparison: &Comparison, document: &Document) -> Vec<Line<'static>> {
    let width = comparison.sides.iter().map(|side| side.backend.width()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for side in &comparison.sides {
        let style = match side.outcome {
            Outcome::Valid | Outcome::Compiles => GOOD,
            Outcome::TooOld | Outcome::Unsupported => WARNING,
            _ => BAD,
        };
        let mut line = Line::from(span(&format!("{:width$}  ", side.backend), PLAIN));
        line.push_span(span(&format!("{:13}", side.outcome.name()), style));
        if let Some(cause) = side.cause(document) {
            line.extend(prose(&cause));
        }
        lines.push(line);
    }
    lines
}

fn heading(title: &str) -> Line<'static> {
    span(title, BOLD).into()
}

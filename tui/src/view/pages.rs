//! The texts that are only scrolled through.

use ratatui::text::Line;
use spirv_lens_engine::{Comparison, Document, Outcome, Page, highlight_ir, highlight_spirv};
use unicode_width::UnicodeWidthStr;

use crate::keys::KEYMAP;
use crate::theme::{self, ACCENT, BAD, BOLD, DIM, GOOD, Highlighter, PLAIN, WARNING, prose, span};

const MARKS: [(&str, &str); 8] = [
    ("▶", "goes with the cursor"),
    ("•", "a type, a constant or a variable that it uses"),
    ("+", "inserted by the backend"),
    ("┊", "one of several instructions for a line"),
    ("~", "its line is inferred"),
    ("×", "became no instruction"),
    ("*", "new or changed since the output before"),
    ("● ▲", "an error, a warning"),
];

pub fn help() -> Vec<Line<'static>> {
    let keys = KEYMAP.iter().map(|&(title, bindings)| {
        (title, bindings.iter().map(|&(keys, _, what)| (keys, what)).collect())
    });
    let group = |(title, rows): (&str, Vec<(&str, &str)>)| {
        let rows = rows.into_iter().map(|(keys, what)| {
            Line::from(vec![span(&format!("  {keys:14}"), ACCENT.patch(BOLD)), span(what, PLAIN)])
        });
        [span(title, BOLD).into()]
            .into_iter()
            .chain(rows)
            .chain([Line::default()])
            .collect::<Vec<Line>>()
    };
    [("Marks", MARKS.to_vec())].into_iter().chain(keys).flat_map(group).collect()
}

pub fn rule(page: &Page) -> Vec<Line<'static>> {
    let part = |(index, part): (usize, &str)| -> Vec<Line> {
        if index % 2 == 1 {
            let highlighter: Highlighter =
                if part.starts_with("llvm") { highlight_ir } else { highlight_spirv };
            return part
                .lines()
                .skip(1)
                .map(|line| theme::code(line, highlighter, |_, _| false).into())
                .chain([Line::default()])
                .collect();
        }
        let paragraph = |text: &str| {
            text.strip_prefix("## ")
                .map_or_else(|| prose(&text.replace('\n', " ")), |title| span(title, BOLD).into())
        };
        part.split("\n\n")
            .map(str::trim)
            .filter(|text| !text.is_empty() && !text.starts_with("# "))
            .flat_map(|text| [paragraph(text), Line::default()])
            .collect()
    };
    page.text.split("```").enumerate().flat_map(part).collect()
}

pub fn comparison(comparison: &Comparison, document: &Document) -> Vec<Line<'static>> {
    let width = comparison.sides.iter().map(|side| side.backend.width()).max().unwrap_or(0);
    let mut lines: Vec<Line> = Vec::new();
    for side in &comparison.sides {
        let style = match side.outcome {
            Outcome::Valid | Outcome::Compiles => GOOD,
            Outcome::TooOld | Outcome::Unsupported => WARNING,
            _ => BAD,
        };
        let verdict = [
            span(&format!("{:width$}  ", side.backend), PLAIN),
            span(&format!("{:13}", side.outcome.name()), style),
        ];
        lines.push(
            verdict.into_iter().chain(prose(&side.cause(document).unwrap_or_default())).collect(),
        );
    }
    for (heading, rows) in comparison.groups(document) {
        lines.extend([Line::default(), span(&heading, BOLD).into()]);
        for (label, text) in rows {
            lines.extend((!label.is_empty()).then(|| span(&format!("  {label}"), DIM).into()));
            lines.push(theme::code(&format!("    {text}"), highlight_spirv, |_, _| false).into());
        }
    }
    lines
}

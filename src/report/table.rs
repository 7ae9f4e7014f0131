//! The types of a file's values, as a table for each function.

use std::io::{self, Write};

use spirv_lens_base::{Source, Span};
use spirv_lens_engine::{Document, Language, ValueType};

use super::style::{self, DIM, HEADING, TYPE, padded, printable};

/// One long name should not push every other row apart.
const WIDEST_COLUMN: usize = 40;

pub fn print(document: &Document, types: &[ValueType]) -> io::Result<()> {
    let (mut out, is_ir) = (super::stdout(), document.language() == Language::Ir);
    if types.is_empty() {
        writeln!(out, "The file has no {}.", if is_ir { "pointers" } else { "values" })?;
    }
    let line = |span: Span| document.text().line(span.start);
    // IR's pointers all have the type `ptr`, so there it is the pointee that tells something.
    let (sigil, joint) = if is_ir { ('@', '→') } else { ('%', ':') };
    for group in types.chunk_by(|a, b| a.function == b.function) {
        let title = group[0]
            .function
            .as_ref()
            .map_or("globals".to_owned(), |function| format!("{sigil}{function}"));
        writeln!(out, "{HEADING}{}{HEADING:#}", printable(&title))?;
        let cells = |each| cells(each, is_ir);
        let width = |column: usize| {
            group
                .iter()
                .map(|each| style::width(cells(each)[column]))
                .filter(|&width| width <= WIDEST_COLUMN)
                .max()
                .unwrap_or(0)
        };
        let widths = [0, 1, 2].map(width);
        for each in group {
            let [value, ty, class] =
                [0, 1, 2].map(|column| padded(cells(each)[column], widths[column]));
            let row = format!(
                "{DIM}{:>6}{DIM:#}  {value} {DIM}{joint}{DIM:#} {TYPE}{ty}{TYPE:#}  {class}",
                line(each.span)
            );
            writeln!(out, "{row}  {DIM}{}{DIM:#}", printable(&remarks(each, is_ir)))?;
            for (span, wanted) in &each.casts {
                writeln!(
                    out,
                    "{:8}line {} wants `{}`, which costs an OpBitcast",
                    "",
                    line(*span),
                    printable(wanted)
                )?;
            }
        }
        writeln!(out)?;
    }
    let own = types.iter().filter(|each| is_ir && each.source == Source::BuiltIn).count();
    if own > 0 {
        let which = if own == types.len() { "these".to_owned() } else { format!("{own} of these") };
        writeln!(out, "{DIM}llc has not confirmed {which}.{DIM:#}\n")?;
    }
    out.flush()
}

fn cells(value: &ValueType, is_ir: bool) -> [&str; 3] {
    match &value.pointee {
        Some(pointee) if is_ir => [&value.value, pointee, value.storage_class.unwrap_or(&value.ty)],
        _ => [&value.value, &value.ty, ""],
    }
}

fn remarks(value: &ValueType, is_ir: bool) -> String {
    let remarks = [
        value.constant.as_ref().map(|constant| format!("= {constant}")),
        value
            .evidence
            .as_ref()
            .map(|evidence| format!("{}{evidence}", if is_ir { "because " } else { "" })),
        value.selects.clone(),
        value.builtin.as_ref().map(|symbol| format!("calls {symbol}")),
    ];
    remarks
        .into_iter()
        .flatten()
        .chain(value.decorations.iter().cloned())
        .collect::<Vec<_>>()
        .join("; ")
}

//! The types of a file's values, as a table for each function.

use std::io::{self, Write};

use spirv_lens_base::{Source, printable};
use spirv_lens_engine::{Document, Language, ValueType, readable_name};

use super::style::{self, DIM, HEADING, TYPE, padded};

/// One long name should not push every other row apart.
const WIDEST_COLUMN: usize = 40;

pub fn print(document: &Document, types: &[ValueType]) -> io::Result<()> {
    let mut out = super::stdout();
    let is_ir = document.language() == Language::Ir;
    if types.is_empty() {
        writeln!(out, "The file has no {}.", if is_ir { "pointers" } else { "values" })?;
    }
    for values in types.chunk_by(|a, b| a.function == b.function) {
        print_function(&mut out, document, values)?;
    }
    let unconfirmed = types.iter().filter(|value| value.source == Source::BuiltIn).count();
    if is_ir && unconfirmed > 0 {
        let which = if unconfirmed == types.len() {
            "these".to_owned()
        } else {
            format!("{unconfirmed} of these")
        };
        writeln!(out, "{DIM}llc has not confirmed {which}.{DIM:#}\n")?;
    }
    out.flush()
}

/// `values` are those of one function, or the globals.
fn print_function(
    out: &mut impl Write,
    document: &Document,
    values: &[ValueType],
) -> io::Result<()> {
    let language = document.language();
    let (sigil, joint) = match language {
        Language::Ir => ('@', '→'),
        Language::Assembly => ('%', ':'),
    };
    let title = match &values[0].function {
        Some(function) => readable_name(function).unwrap_or(format!("{sigil}{function}")),
        None => "globals".to_owned(),
    };
    writeln!(out, "{HEADING}{}{HEADING:#}", printable(&title))?;

    let rows: Vec<Row> = values.iter().map(|value| Row::of(value, language)).collect();
    let name_width = column_width(rows.iter().map(|row| row.name));
    let type_width = column_width(rows.iter().map(|row| row.ty));
    let class_width = column_width(rows.iter().map(|row| row.class));
    for (value, row) in values.iter().zip(rows) {
        let line = document.shown_line(value.span.start);
        let name = padded(row.name, name_width);
        let ty = padded(row.ty, type_width);
        let class = padded(row.class, class_width);
        write!(out, "{DIM}{line:>6}{DIM:#}  {name} {DIM}{joint}{DIM:#} {TYPE}{ty}{TYPE:#}")?;
        writeln!(out, "  {class}  {DIM}{}{DIM:#}", printable(&remarks(value, language)))?;
        for (span, wanted) in &value.casts {
            let line = document.shown_line(span.start);
            let wanted = printable(wanted);
            writeln!(out, "        line {line} wants `{wanted}`, which costs an OpBitcast")?;
        }
    }
    writeln!(out)
}

/// The aligned columns of one value.
struct Row<'a> {
    name: &'a str,
    ty: &'a str,
    class: &'a str,
}

impl<'a> Row<'a> {
    fn of(value: &'a ValueType, language: Language) -> Self {
        let name = &value.value;
        match &value.pointee {
            // IR's pointers all have the type `ptr`, so there the pointee is what tells something.
            Some(pointee) if language == Language::Ir => {
                Self { name, ty: pointee, class: value.storage_class.unwrap_or(&value.ty) }
            }
            _ => Self { name, ty: &value.ty, class: "" },
        }
    }
}

fn column_width<'a>(cells: impl Iterator<Item = &'a str>) -> usize {
    cells.map(style::width).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
}

fn remarks(value: &ValueType, language: Language) -> String {
    let mut remarks = Vec::new();
    if let Some(constant) = &value.constant {
        remarks.push(format!("= {constant}"));
    }
    if let Some(evidence) = &value.evidence {
        remarks.push(match language {
            Language::Ir => format!("because {evidence}"),
            Language::Assembly => evidence.clone(),
        });
    }
    remarks.extend(value.selects.clone());
    if let Some(symbol) = &value.builtin {
        remarks.push(format!("calls {symbol}"));
    }
    remarks.extend_from_slice(&value.decorations);
    remarks.join("; ")
}

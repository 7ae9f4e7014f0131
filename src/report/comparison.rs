//! What several backends make of a file.

use std::io::{self, Write};

use spirv_lens_base::{counted, printable};
use spirv_lens_engine::{Comparison, Document, Outcome, Side, Tool};

use super::style::{self, DIM, ERROR, GOOD, HEADING, WARNING, padded};

fn verdict(side: &Side, width: usize) -> String {
    let colour = match side.outcome {
        Outcome::Valid | Outcome::Compiles => GOOD,
        Outcome::TooOld | Outcome::Unsupported => WARNING,
        _ => ERROR,
    };
    format!("{colour}{:width$}{colour:#}", side.outcome.name())
}

pub fn print(file: &str, document: &Document, comparison: &Comparison) -> io::Result<()> {
    let (mut out, sides) = (super::stdout(), &comparison.sides);
    let width = sides.iter().map(|side| style::width(&side.backend)).max().unwrap_or(0);
    writeln!(out, "{HEADING}{}{HEADING:#}", printable(file))?;
    for side in sides {
        let cause = side.cause(document).map(|cause| format!("  {}", printable(&cause)));
        writeln!(
            out,
            "  {}  {}{}",
            padded(&side.backend, width),
            verdict(side, if cause.is_some() { "miscompiles".len() } else { 0 }),
            cause.unwrap_or_default()
        )?;
    }
    for (heading, rows) in comparison.groups(document) {
        writeln!(out, "\n{HEADING}{}{HEADING:#}", printable(&heading))?;
        for (label, text) in &rows {
            let is_long = style::width(label) > width;
            if is_long {
                writeln!(out, "  {DIM}{}{DIM:#}", printable(label))?;
            }
            writeln!(
                out,
                "  {DIM}{}{DIM:#}  {}",
                padded(if is_long { "" } else { label }, width),
                printable(text)
            )?;
        }
    }
    if !comparison.code_differs() && sides.iter().filter(|side| side.has_output).count() > 1 {
        writeln!(out, "\nThe SPIR-V is the same, apart from ids and order.")?;
    }
    out.flush()
}

/// One line for a file of a folder.
pub fn print_row(file: &str, comparison: &Comparison) -> io::Result<()> {
    let verdicts: Vec<String> = comparison.sides.iter().map(|side| verdict(side, 0)).collect();
    let change = match comparison.lines.len() {
        _ if comparison.verdicts_differ() => verdicts.join(" → "),
        0 => "the capabilities differ".to_owned(),
        lines => format!("the code differs on {}", counted(lines, "line")),
    };
    writeln!(anstream::stdout(), "{}: {change}", printable(file))
}

pub fn print_summary(differing: usize, files: usize, backends: &[Tool]) -> io::Result<()> {
    let names: Vec<String> = backends.iter().map(ToString::to_string).collect();
    writeln!(
        anstream::stdout(),
        "{differing} of {} changed: {}.",
        counted(files, "file"),
        names.join(" → ")
    )
}

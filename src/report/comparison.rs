//! What several backends make of a file.

use std::io::{self, Write};

use spirv_lens_base::{counted, printable};
use spirv_lens_engine::{Comparison, Document, Outcome, Side, Tool};

use super::style::{self, DIM, ERROR, GOOD, HEADING, WARNING, padded};

const SAME: &str = "The SPIR-V is the same, apart from ids, names, the order of declarations, \
                    and unused types and constants.";

pub fn print(file: &str, document: &Document, comparison: &Comparison) -> io::Result<()> {
    let mut out = super::stdout();
    let sides = &comparison.sides;
    let label_width = sides.iter().map(|side| style::width(&side.backend)).max().unwrap_or(0);
    writeln!(out, "{HEADING}{}{HEADING:#}", printable(file))?;
    for side in sides {
        write!(out, "  {}  ", padded(&side.backend, label_width))?;
        match side.cause(document) {
            Some(cause) => {
                let longest_verdict = Outcome::Miscompiles.name().len();
                writeln!(out, "{}  {}", verdict(side, longest_verdict), printable(&cause))?;
            }
            None => writeln!(out, "{}", verdict(side, 0))?,
        }
    }
    for (heading, rows) in comparison.groups(document) {
        writeln!(out, "\n{HEADING}{}{HEADING:#}", printable(&heading))?;
        for (label, text) in &rows {
            print_labelled(&mut out, label, label_width, text)?;
        }
    }
    let outputs = sides.iter().filter(|side| side.has_output).count();
    if outputs > 1 && !comparison.code_differs() {
        writeln!(out, "\n{SAME}")?;
    }
    out.flush()
}

/// A label that is wider than its column gets a line of its own.
fn print_labelled(out: &mut impl Write, label: &str, width: usize, text: &str) -> io::Result<()> {
    let mut beside_text = label;
    if style::width(label) > width {
        writeln!(out, "  {DIM}{}{DIM:#}", printable(label))?;
        beside_text = "";
    }
    writeln!(out, "  {DIM}{}{DIM:#}  {}", padded(beside_text, width), printable(text))
}

/// One line for a file of a folder.
pub fn print_row(file: &str, comparison: &Comparison) -> io::Result<()> {
    let change = if comparison.verdicts_differ() {
        let verdicts: Vec<String> = comparison.sides.iter().map(|side| verdict(side, 0)).collect();
        verdicts.join(" → ")
    } else if comparison.lines.is_empty() {
        "the capabilities differ".to_owned()
    } else {
        format!("the code differs on {}", counted(comparison.lines.len(), "line"))
    };
    writeln!(anstream::stdout(), "{}: {change}", printable(file))
}

pub fn print_summary(differing: usize, files: usize, backends: &[Tool]) -> io::Result<()> {
    let files = counted(files, "file");
    let names = Comparison::names_of(backends).join(" → ");
    writeln!(anstream::stdout(), "{differing} of {files} changed: {}.", printable(&names))
}

/// In colour, and padded to `width`.
fn verdict(side: &Side, width: usize) -> String {
    let colour = match side.outcome {
        Outcome::Valid | Outcome::Compiles => GOOD,
        Outcome::TooOld | Outcome::Unsupported => WARNING,
        Outcome::Miscompiles | Outcome::Invalid | Outcome::Fails => ERROR,
    };
    format!("{colour}{:width$}{colour:#}", side.outcome.name())
}

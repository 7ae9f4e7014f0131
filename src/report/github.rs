//! Diagnostics as the workflow commands that GitHub Actions shows beside the code.

use std::io::{self, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::json::{Elsewhere, Range, Traced};

pub fn print(diagnostics: &[Traced]) -> io::Result<()> {
    let mut out = super::stdout();
    for diagnostic in diagnostics {
        writeln!(out, "{}", command(diagnostic))?;
    }
    out.flush()
}

fn command(Traced { diagnostic, elsewhere, .. }: &Traced) -> String {
    let level = match diagnostic.severity {
        "note" => "notice",
        same => same,
    };
    let file = property(&diagnostic.file);
    let place = place(&diagnostic.range);
    let title = property(diagnostic.code);
    let mut lines = vec![data(&diagnostic.message)];
    for Elsewhere { file, range, message } in elsewhere {
        lines.push(data(&format!("{file}:{}: {message}", range.line)));
    }
    for note in &diagnostic.notes {
        lines.push(data(&format!("note: {note}")));
    }
    format!("::{level} file={file},{place},title={title}::{}", lines.join("%0A"))
}

fn place(range: &Range) -> String {
    let Range { line, column, end_line, end_column } = range;
    if line == end_line {
        format!("line={line},endLine={end_line},col={column},endColumn={end_column}")
    } else {
        // GitHub refuses columns for several lines.
        format!("line={line},endLine={end_line}")
    }
}

/// The runner also takes `##[` anywhere in a line for the start of a command.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

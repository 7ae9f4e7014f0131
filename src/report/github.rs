//! Diagnostics as the workflow commands that GitHub Actions shows beside the code.

use std::io::{self, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::json::Diagnostic;

pub fn print(diagnostics: &[Diagnostic]) -> io::Result<()> {
    let mut out = super::stdout();
    for each in diagnostics {
        let (level, range) =
            (if each.severity == "note" { "notice" } else { each.severity }, &each.range);
        // GitHub refuses columns for several lines.
        let columns = if range.line == range.end_line {
            format!(",col={},endColumn={}", range.column, range.end_column)
        } else {
            String::new()
        };
        let lines: Vec<String> = [each.message.clone()]
            .into_iter()
            .chain(each.notes.iter().map(|note| format!("note: {note}")))
            .map(|line| data(&line))
            .collect();
        writeln!(
            out,
            "::{level} file={},line={},endLine={}{columns},title={}::{}",
            property(&each.file),
            range.line,
            range.end_line,
            property(each.code),
            lines.join("%0A")
        )?;
    }
    out.flush()
}

/// The runner also takes `##[` anywhere in a line for the start of a command.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

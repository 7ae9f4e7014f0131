//! Everything that is printed.

pub mod columns;
pub mod progress;
pub mod snippets;
pub mod style;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use spirv_lens_engine::Engine;

/// Buffered, and without colours where they are not wanted.
pub fn stdout() -> impl Write {
    BufWriter::new(anstream::stdout())
}

pub fn json(value: &impl serde::Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

pub fn error(message: impl Display) {
    to_stderr(style::ERROR, "error", &message.to_string());
}

pub fn fixed(message: impl Display) {
    to_stderr(style::GOOD, "fixed", &message.to_string());
}

/// Says which tool is missing, if one is.
pub fn missing_tools(engine: &Engine) {
    if let Some(shortcoming) = engine.tools().and_then(|tools| tools.shortcoming()) {
        to_stderr(style::WARNING, "warning", &shortcoming);
    }
}

fn to_stderr(style: anstyle::Style, label: &str, message: &str) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", style::printable(message));
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

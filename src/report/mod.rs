//! Everything that is printed.

mod buffers;
pub mod bug;
mod cell;
pub mod columns;
pub mod comparison;
pub mod diagnostics;
pub mod github;
pub mod html;
pub mod passes;
pub mod progress;
pub mod run;
pub mod sarif;
pub mod snippets;
pub mod style;
pub mod table;
pub mod verdicts;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::{Document, Engine, Language, Rejection};

use crate::input;
use crate::status::Status;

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

/// The text of a file: as it is for another program, and made safe for a terminal.
pub fn text(text: &str) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    if io::stdout().is_terminal() {
        for line in text.lines() {
            writeln!(out, "{}", printable(line))?;
        }
    } else {
        out.write_all(text.as_bytes())?;
    }
    out.flush()
}

/// Says why the work on a file has ended, and gives the status for that.
pub fn failure(cause: &anyhow::Error) -> Status {
    let Some(Rejection { document, errors }) = input::rejection(cause) else {
        error(format_args!("{cause:#}"));
        return Status::Incomplete;
    };
    clang_command(document);
    let file = document.path.as_deref().map(input::name).unwrap_or_default();
    // There is nowhere left to report a failure to write this.
    let _ = snippets::write(&mut anstream::stderr(), &file, document, errors);
    Status::ErrorsFound
}

/// For a source file, shows what has made its IR.
pub fn clang_command(document: &Document) {
    if let Some(compilation) = document.compilation() {
        to_stderr(style::HEADING, "compiled with", &compilation.command);
    }
}

pub fn error(message: impl Display) {
    to_stderr(style::ERROR, "error", &message.to_string());
}

pub fn warning(message: impl Display) {
    to_stderr(style::WARNING, "warning", &message.to_string());
}

pub fn fixed(message: impl Display) {
    to_stderr(style::GOOD, "fixed", &message.to_string());
}

pub fn updated(message: impl Display) {
    to_stderr(style::GOOD, "updated", &message.to_string());
}

/// Says which tool is missing, if one is.
pub fn missing_tools(engine: &Engine, language: Language) {
    if let Some(shortcoming) = engine.shortcoming(language) {
        warning(shortcoming);
    }
}

fn to_stderr(style: anstyle::Style, label: &str, message: &str) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", printable(message));
}

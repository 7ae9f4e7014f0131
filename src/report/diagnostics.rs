//! The diagnostics of many files, in one of the formats of `check` and `test`.

use std::io::{self, Write};

use spirv_lens_base::{Diagnostic, Severity};
use spirv_lens_engine::{Document, Origins, Shown, json};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// Prints diagnostics as they come for a person, and all at the end for a program.
pub struct Printer {
    format: Format,
    collected: Vec<json::Traced>,
    pub errors: usize,
    pub warnings: usize,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, collected: Vec::new(), errors: 0, warnings: 0 }
    }

    pub fn add(
        &mut self,
        name: &str,
        document: &Document,
        diagnostics: Vec<Diagnostic>,
    ) -> io::Result<()> {
        self.add_shown(name, document, Origins::show_all(document, diagnostics))
    }

    pub fn add_shown(
        &mut self,
        name: &str,
        document: &Document,
        all: Vec<Shown>,
    ) -> io::Result<()> {
        for Shown { diagnostic, .. } in &all {
            match diagnostic.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
                Severity::Note => {}
            }
        }
        if self.format == Format::Human {
            return super::snippets::write(&mut super::stdout(), name, document, &all);
        }
        for shown in all {
            self.collected.push(json::Traced::new(name, document, shown));
        }
        Ok(())
    }

    /// `summary` is the last line, in the formats that people read.
    pub fn finish(&self, summary: Option<String>) -> io::Result<()> {
        match self.format {
            Format::Human => {}
            Format::Json => return super::json(&self.collected),
            Format::Sarif => return super::json(&super::sarif::log(&self.collected)),
            Format::Github => super::github::print(&self.collected)?,
        }
        match summary {
            Some(summary) => writeln!(anstream::stdout(), "{summary}"),
            None => Ok(()),
        }
    }
}

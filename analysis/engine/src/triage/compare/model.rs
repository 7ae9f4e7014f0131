//! How the verdicts and the outputs of several backends differ.

use spirv_lens_backend::Tool;
use spirv_lens_base::{Diagnostic, Source, abbreviate};

use crate::document::Document;

const LONGEST_LINE: usize = 200;

#[derive(Debug)]
pub struct Comparison {
    pub sides: Vec<Side>,
    /// Each capability or extension that not all outputs declare, with whether each side does.
    pub features: Vec<(String, Vec<bool>)>,
    pub lines: Vec<LineDifference>,
}

#[derive(Debug)]
pub struct Side {
    pub backend: String,
    pub outcome: Outcome,
    pub errors: Vec<Diagnostic>,
    /// Why it could not be asked.
    pub refusal: Option<String>,
    pub has_output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Valid,
    /// It compiles, and there is no spirv-val to ask.
    Compiles,
    /// It is valid, and wrong.
    Miscompiles,
    Invalid,
    Fails,
    TooOld,
    Unsupported,
}

#[derive(Debug)]
pub struct LineDifference {
    /// `None` for what no line causes.
    pub line: Option<u32>,
    /// For each side, its instructions that not all outputs have.
    pub instructions: Vec<Vec<String>>,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Compiles => "compiles",
            Self::Miscompiles => "miscompiles",
            Self::Invalid => "invalid",
            Self::Fails => "fails",
            Self::TooOld => "too old",
            Self::Unsupported => "unsupported",
        }
    }
}

impl Comparison {
    /// What to call each backend: its version, and its path too if another has that version.
    #[doc(hidden)]
    pub fn names_of(backends: &[Tool]) -> Vec<String> {
        let versions: Vec<String> = backends.iter().map(ToString::to_string).collect();
        let mut names = Vec::new();
        for (tool, version) in backends.iter().zip(&versions) {
            if versions.iter().filter(|other| *other == version).count() > 1 {
                names.push(format!("{version} ({})", tool.path.display()));
            } else {
                names.push(version.clone());
            }
        }
        names
    }

    pub fn verdicts_differ(&self) -> bool {
        self.sides.iter().any(|side| side.outcome != self.sides[0].outcome)
    }

    pub fn code_differs(&self) -> bool {
        !self.features.is_empty() || !self.lines.is_empty()
    }

    /// The differences for people to read: headings, each with labelled rows. Backends that agree
    /// share their rows.
    pub fn groups(&self, document: &Document) -> Vec<(String, Vec<(String, String)>)> {
        let mut groups = Vec::new();
        if !self.features.is_empty() {
            let mut rows = Vec::new();
            for (name, declared) in &self.features {
                rows.push((name.clone(), format!("only {}", self.names(|side| declared[side]))));
            }
            groups.push(("capabilities and extensions".to_owned(), rows));
        }
        for difference in &self.lines {
            groups.push((heading(document, difference.line), self.rows(difference)));
        }
        groups
    }

    /// Only the first row of a backend has its name.
    fn rows(&self, difference: &LineDifference) -> Vec<(String, String)> {
        let instructions = &difference.instructions;
        let mut rows = Vec::new();
        let mut shown = Vec::new();
        for (side, texts) in instructions.iter().enumerate() {
            if !self.sides[side].has_output || shown.contains(&texts) {
                continue;
            }
            shown.push(texts);
            let mut label = self.names(|other| instructions[other] == *texts);
            if texts.is_empty() {
                rows.push((label, "(nothing more)".to_owned()));
                continue;
            }
            for text in texts {
                rows.push((std::mem::take(&mut label), text.clone()));
            }
        }
        if shown.len() == 1 {
            let note = "(at different places, or with different ids of the same name)";
            rows.push((String::new(), note.to_owned()));
        }
        rows
    }

    /// Of the backends that have an output.
    fn names(&self, is_meant: impl Fn(usize) -> bool) -> String {
        let mut names = Vec::new();
        for (index, side) in self.sides.iter().enumerate() {
            if side.has_output && is_meant(index) {
                names.push(side.backend.as_str());
            }
        }
        names.join(", ")
    }
}

fn heading(document: &Document, line: Option<u32>) -> String {
    let Some(line) = line else { return "for no line".to_owned() };
    let code = abbreviate(document.text().line_text(line).trim(), LONGEST_LINE);
    format!("line {}: {code}", document.shown_line(document.text().indented_start(line)))
}

impl Side {
    /// Its first error, or why it could not be asked.
    pub fn cause(&self, document: &Document) -> Option<String> {
        let of_a_tool = self.errors.iter().find(|each| each.source != Source::BuiltIn);
        let Some(error) = of_a_tool.or(self.errors.first()) else { return self.refusal.clone() };
        Some(format!("line {}: {}", document.shown_line(error.span.start), error.message))
    }
}

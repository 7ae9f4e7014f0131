//! How the verdicts and the outputs of several backends differ.

use spirv_lens_base::{Diagnostic, Source, abbreviate};

use crate::document::{Document, without_numbers};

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
        let mut keys: Vec<Vec<String>> = Vec::new();
        for texts in &difference.instructions {
            keys.push(texts.iter().map(|text| without_numbers(text)).collect());
        }
        let mut rows = Vec::new();
        let mut shown = Vec::new();
        for (side, texts) in difference.instructions.iter().enumerate() {
            if !self.sides[side].has_output || shown.contains(&&keys[side]) {
                continue;
            }
            shown.push(&keys[side]);
            let mut label = self.names(|other| keys[other] == keys[side]);
            if texts.is_empty() {
                rows.push((label, "(nothing more)".to_owned()));
                continue;
            }
            for text in texts {
                rows.push((std::mem::take(&mut label), text.clone()));
            }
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
    format!("line {line}: {}", abbreviate(document.text().line_text(line).trim(), LONGEST_LINE))
}

impl Side {
    /// Its first error, or why it could not be asked.
    pub fn cause(&self, document: &Document) -> Option<String> {
        let of_a_tool = self.errors.iter().find(|each| each.source != Source::BuiltIn);
        let Some(error) = of_a_tool.or(self.errors.first()) else { return self.refusal.clone() };
        Some(format!("line {}: {}", document.text().line(error.span.start), error.message))
    }
}

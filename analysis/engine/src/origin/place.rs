//! A place in a source file.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use spirv_lens_base::{Position, Span};

use super::file::{Freshness, SourceFile};
use crate::document::Unit;

/// Where an instruction comes from.
#[derive(Clone, Debug)]
pub struct SourceOrigin {
    pub place: SourcePlace,
    /// If that is in an inlined function: its call, then the call of that caller, and so on.
    pub calls: Vec<SourcePlace>,
}

#[derive(Clone, Debug)]
pub struct SourcePlace {
    pub file: Arc<SourceFile>,
    pub line: u32,
    /// From 1, in bytes. It is 0 for the whole line.
    pub(super) column: u32,
    pub function: Option<String>,
}

impl SourceOrigin {
    /// The innermost first.
    pub fn places(&self) -> impl Iterator<Item = &SourcePlace> {
        std::iter::once(&self.place).chain(&self.calls)
    }

    /// One in the file that the user has opened, or else the innermost whose text is at hand.
    pub(super) fn place_to_show(&self) -> Option<&SourcePlace> {
        let in_opened_file = self.places().find(|place| place.file.is_opened);
        in_opened_file.or(self.places().find(|place| place.line_text().is_some()))
    }

    /// Each place, with the words that say what it is to the instruction.
    pub fn labelled(&self) -> Vec<(&SourcePlace, String)> {
        let mut labelled = vec![(&self.place, "it comes from here".to_owned())];
        for (callee, call) in self.places().zip(&self.calls) {
            labelled.push(match &callee.function {
                Some(name) => (call, format!("`{name}` is inlined here")),
                None => (call, "that is inlined here".to_owned()),
            });
        }
        labelled
    }

    /// A sentence for each file that is missing or may have changed.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        for caveat in self.places().filter_map(SourcePlace::caveat) {
            if !caveats.contains(&caveat) {
                caveats.push(caveat);
            }
        }
        caveats
    }
}

impl SourcePlace {
    /// That of its file, which has changed too if it no longer has the line.
    pub fn freshness(&self) -> Freshness {
        match self.file.text() {
            Some(text) if self.line > text.line_count() => Freshness::Changed,
            _ => self.file.freshness,
        }
    }

    pub fn caveat(&self) -> Option<String> {
        Some(format!("the source file {} {}", self.file.name(), self.freshness().caveat()?))
    }

    pub fn line_text(&self) -> Option<Cow<'_, str>> {
        let text = self.file.text().filter(|text| self.line <= text.line_count())?;
        Some(text.line_text(self.line))
    }

    /// The token there, in the file's text.
    pub fn span(&self) -> Option<Span> {
        let text = self.file.text().filter(|text| self.line <= text.line_count())?;
        Some(text.token_at(self.line, self.column))
    }

    /// The column counts characters, as far as the text is there to tell.
    pub fn position(&self) -> Position {
        match (self.file.text(), self.span()) {
            (Some(text), Some(span)) => text.position(span.start, Unit::Character),
            _ => Position { line: self.line, column: self.column.max(1) },
        }
    }
}

/// As in `blur.cl:12:7`.
impl fmt::Display for SourcePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.position();
        write!(f, "{}:{line}:{column}", self.file.name())
    }
}

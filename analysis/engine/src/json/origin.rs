use serde::Serialize;
use spirv_lens_base as base;

use super::diagnostic::{Diagnostic, Range};
use crate::document::Document;
use crate::origin::{Origins, Shown, SourceOrigin, SourcePlace};

/// A diagnostic with its origin. [`Diagnostic`] is released with public fields, and so cannot get
/// another.
#[derive(Debug, Serialize)]
pub struct Traced {
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    origin: Option<Origin>,
    /// The origin again, for the formats that have related places.
    #[serde(skip)]
    pub elsewhere: Vec<Elsewhere>,
}

#[derive(Debug)]
pub struct Elsewhere {
    pub file: String,
    pub range: Range,
    pub message: String,
}

#[derive(Debug, Serialize)]
struct Origin {
    #[serde(flatten)]
    place: Place,
    inlined_at: Vec<Place>,
}

#[derive(Debug, Serialize)]
pub(super) struct Place {
    file: String,
    line: u32,
    column: u32,
    function: Option<String>,
    state: &'static str,
}

impl Traced {
    pub fn new(file: &str, document: &Document, shown: Shown) -> Self {
        Self {
            origin: shown.origin.as_ref().map(Origin::new),
            elsewhere: shown.elsewhere().into_iter().map(Elsewhere::new).collect(),
            diagnostic: Diagnostic::on(file, document.shown_text(), shown.diagnostic),
        }
    }

    pub(super) fn all(file: &str, document: &Document, all: Vec<base::Diagnostic>) -> Vec<Self> {
        let shown = Origins::show_all(document, all);
        shown.into_iter().map(|each| Self::new(file, document, each)).collect()
    }
}

impl Elsewhere {
    fn new((place, message): (&SourcePlace, String)) -> Self {
        let base::Position { line, column } = place.position();
        let range = match (place.file.text(), place.span()) {
            (Some(text), Some(span)) => Range::new(text, span),
            _ => Range { line, column, end_line: line, end_column: column },
        };
        Self { file: place.file.name(), range, message }
    }
}

impl Origin {
    fn new(origin: &SourceOrigin) -> Self {
        let inlined_at = origin.calls.iter().map(Place::new).collect();
        Self { place: Place::new(&origin.place), inlined_at }
    }
}

impl Place {
    fn new(place: &SourcePlace) -> Self {
        let base::Position { line, column } = place.position();
        let (function, state) = (place.function.clone(), place.freshness().name());
        Self { file: place.file.name(), line, column, function, state }
    }

    /// For an editor, which does not know our working folder.
    pub fn absolute(place: &SourcePlace) -> Self {
        Self { file: place.file.absolute_path().display().to_string(), ..Self::new(place) }
    }
}

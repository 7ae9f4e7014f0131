//! Puts what is known of a module on the file that the user has opened, which may be its source.

use std::borrow::Cow;

use spirv_lens_base::{Diagnostic, Related, Span, abbreviate};

use super::{Origins, SourceOrigin, SourcePlace};
use crate::document::{Document, Text};

const LONGEST_QUOTE: usize = 160;

/// A diagnostic whose spans are in [`Document::shown_text`].
#[derive(Clone, Debug)]
pub struct Shown {
    pub diagnostic: Diagnostic,
    pub origin: Option<SourceOrigin>,
}

impl From<Diagnostic> for Shown {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, origin: None }
    }
}

impl Shown {
    /// The places of the origin that the diagnostic is not on already, each with its label.
    pub fn elsewhere(&self) -> Vec<(&SourcePlace, String)> {
        let Some(origin) = &self.origin else { return Vec::new() };
        let mut places = origin.labelled();
        places.retain(|(place, _)| {
            !place.file.is_opened || place.span() != Some(self.diagnostic.span)
        });
        places
    }
}

impl Origins<'_> {
    pub fn show_all(document: &Document, diagnostics: Vec<Diagnostic>) -> Vec<Shown> {
        let mut origins = Origins::new(document);
        let mut shown: Vec<Shown> = diagnostics.into_iter().map(|it| origins.show(it)).collect();
        if document.compilation().is_some() {
            shown.sort_by_key(|each| each.diagnostic.span.start);
        }
        shown
    }

    pub fn show(&mut self, mut diagnostic: Diagnostic) -> Shown {
        let origin = self.at(diagnostic.span.start);
        if self.document.compilation().is_some() {
            self.move_to_source(&mut diagnostic);
        }
        diagnostic.notes.extend(origin.iter().flat_map(SourceOrigin::caveats));
        Shown { diagnostic, origin }
    }

    /// The line of the opened file that `offset` stands for, and whether that is certain.
    pub fn shown_line(&mut self, offset: u32) -> Option<(u32, bool)> {
        if self.document.compilation().is_none() {
            return Some((self.document.text().line(offset), true));
        }
        let nearest = self.nearest(offset)?;
        Some((nearest.place.line, nearest.is_exact))
    }

    /// The same for a line of the document.
    pub fn shown_for_line(&mut self, line: u32) -> Option<(u32, bool)> {
        self.shown_line(self.document.text().indented_start(line))
    }

    /// The span of the opened file that one of the document stands for.
    pub(crate) fn shown_span(&mut self, span: Span) -> Option<Span> {
        if self.document.compilation().is_none() {
            return Some(span);
        }
        self.nearest(span.start)?.place.span()
    }

    fn move_to_source(&mut self, diagnostic: &mut Diagnostic) {
        let nearest = self.nearest(diagnostic.span.start);
        if !diagnostic.span.is_empty() {
            let code = self.document.code_on_line_of(diagnostic.span.start);
            diagnostic.notes.insert(0, format!("in the IR: `{code}`"));
        }
        if nearest.as_ref().map_or(!diagnostic.span.is_empty(), |nearest| !nearest.is_exact) {
            let note = "the place is a guess: clang gives this code no line of the file";
            diagnostic.notes.push(note.to_owned());
        }
        diagnostic.span = nearest.and_then(|nearest| nearest.place.span()).unwrap_or_default();

        for Related { span, message } in std::mem::take(&mut diagnostic.related) {
            let Some(span) = self.shown_span(span) else { continue };
            if span != diagnostic.span && diagnostic.related.iter().all(|each| each.span != span) {
                diagnostic.related.push(Related { span, message });
            }
        }
    }
}

impl Document {
    /// The text of the file that the user has opened: the source, if this is compiled from one.
    #[doc(hidden)]
    pub fn shown_text(&self) -> &Text {
        match self.compilation() {
            Some(compilation) => &compilation.text,
            None => self.text(),
        }
    }

    /// The line of that text which `offset` stands for. It is 1 for what belongs to no line.
    #[doc(hidden)]
    pub fn shown_line(&self, offset: u32) -> u32 {
        Origins::new(self).shown_line(offset).map_or(1, |(line, _)| line)
    }

    /// Where the first code for a line of that text starts. `None` if the line has become none.
    #[doc(hidden)]
    pub fn offset_of_shown_line(&self, wanted: u32) -> Option<u32> {
        let text = self.text();
        if self.compilation().is_none() {
            return Some(text.indented_start(wanted));
        }
        let mut origins = Origins::new(self);
        let is_for_it = |line: &u32| {
            origins.beside(*line).is_some_and(|place| place.file.is_opened && place.line == wanted)
        };
        Some(text.indented_start((1..=text.line_count()).find(is_for_it)?))
    }

    /// A line as the panes show it. In IR that we have had made, an instruction's metadata is noise.
    #[doc(hidden)]
    pub fn pane_text(&self, line: u32) -> Cow<'_, str> {
        let text = self.text().line_text(line);
        let is_our_instruction = self.compilation().is_some() && text.starts_with(' ');
        match text.split_once(", !") {
            Some((code, _)) if is_our_instruction => code.to_owned().into(),
            _ => text,
        }
    }

    /// Without its metadata.
    pub(crate) fn code_on_line_of(&self, offset: u32) -> String {
        let line = self.text().line_text(self.text().line(offset));
        let code = line.split_once(" !").map_or(&*line, |(code, _)| code);
        abbreviate(code.trim().trim_end_matches(','), LONGEST_QUOTE)
    }
}

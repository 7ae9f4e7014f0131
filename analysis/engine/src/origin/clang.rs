//! clang's own errors, on the file that the user has opened.

use std::sync::Arc;

use spirv_lens_backend::frontend::{ClangError, Location};
use spirv_lens_base::{Diagnostic, Source};
use spirv_lens_llvm::view::DebugFile;

use super::{Origins, Shown, SourceFile, SourceOrigin, SourcePlace};

const CODE: &str = "syntax/clang";

impl Origins<'_> {
    /// An error in a header is shown on the line that includes that, with its place as the origin.
    pub(crate) fn show_clang_error(&mut self, error: ClangError) -> Shown {
        let text = self.document.shown_text();
        let span = match &error.location {
            Location { file: None, line, column } => text.token_at(*line, *column),
            _ => text.token_at(error.included_at.unwrap_or(1), 0),
        };
        let mut diagnostic = Diagnostic::error(CODE, span, error.message).found_by(Source::Clang);
        for (location, note) in error.notes {
            diagnostic = match location {
                Some(Location { file: None, line, column }) => {
                    diagnostic.related(text.token_at(line, column), note)
                }
                Some(Location { file: Some(file), line, .. }) => {
                    diagnostic.note(format!("{}:{line}: {note}", file.display()))
                }
                None => diagnostic.note(note),
            };
        }
        let origin = self.place(error.location).map(|place| SourceOrigin { place, calls: vec![] });
        Shown { diagnostic, origin }
    }

    fn place(&mut self, Location { file, line, column }: Location) -> Option<SourcePlace> {
        let file = match file {
            Some(path) => {
                self.file(DebugFile { filename: path.to_str()?.into(), ..DebugFile::default() })
            }
            None => Arc::new(SourceFile::opened(self.document)?),
        };
        Some(SourcePlace { file, line, column, function: None })
    }
}

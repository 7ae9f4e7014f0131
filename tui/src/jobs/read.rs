//! Reads a file, and has a source file compiled to IR.

use std::path::Path;

use spirv_lens_base::Cancel;
use spirv_lens_engine::{Document, Engine, SourceError, SourceLanguage, read_source};

use super::message::News;

/// An error is the news of why there is no document.
pub fn read(engine: &Engine, path: &Path, cancel: &Cancel) -> Result<Document, Box<News>> {
    let unreadable = |error| News::Failed(format!("cannot read {}: {error}", path.display()));
    let Some(language) = SourceLanguage::of_path(path) else {
        return Ok(engine.open(path).map_err(unreadable)?);
    };
    let text = read_source(path).map_err(unreadable)?;
    engine.compile_source(path, language, &text, cancel).map_err(|error| {
        let cause = match &error {
            SourceError::Rejected(rejection) => {
                let first = &rejection.errors[0].diagnostic;
                let line = rejection.document.shown_text().line(first.span.start);
                format!("line {line}: {}", first.message)
            }
            other => other.to_string(),
        };
        Box::new(News::Rejected { path: path.to_owned(), cause })
    })
}

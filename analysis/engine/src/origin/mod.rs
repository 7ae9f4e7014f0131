//! The place in the source program that a line of IR or SPIR-V comes from.
//!
//! Debug info names that place. Where we have compiled a source file ourselves, everything is shown
//! on that file, so a place that has no debug info gets the nearest that has.

mod clang;
mod debug_info;
mod file;
mod lines;
mod nearest;
mod place;
mod shown;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_backend::frontend::SourceLanguage;
use spirv_lens_llvm::view::{DebugFile, SourceLocation};

use self::debug_info::LastAnswer;
pub use self::file::{Freshness, SourceFile};
pub use self::lines::{LineOrigins, SourceLine};
pub use self::place::{SourceOrigin, SourcePlace};
pub use self::shown::Shown;
use crate::document::Document;

/// Finds origins in one document. It reads each source file once, so it should not outlive the
/// question that it is made for.
pub struct Origins<'a> {
    document: &'a Document,
    files: FxHashMap<DebugFile, Arc<SourceFile>>,
    last: LastAnswer,
}

impl<'a> Origins<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, files: FxHashMap::default(), last: LastAnswer::default() }
    }

    /// What debug info says of the instruction, the function or the variable at `offset`.
    pub fn at(&mut self, offset: u32) -> Option<SourceOrigin> {
        let locations = debug_info::locations_at(self.document, offset, &mut self.last);
        self.origin(locations)
    }

    /// The place to show beside a line of the document.
    pub fn beside(&mut self, line: u32) -> Option<SourcePlace> {
        self.at(self.document.text().indented_start(line))?.place_to_show().cloned()
    }

    fn origin(&mut self, mut locations: Vec<SourceLocation>) -> Option<SourceOrigin> {
        drop_kernel_stub(&mut locations);
        let mut places = Vec::new();
        for SourceLocation { file, line, column, function } in locations {
            if line > 0 && !file.filename.is_empty() {
                let function = function.map(String::from);
                places.push(SourcePlace { file: self.file(file), line, column, function });
            }
        }
        if places.is_empty() {
            return None;
        }
        Some(SourceOrigin { place: places.remove(0), calls: places })
    }

    fn file(&mut self, named: DebugFile) -> Arc<SourceFile> {
        let find = |named: &DebugFile| Arc::new(SourceFile::find(named, self.document));
        self.files.entry(named).or_insert_with_key(find).clone()
    }
}

/// clang moves the body of an OpenCL kernel into a function of the same name, and the kernel only
/// calls that. This is no call that the user has written.
fn drop_kernel_stub(locations: &mut Vec<SourceLocation>) {
    if let [.., body, kernel] = &locations[..]
        && body.function == kernel.function
        && SourceLanguage::of_path(kernel.file.filename.as_str().as_ref())
            .is_some_and(|language| language != SourceLanguage::Hlsl)
    {
        locations.pop();
    }
}

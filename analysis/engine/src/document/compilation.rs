//! What is kept of a source file beside the IR that clang has made of it.

use std::path::PathBuf;

use spirv_lens_backend::frontend::SourceLanguage;
use spirv_lens_base::Diagnostic;

use super::text::Text;

#[derive(Clone, Debug)]
pub struct Compilation {
    pub language: SourceLanguage,
    pub text: Text,
    /// The shell command that writes the IR to standard output.
    pub command: String,
    /// The other files that clang has read.
    pub headers: Vec<PathBuf>,
    /// About what was not compiled. Their spans are in the IR.
    pub(crate) remarks: Vec<Diagnostic>,
}

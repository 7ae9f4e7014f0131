use std::path::PathBuf;

use crate::Span;

/// A remedy is a note that starts so. A field of its own would break code that builds a diagnostic.
const REMEDY: &str = "tried, and it helps: ";

/// What the user is told of one fault, on the text that causes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    pub severity: Severity,
    /// `family/name`.
    pub code: &'static str,
    pub message: String,
    pub source: Source,
    /// The tools accept the module, yet the output is wrong or undefined.
    pub silent: bool,
    pub notes: Vec<String>,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Fails, or is wrong at run time.
    Error,
    /// Works here, but not everywhere.
    Warning,
    Note,
}

/// Who found a fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    BuiltIn,
    Llc,
    SpirvAs,
    SpirvVal,
    Clang,
    Translator,
    SpirvLink,
}

/// Another place that has a part in the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub span: Span,
    pub message: String,
}

/// A change that removes the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// A change to `spirv-lens.toml`, which is not the file that the diagnostic is in.
    pub configuration: Option<Rewrite>,
    /// The program computes what it was meant to, so `--fix` may apply it unasked.
    pub keeps_meaning: bool,
}

/// A whole file, before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

/// Replaces the text of `span`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
    ) -> Self {
        Self {
            span,
            severity,
            code,
            message: message.into(),
            source: Source::BuiltIn,
            silent: false,
            notes: Vec::new(),
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, span, message)
    }

    /// Every span in it, those of its fixes too.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let related = self.related.iter_mut().map(|related| &mut related.span);
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        std::iter::once(&mut self.span).chain(related).chain(edits)
    }

    pub fn found_by(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Notes a change that was tried and has removed the fault.
    pub fn add_remedy(&mut self, remedy: &str) {
        self.notes.push(format!("{REMEDY}{remedy}"));
    }

    /// The remedy that one of the notes states, if it is such a note.
    pub fn remedy_in(note: &str) -> Option<&str> {
        note.strip_prefix(REMEDY)
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { span, message: message.into() });
        self
    }
}

impl Fix {
    pub fn new(title: impl Into<String>, edits: Vec<Edit>, keeps_meaning: bool) -> Self {
        Self { title: title.into(), edits, configuration: None, keeps_meaning }
    }
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::BuiltIn => "spirv-lens",
            Self::Llc => "llc",
            Self::SpirvAs => "spirv-as",
            Self::SpirvVal => "spirv-val",
            Self::Clang => "clang",
            Self::Translator => "llvm-spirv",
            Self::SpirvLink => "spirv-link",
        }
    }

    /// Whether it turns IR into SPIR-V.
    pub fn is_compiler(self) -> bool {
        matches!(self, Self::Llc | Self::Clang | Self::Translator)
    }
}

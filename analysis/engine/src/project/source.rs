//! Turns a source file into the document of its IR.

use std::path::Path;

use spirv_lens_backend::ToolError;
use spirv_lens_backend::frontend::{
    Choices, ClangError, Compiled, EntryPoint, Frontend, FrontendError, Source, SourceLanguage,
};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Span, TargetChoice};
use spirv_lens_llvm::{Module, Name};

use super::config::Config;
use super::engine::Engine;
use crate::document::{Compilation, Document, Syntax, Text};
use crate::error::Error;
use crate::origin::{Origins, Shown};

const ENTRY_POINT_CODE: &str = "backend/entry-point";

/// Why a source file gives no IR.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error(transparent)]
    Engine(#[from] Error),
    #[error("a source file needs clang, and the backend is turned off")]
    BackendOff,
    #[error(
        "a source file needs clang: {0}. Install clang 20 or later (`apt install clang-22`, `brew \
         install llvm` or conda-forge's `clang`), or name one that has the SPIR-V target with \
         --clang or SPIRV_LENS_CLANG"
    )]
    NoClang(String),
    #[error(transparent)]
    Frontend(FrontendError),
    #[error("clang finds an error: {}", .0.errors[0].diagnostic.message)]
    Rejected(Box<Rejection>),
}

/// A source in which clang finds errors.
#[derive(Debug)]
pub struct Rejection {
    /// It has the source, and no IR.
    pub document: Document,
    /// There is at least one.
    pub errors: Vec<Shown>,
}

impl SourceError {
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Engine(error) if error.is_cancelled())
    }

    /// Whether the file is a part of a shader, and none itself.
    pub fn lacks_entry_point(&self) -> bool {
        matches!(self, Self::Frontend(FrontendError::NoEntryPoint { .. }))
    }

    pub fn lacks_clang(&self) -> bool {
        matches!(self, Self::NoClang(_))
    }
}

impl Engine {
    /// Compiles `text`, which is that of the file at `path`.
    #[doc(hidden)]
    pub fn compile_source(
        &self,
        path: &Path,
        language: SourceLanguage,
        text: &str,
        cancel: &Cancel,
    ) -> Result<Document, SourceError> {
        let clang = match self.clang() {
            Ok(clang) => clang.clone(),
            Err(Error::BackendOff) => return Err(SourceError::BackendOff),
            Err(Error::Tool(
                ToolError::Missing { cause, .. } | ToolError::Unusable { cause, .. },
            )) => {
                return Err(SourceError::NoClang(cause));
            }
            Err(error) => return Err(error.into()),
        };
        let choices = self.choices(language, &Config::nearest(Some(path))?);
        let frontend = Frontend { clang, runner: self.runner(cancel) };
        let document = |ir: &str, command, headers| {
            let text = Text::new(text);
            let compilation = Compilation { language, text, command, headers, remarks: Vec::new() };
            Document::compiled(path, ir, compilation)
        };
        match frontend.compile(Source { path, text, language }, &choices) {
            Ok(Compiled { ir, command, headers, entry_points }) => {
                let document = document(&ir, command, headers);
                let remarks = Vec::from_iter(remark(&document, &entry_points, &choices));
                Ok(document.with_remarks(remarks))
            }
            Err(FrontendError::Rejected { errors, command }) => {
                let headers = errors.iter().filter_map(|it| it.location.file.clone()).collect();
                Err(rejection(document("", command, headers), errors))
            }
            Err(FrontendError::Backend(error)) => Err(Error::Backend(error).into()),
            Err(error) => Err(SourceError::Frontend(error)),
        }
    }

    fn choices(&self, language: SourceLanguage, config: &Config) -> Choices {
        // A project may have both kernels and shaders, and names the target of one kind.
        let is_shader = language == SourceLanguage::Hlsl;
        let TargetChoice { triple, environment, opt_level, .. } = config.target();
        let configured = TargetChoice {
            triple: triple.filter(|triple| triple.is_logical() == is_shader),
            environment: environment.filter(|environment| environment.is_vulkan() == is_shader),
            opt_level,
            ..TargetChoice::default()
        };
        Choices {
            target: self.options().target.clone().or(configured),
            entry: self.extras().entry.clone(),
            project: config.clang().clone(),
            project_folder: config.folder().to_owned(),
            arguments: self.extras().clang_arguments.clone(),
        }
    }
}

fn rejection(document: Document, errors: Vec<ClangError>) -> SourceError {
    let mut origins = Origins::new(&document);
    let errors = errors.into_iter().map(|error| origins.show_clang_error(error)).collect();
    SourceError::Rejected(Box::new(Rejection { document, errors }))
}

/// Says that no entry point is checked, or not each.
fn remark(document: &Document, shaders: &[EntryPoint], choices: &Choices) -> Option<Diagnostic> {
    let Syntax::Ir(module) = &document.syntax else { return None };
    match shaders {
        [] => without_kernel(module),
        [compiled, others @ ..] if !others.is_empty() && choices.entry.is_none() => {
            let id = module.find_global(&Name::text(&compiled.name))?;
            let names: Vec<&str> = others.iter().map(|entry| entry.name.as_str()).collect();
            let message = format!(
                "only the entry point `{}` is compiled, and not `{}`",
                compiled.name,
                names.join("`, `")
            );
            let span = Span::at(module.absolute(id, module[id].head()).start);
            let note = Diagnostic::new(Severity::Note, ENTRY_POINT_CODE, span, message);
            Some(note.note(format!("choose another with --entry, as in --entry {}", names[0])))
        }
        _ => None,
    }
}

fn without_kernel(module: &Module) -> Option<Diagnostic> {
    if module.definitions().any(|(_, function)| module.is_entry_point(function)) {
        return None;
    }
    let message = "the file has no entry point, so a device can only link it into another program";
    let warning = Diagnostic::new(Severity::Warning, ENTRY_POINT_CODE, Span::default(), message);
    Some(warning.note("put `kernel` before a function that the host is to start"))
}

//! Has clang compile OpenCL C and HLSL to IR with line tables.

mod entry;
mod error;
mod flags;
mod hlsl_types;
mod language;
mod messages;
mod overlay;
mod tokens;

use std::path::{Path, PathBuf};

pub use self::entry::EntryPoint;
pub use self::error::FrontendError;
pub use self::flags::{Choices, ProjectFlags};
pub use self::language::SourceLanguage;
pub use self::messages::{ClangError, Location};
use self::overlay::Overlay;
pub use self::tokens::{Token, TokenKind, first_mention, tokens};
use crate::process::{self, Finished};
use crate::runner::Runner;
use crate::tools::{Program, Tool, ToolError};

/// clang, with the limits that it runs under.
pub struct Frontend {
    pub clang: Tool,
    pub runner: Runner,
}

/// A file to compile. `text` stands in for what is on the disk.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub language: SourceLanguage,
}

pub struct Compiled {
    pub ir: String,
    /// For a shell.
    pub command: String,
    pub headers: Vec<PathBuf>,
    /// Those of a shader. The first is the one that is compiled.
    pub entry_points: Vec<EntryPoint>,
}

/// The clang that is `chosen` or that the environment names, else that of the backend's own
/// release, since llc cannot read the IR of a newer one.
pub fn find_clang(chosen: Option<&Path>, backend: Option<&Tool>) -> Result<Tool, ToolError> {
    let is_named = chosen.is_some()
        || std::env::var_os(Program::Clang.variable()).is_some_and(|name| !name.is_empty());
    if !is_named && let Some(backend) = backend {
        if backend.program == Program::Clang {
            return Ok(backend.clone());
        }
        if let Some(own) = backend.companion("clang")
            && let Ok(clang) = Program::Clang.find(Some(&own.path))
        {
            return Ok(clang);
        }
        let newest_first = Program::Clang.search(true).capable;
        let is_readable = |clang: &&Tool| clang.version.major() <= backend.version.major();
        if let Some(clang) = newest_first.iter().find(is_readable).or(newest_first.last()) {
            return Ok(clang.clone());
        }
    }
    Program::Clang.find(chosen)
}

impl Frontend {
    pub fn compile(&self, source: Source, choices: &Choices) -> Result<Compiled, FrontendError> {
        let job = Job {
            frontend: self,
            source,
            file: flags::file_argument(source.path)?,
            overlay: Overlay::unless_saved(source).map_err(FrontendError::Scratch)?,
        };
        match source.language {
            SourceLanguage::Hlsl => job.shader(choices),
            _ => job.kernels(choices),
        }
    }

    /// Whether it has the header with HLSL's types and functions. Many packages leave that out.
    fn has_hlsl_header(&self) -> Result<bool, FrontendError> {
        let answer = self.runner.run(&self.clang, &["-print-resource-dir"], b"")?;
        let folder = String::from_utf8_lossy(&answer.stdout);
        Ok(Path::new(folder.trim()).join("include/hlsl.h").is_file())
    }
}

/// One source on its way through clang.
struct Job<'a> {
    frontend: &'a Frontend,
    source: Source<'a>,
    file: String,
    overlay: Option<Overlay>,
}

impl Job<'_> {
    /// A file does not say which version of OpenCL C it is in. It is the oldest that it compiles as,
    /// or else the one in which it has the fewest errors.
    fn kernels(&self, choices: &Choices) -> Result<Compiled, FrontendError> {
        let common = flags::for_kernels(self.source.language, choices)?;
        let mut rejections = Vec::new();
        for standard in flags::standards(self.source.language, choices) {
            match self.emit_ir(&[&common[..], &[standard]].concat(), choices) {
                Err(FrontendError::Rejected { errors, command }) => {
                    rejections.push((errors, command));
                }
                other => return other,
            }
        }
        let fewest = rejections.into_iter().min_by_key(|(errors, _)| errors.len());
        let (errors, command) = fewest.expect("each language has a standard");
        Err(FrontendError::Rejected { errors, command })
    }

    fn shader(&self, choices: &Choices) -> Result<Compiled, FrontendError> {
        let has_header = self.frontend.has_hlsl_header()?;
        let mut language = flags::for_hlsl(choices);
        if !has_header {
            let types = hlsl_types::header().map_err(FrontendError::Scratch)?;
            language.extend(["-nostdinc".into(), "-include".into(), types.display().to_string()]);
        }
        let mut compiled = self.entry_point(&language, choices);
        if !has_header && let Err(FrontendError::Rejected { errors, .. }) = &mut compiled {
            hlsl_types::blame_missing_header(errors, &self.frontend.clang);
        }
        compiled
    }

    fn entry_point(
        &self,
        language: &[String],
        choices: &Choices,
    ) -> Result<Compiled, FrontendError> {
        // Macros may write an entry point, or leave it out.
        let any_stage = [flags::shader_target(choices, "library")?];
        let flags = [&any_stage[..], language].concat();
        let expanded = self.run(&flags, &["-E", "-P"], choices)?.0.stdout;
        let expanded = String::from_utf8_lossy(&expanded);
        let found = entry::entry_points(&expanded);

        let Some(entry_points) = entry::with_chosen_first(found.clone(), choices) else {
            // An entry point that is half typed is better told by what clang says of it.
            self.run(&flags, &["-fsyntax-only"], choices)?;
            let names = found.into_iter().map(|entry| entry.name).collect();
            return Err(FrontendError::NoEntryPoint { wanted: choices.entry.clone(), names });
        };
        let EntryPoint { name, stage } = &entry_points[0];
        let mut flags = vec![flags::shader_target(choices, stage)?];
        flags.extend_from_slice(language);
        flags.extend(flags::for_narrow_types(&expanded, &self.frontend.clang));
        flags.extend(["-Xclang", "-hlsl-entry", "-Xclang", name].map(str::to_owned));
        Ok(Compiled { entry_points, ..self.emit_ir(&flags, choices)? })
    }

    fn emit_ir(&self, flags: &[String], choices: &Choices) -> Result<Compiled, FrontendError> {
        let output = ["-gline-tables-only", "-fno-discard-value-names", "-S", "-emit-llvm"];
        let (finished, command) = self.run(flags, &output, choices)?;
        Ok(Compiled {
            ir: String::from_utf8_lossy(&finished.stdout).into_owned(),
            command,
            headers: messages::headers(&finished.stderr),
            entry_points: Vec::new(),
        })
    }

    /// Gives a run that has succeeded, with its command.
    fn run(
        &self,
        flags: &[String],
        output: &[&str],
        choices: &Choices,
    ) -> Result<(Finished, String), FrontendError> {
        let Frontend { clang, runner } = self.frontend;
        let own = flags::of_user(choices);
        // A package's configuration has flags for the host.
        let mut arguments = vec!["--no-default-config"];
        arguments.extend(flags.iter().map(String::as_str));
        arguments.extend(output);
        arguments.extend(own.iter().map(String::as_str));
        arguments.extend([&self.file, "-o", "-"]);
        let command = process::command_line(&clang.path, &arguments);

        // These change what clang tells us and where it reads the text, and not the IR.
        arguments.extend(["-H", "-fno-caret-diagnostics", "-fno-crash-diagnostics"]);
        arguments.extend(self.overlay.iter().flat_map(Overlay::arguments));
        // The cache does not know of headers.
        let finished = runner.run_uncached(clang, &arguments, b"")?;
        if finished.has_succeeded() {
            return Ok((finished, command));
        }
        let errors = messages::errors(&finished.stderr, &self.file);
        if errors.is_empty() {
            let cause = messages::cause(&finished);
            return Err(FrontendError::Failed { clang: clang.to_string(), cause, command });
        }
        Err(FrontendError::Rejected { errors, command })
    }
}

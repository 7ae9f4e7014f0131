//! Why a source file gives no IR.

use std::io;

use super::messages::ClangError;

#[derive(Debug, thiserror::Error)]
pub enum FrontendError {
    #[error(transparent)]
    Backend(#[from] crate::Error),
    /// The source has these errors. There is at least one.
    #[error("clang finds an error: {}", errors[0].message)]
    Rejected { errors: Vec<ClangError>, command: String },
    /// It has crashed, or refused its arguments.
    #[error("{clang} fails: {cause}. The command was: {command}")]
    Failed { clang: String, cause: String, command: String },
    /// `names` are the entry points that there are.
    #[error("{}", no_entry_point(wanted.as_deref(), names))]
    NoEntryPoint { wanted: Option<String>, names: Vec<String> },
    #[error("{language} cannot be compiled for `{triple}`; leave the triple out, or use {example}")]
    Triple { language: &'static str, triple: String, example: &'static str },
    #[error("clang cannot be given a file whose name {0}; rename it")]
    Name(&'static str),
    #[error("cannot write a file for clang: {0}")]
    Scratch(io::Error),
}

fn no_entry_point(wanted: Option<&str>, names: &[String]) -> String {
    match wanted {
        Some(wanted) if !names.is_empty() => {
            format!("the shader has no entry point `{wanted}`; it has `{}`", names.join("`, `"))
        }
        _ => "the shader has no entry point. Put `[numthreads(1, 1, 1)]` before the function of a \
              compute shader, or `[shader(\"pixel\")]` or `[shader(\"vertex\")]` before another"
            .to_owned(),
    }
}

use std::path::PathBuf;

use spirv_lens_backend::ToolError;

/// A question that could not be answered. A fault in the file is an answer, and not one of these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Config { path: PathBuf, cause: String },
    #[error(transparent)]
    Tool(#[from] ToolError),
    #[error(transparent)]
    Backend(#[from] spirv_lens_backend::Error),
    #[error("this needs llc, and the backend is turned off")]
    BackendOff,
    #[error("the file is for `{0}`; ask for a SPIR-V triple, as in --triple spirv64")]
    ForeignTarget(String),
    #[error("line {line}: {cause}")]
    PastLimit { line: u32, cause: String },
    #[error("the file defines no function `@{0}`")]
    NoSuchFunction(String),
    #[error("there is no RUN line {number} for {tool}: the file has {count}")]
    NoSuchRunLine { number: usize, tool: &'static str, count: usize },
    #[error("line {0} is in no function")]
    OutsideFunctions(u32),
    #[error("this needs LLVM IR, and the file is SPIR-V already")]
    NotIr,
    #[error("there is nothing to reduce: {0}")]
    NothingToReduce(&'static str),
}

impl Error {
    /// Whether there is only no tool to ask, which leaves the built-in tier.
    pub fn means_no_backend(&self) -> bool {
        matches!(
            self,
            Self::Tool(_) | Self::BackendOff | Self::PastLimit { .. } | Self::ForeignTarget(_)
        )
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Backend(spirv_lens_backend::Error::Cancelled))
    }
}

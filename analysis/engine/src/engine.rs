use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use spirv_lens_backend::{Limits, Program, Tool, ToolError};
use spirv_lens_base::TargetChoice;

use crate::config::Config;
use crate::{Analysis, Document, Language};

/// What the user asks for, on the command line or in an editor's settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub target: TargetChoice,
    pub llc: Option<PathBuf>,
    pub spirv_as: Option<PathBuf>,
    pub spirv_val: Option<PathBuf>,
    pub limits: Limits,
    /// Start no process.
    pub no_backend: bool,
}

#[derive(Debug)]
pub struct Engine {
    pub(crate) options: Options,
    /// In the order of [`Program::ALL`].
    tools: [OnceLock<Result<Tool, ToolError>>; 3],
}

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
    #[error("the file defines no function `@{0}`")]
    NoSuchFunction(String),
    #[error("this needs LLVM IR, and the file is SPIR-V already")]
    NotIr,
}

impl Engine {
    pub fn new(options: Options) -> Arc<Self> {
        Arc::new(Self { options, tools: Default::default() })
    }

    /// Looks for the tool the first time it is asked.
    pub fn tool(&self, program: Program) -> Result<&Tool, Error> {
        if self.options.no_backend {
            return Err(Error::BackendOff);
        }
        self.tools[program as usize]
            .get_or_init(|| program.find(self.options.chosen(program)))
            .as_ref()
            .map_err(|error| error.clone().into())
    }

    /// What the user should be told once: which tool is missing, what that costs, and how to get it.
    pub fn shortcoming(&self, language: Language) -> Option<String> {
        let missing = |program: Program| self.tool(program).err().filter(|error| matches!(error, Error::Tool(_)));
        let first = missing(if language == Language::Ir { Program::Llc } else { Program::SpirvAs });
        first
            .map(|error| format!("only the built-in checks run: {error}"))
            .or_else(|| Some(format!("the SPIR-V is not validated: {}", missing(Program::SpirvVal)?)))
    }

    /// The error for a tool that the user has named and that will not do.
    pub fn unusable(&self) -> Option<Error> {
        let is_named = |program: &Program| {
            self.options.chosen(*program).is_some() || std::env::var_os(program.variable()).is_some()
        };
        Program::ALL
            .into_iter()
            .filter(is_named)
            .filter_map(|program| self.tool(program).err())
            .find(|error| matches!(error, Error::Tool(ToolError::Unusable { .. })))
    }

    pub fn analyze(self: &Arc<Self>, document: Arc<Document>) -> Result<Analysis, Error> {
        let config = Config::nearest(document.path.as_deref())?;
        Ok(Analysis::new(self.clone(), document, Arc::new(config), None))
    }
}

impl Options {
    pub fn chosen(&self, program: Program) -> Option<&Path> {
        match program {
            Program::Llc => &self.llc,
            Program::SpirvAs => &self.spirv_as,
            Program::SpirvVal => &self.spirv_val,
        }
        .as_deref()
    }
}

impl Error {
    /// Whether there is only no tool to ask, which leaves the built-in tier.
    pub(crate) fn means_no_backend(&self) -> bool {
        matches!(self, Self::Tool(_) | Self::BackendOff | Self::ForeignTarget(_))
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Backend(spirv_lens_backend::Error::Cancelled))
    }
}

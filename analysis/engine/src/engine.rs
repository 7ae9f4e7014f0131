use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use spirv_lens_backend::{Limits, Program, Tool, ToolError};
use spirv_lens_base::TargetChoice;

use crate::config::Config;
use crate::{Analysis, Document};

/// What the user asks for, on the command line or in an editor's settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub target: TargetChoice,
    pub llc: Option<PathBuf>,
    pub spirv_val: Option<PathBuf>,
    pub limits: Limits,
    /// Start no process.
    pub no_backend: bool,
}

#[derive(Debug)]
pub struct Engine {
    pub(crate) options: Options,
    tools: OnceLock<Tools>,
}

#[derive(Debug)]
pub struct Tools {
    pub llc: Result<Tool, ToolError>,
    pub validator: Result<Tool, ToolError>,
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
}

impl Engine {
    pub fn new(options: Options) -> Arc<Self> {
        Arc::new(Self { options, tools: OnceLock::new() })
    }

    /// Looks for the tools the first time it is asked. `None` when the backend is turned off.
    pub fn tools(&self) -> Option<&Tools> {
        let Options { llc, spirv_val, no_backend, .. } = &self.options;
        let find = || Tools {
            llc: Program::Llc.find(llc.as_deref()),
            validator: Program::SpirvVal.find(spirv_val.as_deref()),
        };
        (!no_backend).then(|| self.tools.get_or_init(find))
    }

    pub fn analyze(self: &Arc<Self>, document: Arc<Document>) -> Result<Analysis, Error> {
        let config = Config::nearest(document.path.as_deref())?;
        Ok(Analysis::new(self.clone(), document, Arc::new(config), None))
    }
}

impl Tools {
    /// What the user should be told once: which tool is missing, what that costs, and how to get it.
    pub fn shortcoming(&self) -> Option<String> {
        match (&self.llc, &self.validator) {
            (Err(error), _) => Some(format!("only the built-in checks run: {error}")),
            (_, Err(error)) => Some(format!("llc's output is not validated: {error}")),
            _ => None,
        }
    }

    /// The error for a tool that the user named and that will not do.
    pub fn unusable(&self) -> Option<&ToolError> {
        [&self.llc, &self.validator]
            .into_iter()
            .filter_map(|tool| tool.as_ref().err())
            .find(|error| matches!(error, ToolError::Unusable { .. }))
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

//! What every run of a tool goes through: the limits, the cancellation and the cache.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use spirv_lens_base::{Cancel, Target};

use crate::process::{self, Ending, Finished};
use crate::{Cache, Limits, Tool};

#[derive(Clone, Debug, Default)]
pub struct Runner {
    pub limits: Limits,
    pub cancel: Cancel,
    pub cache: Cache,
}

/// The tools could not give a verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("cannot run `{}`: {error}", program.display())]
    Start { program: PathBuf, error: io::Error },
    /// The tool refused its command line.
    #[error("{0}")]
    Options(String),
}

impl Runner {
    pub(crate) fn run(
        &self,
        tool: &Tool,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Arc<Finished>, Error> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.cache
            .get_or(tool, arguments, input, self.limits, || self.run_afresh(tool, arguments, input))
    }

    /// For a tool that cannot read standard input. The paths of the `inputs` follow the
    /// `arguments`.
    pub(crate) fn run_on_files(
        &self,
        tool: &Tool,
        arguments: &[&str],
        inputs: &[&[u8]],
    ) -> Result<Finished, Error> {
        let failed = |error: io::Error| Error::Start { program: tool.path.clone(), error };
        let folder = tempfile::tempdir().map_err(failed)?;
        let paths: Vec<String> = (0..inputs.len())
            .map(|index| folder.path().join(format!("{index}.spv")).display().to_string())
            .collect();
        paths
            .iter()
            .zip(inputs)
            .try_for_each(|(path, bytes)| std::fs::write(path, bytes))
            .map_err(failed)?;
        self.run_afresh(
            tool,
            &arguments.iter().copied().chain(paths.iter().map(String::as_str)).collect::<Vec<_>>(),
            b"",
        )
    }

    fn run_afresh(&self, tool: &Tool, arguments: &[&str], input: &[u8]) -> Result<Finished, Error> {
        match process::run(&tool.path, arguments, input, self.limits, &self.cancel) {
            Ok(finished) if finished.ending == Ending::Cancelled => Err(Error::Cancelled),
            Ok(finished) => Ok(finished),
            Err(error) => Err(Error::Start { program: tool.path.clone(), error }),
        }
    }

    pub(crate) fn validate(
        &self,
        validator: &Tool,
        binary: &[u8],
        target: &Target,
    ) -> Result<Arc<Finished>, Error> {
        let environment = target.environment.to_string();
        let flags = target.validator_flags.iter().map(String::as_str);
        self.run(
            validator,
            &flags.chain(["--target-env", &environment, "-"]).collect::<Vec<_>>(),
            binary,
        )
    }
}

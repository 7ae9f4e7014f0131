//! What every run of a tool goes through: the limits, the cancellation and the cache.

use std::io;
use std::sync::Arc;

use spirv_lens_base::{Cancel, Target};

use crate::cache::Cache;
use crate::error::Error;
use crate::process::{self, Ending, Finished, Limits};
use crate::tools::Tool;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Runs tools. A clone shares the cancellation and the cache.
#[derive(Clone, Debug, Default)]
pub struct Runner {
    pub limits: Limits,
    pub cancel: Cancel,
    pub cache: Cache,
}

impl Runner {
    /// Runs `tool` with `input` as its standard input, unless the cache knows the result.
    pub(crate) fn run(
        &self,
        tool: &Tool,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Arc<Finished>, Error> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let run = || self.run_uncached(tool, arguments, input);
        self.cache.get_or(tool, arguments, input, self.limits, run)
    }

    /// For a tool that cannot read standard input. The `inputs` go into temporary files, whose
    /// paths follow the `arguments`.
    pub(crate) fn run_on_files(
        &self,
        tool: &Tool,
        arguments: &[&str],
        inputs: &[&[u8]],
    ) -> Result<Finished, Error> {
        let folder = tempfile::tempdir().map_err(|error| cannot_start(tool, error))?;
        let mut paths = Vec::new();
        for (index, bytes) in inputs.iter().enumerate() {
            let path = folder.path().join(format!("{index}.spv")).display().to_string();
            std::fs::write(&path, bytes).map_err(|error| cannot_start(tool, error))?;
            paths.push(path);
        }
        let mut arguments = arguments.to_vec();
        arguments.extend(paths.iter().map(String::as_str));
        self.run_uncached(tool, &arguments, b"")
    }

    /// Runs spirv-val for the target's environment.
    pub(crate) fn validate(
        &self,
        validator: &Tool,
        binary: &[u8],
        target: &Target,
    ) -> Result<Arc<Finished>, Error> {
        let mut arguments: Vec<&str> = target.validator_flags.iter().map(String::as_str).collect();
        arguments.extend(["--target-env", target.environment.for_tools(), "-"]);
        if !target.validator_flags.is_empty() {
            self.check_validator_flags(validator, &target.validator_flags)?;
        }
        self.run(validator, &arguments, binary)
    }

    /// spirv-val fails for a wrong flag as it does for a wrong module, so it is asked without one.
    fn check_validator_flags(&self, validator: &Tool, flags: &[String]) -> Result<(), Error> {
        let mut arguments: Vec<&str> = flags.iter().map(String::as_str).collect();
        arguments.push("--version");
        if self.run(validator, &arguments, b"")?.has_succeeded() {
            return Ok(());
        }
        Err(Error::Options(format!("{validator} refuses `{}`", flags.join(" "))))
    }

    pub(crate) fn run_uncached(
        &self,
        tool: &Tool,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Finished, Error> {
        match process::run(
            &tool.path,
            arguments,
            input,
            self.limits,
            process::Setup { stack: self.cache.stack(), ..Default::default() },
            &self.cancel,
        ) {
            Ok(finished) if finished.ending == Ending::Cancelled => Err(Error::Cancelled),
            Ok(finished) => Ok(finished),
            Err(error) => Err(cannot_start(tool, error)),
        }
    }
}

fn cannot_start(tool: &Tool, error: io::Error) -> Error {
    Error::Start { program: tool.path.clone(), error }
}

/// The tools refuse a byte-order mark. Three spaces in place of its three bytes keep every offset.
pub(crate) fn without_byte_order_mark(mut text: String) -> String {
    if text.starts_with(BYTE_ORDER_MARK) {
        text.replace_range(..BYTE_ORDER_MARK.len_utf8(), "   ");
    }
    text
}

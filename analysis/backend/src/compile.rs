//! One run of llc, and of spirv-val on its output.

use std::io;
use std::path::PathBuf;

use spirv_lens_base::{Cancel, Target};
use spirv_lens_spirv::Binary;

use crate::failure::{Failure, Kind};
use crate::process::{self, Ending, Finished};
use crate::{Limits, Program, Tool};

/// The tools, set up for one target.
#[derive(Clone, Debug)]
pub struct Backend {
    pub llc: Tool,
    /// Without one, the output is not validated.
    pub validator: Option<Tool>,
    pub target: Target,
    pub limits: Limits,
    pub cancel: Cancel,
}

/// The tools could not give a verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("cannot run `{}`: {error}", program.display())]
    Start { program: PathBuf, error: io::Error },
    /// llc refused its command line.
    #[error("{0}")]
    Options(String),
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// What llc wrote, valid or not.
    pub output: Option<Binary>,
    pub failure: Option<Failure>,
}

impl Backend {
    /// The flags that select the target.
    pub fn llc_flags(&self) -> Vec<String> {
        let Target { triple, opt_level, extensions, llc_flags, .. } = &self.target;
        let extensions = (!extensions.is_empty()).then(|| format!("--spirv-ext={extensions}"));
        [format!("-mtriple={triple}"), format!("-O{opt_level}")]
            .into_iter()
            .chain(extensions)
            .chain(llc_flags.clone())
            .collect()
    }

    pub(crate) fn compile(&self, text: &str) -> Result<Outcome, Error> {
        let built = self.run_llc(text, &["-filetype=obj"])?;
        if built.ending != Ending::Exited(0) {
            return Ok(Outcome { output: None, failure: Some(Failure::of_llc(&built)) });
        }
        let output = match Binary::decode(&built.stdout) {
            Ok(output) => output,
            Err(error) => {
                let failure =
                    Failure::new(Program::Llc, Kind::Invalid, format!("its output is no SPIR-V module: {error}"));
                return Ok(Outcome { output: None, failure: Some(failure) });
            }
        };
        let mut failure = None;
        if let Some(validator) = &self.validator {
            let checked = validator.validate(&built.stdout, &self.target, self.limits, &self.cancel)?;
            failure = (checked.ending != Ending::Exited(0)).then(|| Failure::of_validator(&checked, Some(&output)));
        }
        Ok(Outcome { output: Some(output), failure })
    }

    pub(crate) fn run_llc(&self, text: &str, extra: &[&str]) -> Result<Finished, Error> {
        let flags = self.llc_flags();
        let arguments: Vec<&str> =
            flags.iter().map(String::as_str).chain(extra.iter().copied()).chain(["-o", "-"]).collect();
        let finished = self.llc.run(&arguments, text.as_bytes(), self.limits, &self.cancel)?;
        match Failure::refused_option(&finished) {
            Some(refusal) => Err(Error::Options(format!("{} refuses `{}`: {refusal}", self.llc, flags.join(" ")))),
            None => Ok(finished),
        }
    }
}

impl Tool {
    pub(crate) fn run(
        &self,
        arguments: &[&str],
        input: &[u8],
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Finished, Error> {
        match process::run(&self.path, arguments, input, limits, cancel) {
            Ok(finished) if finished.ending == Ending::Cancelled => Err(Error::Cancelled),
            Ok(finished) => Ok(finished),
            Err(error) => Err(Error::Start { program: self.path.clone(), error }),
        }
    }

    /// Runs this spirv-val on a binary.
    pub(crate) fn validate(
        &self,
        binary: &[u8],
        target: &Target,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Finished, Error> {
        let environment = target.environment.to_string();
        let flags = target.validator_flags.iter().map(String::as_str);
        self.run(&flags.chain(["--target-env", &environment, "-"]).collect::<Vec<_>>(), binary, limits, cancel)
    }

    /// What the tool said, as a note.
    pub(crate) fn quote(&self, words: &str) -> String {
        let program = self.program.name();
        if words.is_empty() {
            format!("{program} ({self}) was stopped")
        } else {
            format!("{program} ({self}): {words}")
        }
    }
}

//! One run of the compiler, and of spirv-val on its output.

use std::sync::Arc;

use spirv_lens_base::Target;
use spirv_lens_llvm::Module;
use spirv_lens_spirv::Binary;

use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::library::library_environment;
use crate::message::{self, Kind, ToolMessage};
use crate::parallel;
use crate::process::Finished;
use crate::runner::without_byte_order_mark;

/// How a text has fared with the compiler and spirv-val.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// What the compiler wrote, valid or not.
    pub output: Option<Arc<Binary>>,
    /// The message of the first tool that failed.
    pub failure: Option<ToolMessage>,
}

impl Backend {
    /// Compiles `text`, and validates the output.
    pub(crate) fn compile(&self, text: &str) -> Result<Outcome, Error> {
        self.compile_showing(text, |_| {})
    }

    /// `show` gets the output while the validator is still at work on it.
    pub(crate) fn compile_showing(
        &self,
        text: &str,
        show: impl FnOnce(&Arc<Binary>) + Send,
    ) -> Result<Outcome, Error> {
        let compiler = self.compiler.program;
        let built = self.run_compiler(text, &[BINARY])?;
        if !built.has_succeeded() {
            let failure = message::read_compiler(compiler, &built);
            return Ok(Outcome { output: None, failure: Some(failure) });
        }
        let bytes = &built.stdout;
        let decode = || Binary::decode(bytes).map(Arc::new).inspect(show);
        let (decoded, mut validated) =
            parallel::both(decode, || self.validate(bytes, &self.target));
        let output = match decoded {
            Ok(output) => output,
            Err(error) => {
                let text = format!("its output is no SPIR-V module: {error}");
                let failure = ToolMessage::new(compiler, Kind::Invalid, &text);
                return Ok(Outcome { output: None, failure: Some(failure) });
            }
        };
        if let Some(environment) = library_environment(&self.target, &output) {
            validated = self.validate(bytes, &Target { environment, ..self.target.clone() });
        }
        let failure = match validated? {
            Some(run) if !run.has_succeeded() => Some(message::read_validator(&run, Some(&output))),
            _ => None,
        };
        Ok(Outcome { output: Some(output), failure })
    }

    /// The bytes of the module's SPIR-V, if it compiles.
    pub fn binary(&self, module: &Module) -> Result<Option<Vec<u8>>, Error> {
        self.build(&without_byte_order_mark(module.text()))
    }

    /// What the compiler writes for `text`, if it compiles. It is not validated.
    pub(crate) fn build(&self, text: &str) -> Result<Option<Vec<u8>>, Error> {
        let built = self.run_compiler(text, &[BINARY])?;
        Ok(if built.has_succeeded() { Some(built.stdout.clone()) } else { None })
    }

    /// `None` if there is no validator.
    fn validate(&self, binary: &[u8], target: &Target) -> Result<Option<Arc<Finished>>, Error> {
        let Some(validator) = &self.validator else { return Ok(None) };
        Ok(Some(self.runner.validate(validator, binary, target)?))
    }
}

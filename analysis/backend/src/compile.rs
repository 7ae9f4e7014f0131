//! One run of the compiler, and of spirv-val on its output.

use std::sync::Arc;

use spirv_lens_base::Target;
use spirv_lens_spirv::Binary;

use crate::compiler::BINARY;
use crate::message::{Kind, ToolMessage};
use crate::process::Ending;
use crate::{Error, Runner, Tool};

/// The tools, set up for one target.
#[derive(Clone, Debug)]
pub struct Backend {
    /// llc, clang or the translator.
    pub compiler: Tool,
    /// Without one, the output is not validated.
    pub validator: Option<Tool>,
    pub target: Target,
    pub runner: Runner,
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// What the compiler wrote, valid or not.
    pub output: Option<Arc<Binary>>,
    pub failure: Option<ToolMessage>,
}

impl Backend {
    /// What the compiler writes for `text`, or how it fails.
    pub(crate) fn build(&self, text: &str) -> Result<Result<Vec<u8>, ToolMessage>, Error> {
        let built = self.run_compiler(text, &[BINARY])?;
        Ok(if built.ending == Ending::Exited(0) {
            Ok(built.stdout.clone())
        } else {
            Err(ToolMessage::of_compiler(self.compiler.program, &built))
        })
    }

    /// The bytes of the module's SPIR-V, if it compiles.
    pub fn binary(&self, module: &spirv_lens_llvm::Module) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.build(&crate::without_mark(module.text()))?.ok())
    }

    pub(crate) fn compile(&self, text: &str) -> Result<Outcome, Error> {
        let bytes = match self.build(text)? {
            Ok(bytes) => bytes,
            Err(failure) => return Ok(Outcome { output: None, failure: Some(failure) }),
        };
        let validate = |validator: &Tool| self.runner.validate(validator, &bytes, &self.target);
        let (output, checked) = crate::parallel::both(
            || Binary::decode(&bytes),
            || self.validator.as_ref().map(validate).transpose(),
        );
        let output = match output {
            Ok(output) => output,
            Err(error) => {
                let failure = ToolMessage::new(
                    self.compiler.program,
                    Kind::Invalid,
                    format!("its output is no SPIR-V module: {error}"),
                );
                return Ok(Outcome { output: None, failure: Some(failure) });
            }
        };
        let failure = checked?
            .filter(|checked| checked.ending != Ending::Exited(0))
            .map(|checked| ToolMessage::of_validator(&checked, Some(&output)));
        Ok(Outcome { output: Some(Arc::new(output)), failure })
    }
}

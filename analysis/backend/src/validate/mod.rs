//! The backend tier for assembly: spirv-as and spirv-val, with each message on its line and in the
//! user's names.

mod further;
mod place;
mod remedy;
mod wording;

use spirv_lens_base::{Environment, Target};
use spirv_lens_spirv::Binary;
use spirv_lens_spirv::asm::Assembly;

use self::place::Pairing;
use crate::error::Error;
use crate::fault::Fault;
use crate::message;
use crate::runner::{Runner, without_byte_order_mark};
use crate::tools::Tool;

/// The tools, set up for one environment.
#[derive(Clone, Debug)]
pub struct Validator {
    /// Without one, the text is only assembled.
    pub validator: Option<Tool>,
    pub target: Target,
    pub runner: Runner,
}

/// Where the binary comes from.
#[derive(Clone)]
pub enum Input<'a> {
    /// From the text, by spirv-as.
    Assembled { assembler: &'a Tool, environment: &'a Environment },
    /// The user's own, of which the assembly is a disassembly.
    Binary(&'a [u8]),
}

/// What the tools make of a module. Each stops at its first fault.
#[derive(Debug, Default)]
pub struct Validation {
    /// `None` if spirv-as has refused the text.
    pub binary: Option<Vec<u8>>,
    /// Whether spirv-val has run, and has accepted the binary.
    pub is_valid: bool,
    pub fault: Option<Fault>,
}

impl Validator {
    /// Assembles `module` unless there is a binary already, and validates the binary.
    pub fn check(&self, module: &Assembly, input: Input) -> Result<Validation, Error> {
        let (assembler, environment) = match input {
            Input::Binary(bytes) => return self.validate(module, bytes),
            Input::Assembled { assembler, environment } => (assembler, environment),
        };
        let text = text_for_assembler(module);
        let arguments = ["--target-env", environment.for_tools(), "-o", "-", "-"];
        let run = self.runner.run(assembler, &arguments, text.as_bytes())?;
        if run.has_succeeded() {
            return self.validate(module, &run.stdout);
        }
        let failure = message::read_assembler(&run);
        let fault = wording::assembler_fault(assembler, &failure, &text, self.runner.limits);
        Ok(Validation { binary: None, is_valid: false, fault: Some(fault) })
    }

    fn validate(&self, module: &Assembly, bytes: &[u8]) -> Result<Validation, Error> {
        let binary = Some(bytes.to_vec());
        let Some(validator) = &self.validator else {
            return Ok(Validation { binary, is_valid: false, fault: None });
        };
        let run = self.runner.validate(validator, bytes, &self.target)?;
        if run.has_succeeded() {
            return Ok(Validation { binary, is_valid: true, fault: None });
        }
        let decoded = Binary::decode(bytes).ok();
        let failure = message::read_validator(&run, decoded.as_ref());
        let pairing = Pairing::new(module, decoded.as_ref());
        let fault = wording::validator_fault(validator, &failure, &pairing, self.runner.limits);
        Ok(Validation { binary, is_valid: false, fault: Some(fault) })
    }
}

/// A carriage return that stands alone ends a line in an editor, but does not end a comment for
/// spirv-as. So it becomes a line feed.
fn text_for_assembler(module: &Assembly) -> String {
    let lines: Vec<String> =
        module.text().split("\r\n").map(|line| line.replace('\r', "\n")).collect();
    without_byte_order_mark(lines.join("\r\n"))
}

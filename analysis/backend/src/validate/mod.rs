//! The backend tier for assembly: spirv-as and spirv-val, with each message on its line and in the
//! user's names.

mod place;
mod wording;

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::{Diagnostic, Environment, LineIndex, Span, Target};
use spirv_lens_spirv::Binary;
use spirv_lens_spirv::asm::{Assembly, words};

use self::place::Pairing;
use crate::message::{Kind, ToolMessage};
use crate::process::{Ending, Finished};
use crate::{Error, Fault, Program, Runner, Tool};

/// The tools, set up for one environment.
#[derive(Clone, Debug)]
pub struct Validator {
    pub validator: Option<Tool>,
    pub target: Target,
    pub runner: Runner,
}

/// Where the binary comes from.
pub enum Input<'a> {
    Assembled {
        assembler: &'a Tool,
        environment: &'a Environment,
    },
    /// The user's own, of which the assembly is a disassembly.
    Binary(&'a [u8]),
}

/// What the tools make of a module. Each stops at its first fault.
#[derive(Debug, Default)]
pub struct Validation {
    /// `None` if spirv-as has refused the text.
    pub binary: Option<Vec<u8>>,
    pub is_valid: bool,
    pub fault: Option<Fault>,
}

impl Validator {
    pub fn check(&self, module: &Assembly, input: Input) -> Result<Validation, Error> {
        let assembled;
        let bytes = match input {
            Input::Binary(bytes) => bytes,
            Input::Assembled { assembler, environment } => {
                // A comment of spirv-as goes on past a carriage return that stands alone.
                let lines: Vec<String> =
                    module.text().split("\r\n").map(|line| line.replace('\r', "\n")).collect();
                let text = crate::without_mark(lines.join("\r\n"));
                let arguments = ["--target-env", &environment.to_string(), "-o", "-", "-"];
                assembled = self.runner.run(assembler, &arguments, text.as_bytes())?;
                if assembled.ending != Ending::Exited(0) {
                    return Ok(Validation {
                        fault: Some(self.assembler_fault(assembler, &text, &assembled)),
                        ..Validation::default()
                    });
                }
                &assembled.stdout
            }
        };
        let Some(validator) = &self.validator else {
            return Ok(Validation { binary: Some(bytes.to_vec()), ..Validation::default() });
        };
        let checked = self.runner.validate(validator, bytes, &self.target)?;
        let fault = (checked.ending != Ending::Exited(0)).then(|| {
            let binary = Binary::decode(bytes).ok();
            let failure = ToolMessage::of_validator(&checked, binary.as_ref());
            self.validator_fault(validator, &failure, &Pairing::new(module, binary.as_ref()))
        });
        Ok(Validation { binary: Some(bytes.to_vec()), is_valid: fault.is_none(), fault })
    }

    fn assembler_fault(&self, assembler: &Tool, text: &str, run: &Finished) -> Fault {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("^error: ([0-9]+): ([0-9]+): (.*)").expect("valid pattern")
        });
        let Some(found) =
            PLACE.captures(&run.stderr).filter(|_| matches!(run.ending, Ending::Exited(_)))
        else {
            return self.tool_fault(
                assembler,
                &ToolMessage::of_other(Program::SpirvAs, run),
                Span::default(),
            );
        };
        let line = LineIndex::new(text).line_span(text, found[1].parse().unwrap_or(1));
        let offset = line.start.saturating_add(found[2].parse().unwrap_or(1u32).saturating_sub(1));
        let word = words(&text[line.range()])
            .map(|word| word.shifted(line.start))
            .find(|word| word.end > offset);
        let failure = ToolMessage::new(Program::SpirvAs, Kind::Fatal, &found[3]);
        let diagnostic =
            Diagnostic::error("syntax/parse", word.unwrap_or(Span::at(line.end)), failure.clause());
        Fault {
            diagnostic: diagnostic.found_by(assembler.program.source()),
            words: assembler.quote(&failure.message),
            extension: None,
            failure: failure.clone(),
            symptoms: crate::message::symptoms::read(&failure.message),
        }
    }
}

//! All that has a say in a module's target.

use spirv_lens_base::Diagnostic;
use spirv_lens_lit::{Command, Script};

use super::expectation::{self, Expectation};
use super::flags;
use super::producer::Producer;
use crate::project::config::Config;
use crate::project::options::{Extras, Options};

#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub options: &'a Options,
    pub extras: &'a Extras,
    pub config: &'a Config,
    pub script: &'a Script,
    pub producer: Option<Producer<'a>>,
    pub validator: Option<&'a Command>,
    /// The module's name, if it is a part of a `split-file` test.
    pub part: Option<&'a str>,
}

impl<'a> Sources<'a> {
    /// The commands that are piped into the producer, and then that itself.
    pub fn pipeline(&self) -> Vec<&'a Command> {
        let Some(Producer { command, .. }) = self.producer else { return Vec::new() };
        let mut pipeline = vec![command];
        for earlier in self.script.around(command).0.iter().rev() {
            if !pipeline[0].is_piped {
                break;
            }
            pipeline.insert(0, earlier);
        }
        pipeline
    }

    /// Those of all sources together, since each only relaxes a rule.
    pub fn validator_flags(&self, remarks: &mut Vec<Diagnostic>) -> Vec<String> {
        let mut all = flags::of_validator(self.validator, remarks);
        for flag in self.config.validator_flags() {
            if !all.contains(flag) {
                all.push(flag.clone());
            }
        }
        all.extend_from_slice(&self.extras.validator_flags);
        all
    }

    pub fn expectation(&self) -> Option<Expectation> {
        let file = self.part.unwrap_or("%s");
        expectation::expectation(self.script, self.producer, self.validator, file)
    }

    pub fn wants_a_failure(&self) -> bool {
        expectation::wants_a_failure(self.script)
    }
}

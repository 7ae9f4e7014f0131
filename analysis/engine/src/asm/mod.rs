//! The answers about a `.spvasm` or a `.spv` file.

mod checked;
mod completion;
mod hover;
mod names;
mod outline;
mod path;
mod target;
mod types;

use std::ops::Deref;
use std::sync::Arc;

use spirv_lens_backend::{Input, Validation, Validator};
use spirv_lens_base::{Cancel, Environment};
use spirv_lens_rules::{Claim, Finding};
use spirv_lens_spirv::asm::Assembly;

use self::checked::{Checked, Setting};
pub(crate) use self::target::resolve;
use crate::cached::{Cached, Carried};
use crate::merge::{self, Standing};
use crate::{Analysis, Error, Program};

/// What has been worked out for one version.
#[derive(Debug, Default)]
pub(crate) struct State {
    checked: Carried<Checked>,
    validation: Cached<Validation>,
}

impl State {
    pub fn after(previous: &Self) -> Self {
        Self { checked: Carried::after(&previous.checked), ..Self::default() }
    }
}

/// An analysis of assembly.
#[derive(Clone, Copy)]
pub(crate) struct Asm<'a> {
    pub analysis: &'a Analysis,
    pub module: &'a Assembly,
    pub state: &'a State,
}

impl Deref for Asm<'_> {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        self.analysis
    }
}

impl<'a> Asm<'a> {
    fn environment(&self) -> Environment {
        self.target().map(|target| target.environment.clone()).unwrap_or_default()
    }

    fn assembled_for(&self) -> Environment {
        self.resolution.assembled_for.clone().unwrap_or_else(|| self.environment())
    }

    fn checked(&self) -> &'a Checked {
        self.state.checked.get_or(|earlier| {
            // A binary has its version whatever it is validated for.
            let own = self.document().binary().and_then(|_| target::header_version(self.module));
            let (version, device) = (
                own.unwrap_or(self.assembled_for().version()),
                self.config.capabilities().map(<[String]>::to_vec),
            );
            Checked::new(
                self.module,
                Setting { version, is_vulkan: self.environment().is_vulkan(), device },
                earlier,
            )
        })
    }

    pub fn items_checked(&self) -> usize {
        self.checked().chunks_checked
    }

    pub fn provisional(&self) -> Vec<Finding> {
        let is_about_text = |finding: &&Finding| {
            finding.claim == Claim::Refused && self.document().binary().is_some()
        };
        self.checked().findings.iter().filter(|finding| !is_about_text(finding)).cloned().collect()
    }

    pub fn validation(&self, cancel: &Cancel) -> Result<Arc<Validation>, Error> {
        self.state.validation.get_or(|| {
            let validator = Validator {
                validator: self.engine.tool(Program::SpirvVal).ok().cloned(),
                target: self.target()?.clone(),
                runner: self.engine.runner(cancel),
            };
            let environment = &self.assembled_for();
            let input = match self.document().binary() {
                Some(bytes) => self.engine.tool(Program::SpirvVal).map(|_| Input::Binary(bytes))?,
                None => {
                    Input::Assembled { assembler: self.engine.tool(Program::SpirvAs)?, environment }
                }
            };
            Ok(validator.check(self.module, input)?)
        })
    }

    pub fn findings(&self, cancel: &Cancel) -> Result<Vec<Finding>, Error> {
        let validation = self.validation(cancel)?;
        let standing = |finding: &mut Finding| match finding.claim {
            Claim::Refused if validation.binary.is_some() => Standing::Accepted,
            _ if validation.is_valid => Standing::Accepted,
            _ => Standing::Open,
        };
        Ok(merge::merge(self.provisional(), validation.fault.as_slice(), standing))
    }
}

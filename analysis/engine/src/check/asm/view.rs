use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use spirv_lens_backend::{self as backend, Fault, Input, Program, Remedy, Validation, Validator};
use spirv_lens_base::{Cancel, Environment};
use spirv_lens_rules::asm::Context;
use spirv_lens_rules::{Finding, platform};
use spirv_lens_spirv::asm::{Assembly, Inst};

use super::facts::{AsmFacts, Setting};
use crate::check::cached::{Cached, Carried};
use crate::check::incremental::Checked;
use crate::check::subject::Subject;
use crate::error::Error;
use crate::project::header_version;

/// A module of SPIR-V, with what the rules and the tools make of it. Each answer is computed once.
#[derive(Clone, Copy)]
pub(crate) struct Asm<'a> {
    pub module: &'a Assembly,
    subject: &'a Subject,
    state: &'a State,
}

/// What has been worked out for one version.
#[derive(Debug, Default)]
pub(crate) struct State {
    checked: Carried<Checked<AsmFacts>>,
    shortfalls: OnceLock<Vec<Finding>>,
    validation: Cached<Validation>,
    faults: Cached<Vec<Fault>>,
}

impl State {
    pub fn after(previous: &Self) -> Self {
        Self { checked: Carried::after(&previous.checked), ..Self::default() }
    }
}

impl Deref for Asm<'_> {
    type Target = Subject;

    fn deref(&self) -> &Subject {
        self.subject
    }
}

impl<'a> Asm<'a> {
    pub fn new(subject: &'a Subject, module: &'a Assembly, state: &'a State) -> Self {
        Self { module, subject, state }
    }

    pub fn checked(&self) -> &'a Checked<AsmFacts> {
        self.state.checked.get_or(|earlier| Checked::new(self.module, self.setting(), earlier))
    }

    /// The module as the rules see it.
    pub fn context(&self) -> Context<'a> {
        self.checked().facts.context()
    }

    /// The names and decorations of what `target` defines.
    pub fn annotations(&self, target: Inst) -> Vec<Inst<'a>> {
        match target.key() {
            Some(id) => self.checked().facts.annotations(id),
            None => Vec::new(),
        }
    }

    /// Only those of one `member`, or else only those that are of no member.
    pub fn annotations_of(&self, target: Inst, member: Option<u64>) -> Vec<Inst<'a>> {
        match target.key() {
            Some(id) => self.checked().facts.annotations_of(id, member),
            None => Vec::new(),
        }
    }

    /// What would keep it from loading where it is meant to run.
    pub fn shortfalls(&self) -> &'a [Finding] {
        self.state.shortfalls.get_or_init(|| {
            let Ok(platform) = self.platform() else { return Vec::new() };
            let context = self.context();
            let is_stated = self.resolution.states_version || self.document().binary().is_some();
            let version = if is_stated { Some(context.version) } else { None };
            platform::check_assembly(&context, &self.checked().facts.summaries(), version, platform)
        })
    }

    pub fn validation(&self, cancel: &Cancel) -> Result<Arc<Validation>, Error> {
        self.state.validation.get_or(|| {
            self.with_tools(cancel, |validator, input| validator.check(self.module, input))
        })
    }

    /// The first fault that the tools find, and those that they find once it is set aside.
    pub fn faults(&self, cancel: &Cancel) -> Result<Arc<Vec<Fault>>, Error> {
        self.state.faults.get_or(|| {
            let Some(first) = &self.validation(cancel)?.fault else { return Ok(Vec::new()) };
            let further = self.with_tools(cancel, |validator, input| match input {
                Input::Assembled { .. } => validator.further_faults(self.module, input, first),
                Input::Binary(_) => Ok(Vec::new()),
            })?;
            Ok([vec![first.clone()], further].concat())
        })
    }

    /// What removes the first of the `faults`.
    pub fn remedies(&self, faults: &[Fault], cancel: &Cancel) -> Result<Vec<Remedy>, Error> {
        self.with_tools(cancel, |validator, input| validator.remedies(self.module, input, faults))
    }

    fn with_tools<T>(
        &self,
        cancel: &Cancel,
        work: impl FnOnce(&Validator, Input) -> Result<T, backend::Error>,
    ) -> Result<T, Error> {
        let validator = Validator {
            validator: self.engine.tool(Program::SpirvVal).ok().cloned(),
            target: self.target()?.clone(),
            runner: self.engine.runner(cancel),
        };
        if let Some(bytes) = self.document().binary() {
            // With no validator, no tool at all would look at a binary.
            self.engine.tool(Program::SpirvVal)?;
            return Ok(work(&validator, Input::Binary(bytes))?);
        }
        let assembler = self.engine.tool(Program::SpirvAs)?;
        let environment = &self.assembled_for();
        Ok(work(&validator, Input::Assembled { assembler, environment })?)
    }

    fn setting(&self) -> Setting {
        let mut version = self.assembled_for().version();
        // A binary has its version whatever it is validated for.
        if self.document().binary().is_some()
            && let Some(own) = header_version(self.module)
        {
            version = own;
        }
        Setting {
            version,
            environment: self.environment(),
            validator_flags: self.target().map(|it| it.validator_flags.clone()).unwrap_or_default(),
            device: self.config.capabilities().map(<[String]>::to_vec),
        }
    }

    fn environment(&self) -> Environment {
        self.target().map(|target| target.environment.clone()).unwrap_or_default()
    }

    fn assembled_for(&self) -> Environment {
        self.resolution.assembled_for.clone().unwrap_or_else(|| self.environment())
    }
}

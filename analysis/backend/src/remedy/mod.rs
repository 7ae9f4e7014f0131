//! Explains a failure by experiment: what would have to be different for the tools to accept it?
//!
//! - `bench` makes a module that has this one fault, on which each change is tried.
//! - `options` tries other flags and other backends.
//! - `changes` proposes edits at the guilty place. `formula` and `expansions` write those that
//!   compute a value in another way.

mod bench;
mod changes;
mod expansions;
mod formula;
mod options;

use std::time::Instant;

use spirv_lens_base::Edit;
use spirv_lens_llvm::Module;

use self::bench::Bench;
pub(crate) use self::options::VALIDATOR_FLAGS;
use crate::backend::Backend;
use crate::error::Error;
use crate::fault::Fault;
use crate::message::Kind;
use crate::tools::Tool;

/// How many faults of a module get experiments. Each takes up to some twenty runs of the compiler.
const MOST_FAULTS: usize = 8;

/// A change that has been tried, and has removed a failure without bringing another.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    Extension(String),
    /// Other flags or other tools, as a clause.
    Setting(String),
    Change(Change),
}

/// Edits to the user's file.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// In the imperative, as in "compute each lane on its own".
    pub what: String,
    pub edits: Vec<Edit>,
    /// It is written so as to compute the same. Only running both can show that it does.
    pub is_meant_to_be_exact: bool,
}

/// What the experiments have shown about one fault.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub remedies: Vec<Remedy>,
    /// For a crash in a build with debug info, the backend's top frames.
    pub frames: Vec<String>,
    /// The budget has ended before this fault had its turn.
    pub is_skipped: bool,
}

impl Backend {
    /// One result for each of the module's `faults`. Remedies are only looked for where
    /// `needs_remedies`, and `backends` are those that are installed.
    #[doc(hidden)]
    pub fn experiment(
        &self,
        module: &Module,
        faults: &[Fault],
        needs_remedies: impl Fn(&Fault) -> bool,
        backends: &[Tool],
    ) -> Result<Vec<Findings>, Error> {
        let started = Instant::now();
        let mut turns = 0;
        let mut all = Vec::new();
        for fault in faults {
            let wants_remedies = fault.may_have_remedies() && needs_remedies(fault);
            let mut findings = Findings::default();
            if wants_remedies || fault.is_crash() {
                turns += 1;
                let has_budget =
                    turns <= MOST_FAULTS && started.elapsed() < self.runner.limits.time;
                if !has_budget {
                    findings.is_skipped = wants_remedies;
                } else if let Some(bench) = Bench::new(self, module, faults, fault)? {
                    findings.frames = bench.frames()?;
                    if wants_remedies {
                        findings.remedies = remedies(&bench, backends)?;
                    }
                }
            }
            all.push(findings);
        }
        Ok(all)
    }
}

/// The most useful comes first.
fn remedies(bench: &Bench, backends: &[Tool]) -> Result<Vec<Remedy>, Error> {
    let mut remedies = Vec::new();
    for change in changes::at_the_fault(bench) {
        if bench.passes_after(&change)? {
            remedies.push(Remedy::Change(change));
            break;
        }
    }
    remedies.extend(options::extension(bench)?);
    remedies.extend(options::validator_flag(bench)?);
    remedies.extend(options::version(bench)?);
    remedies.extend(options::level(bench)?);
    remedies.extend(options::other_backends(bench, backends)?);
    Ok(remedies)
}

impl Remedy {
    pub(crate) fn valid_with(validator_flag: &str, condition: &str) -> Self {
        Self::Setting(format!("it is valid {condition}: --validator-flag={validator_flag}"))
    }
}

impl Fault {
    /// Whether the IR is valid, and each try would end soon.
    #[doc(hidden)]
    pub fn may_have_remedies(&self) -> bool {
        let is_quick = matches!(
            self.failure.kind,
            Kind::Fatal
                | Kind::Crash
                | Kind::BrokenByBackend
                | Kind::BadMachineCode
                | Kind::Invalid
        );
        is_quick && self.extension.is_none()
    }

    #[doc(hidden)]
    pub fn is_crash(&self) -> bool {
        self.failure.kind == Kind::Crash && self.failure.program.is_compiler()
    }
}

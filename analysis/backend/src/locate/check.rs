//! Compiles a module again and again, with one more fault set aside each time.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Diagnostic, Severity, Target};
use spirv_lens_llvm::{Module, Name};
use spirv_lens_spirv::Binary;

use super::aside::set_aside;
use super::bisect::bisect;
use super::culprit::Culprit;
use super::genuine::is_genuine;
use super::{clues, wording};
use crate::backend::Backend;
use crate::compile::Outcome;
use crate::error::Error;
use crate::fault::Fault;
use crate::message::{Kind, ToolMessage};
use crate::rewrite::{Derived, Part};
use crate::runner::without_byte_order_mark;
use crate::verdict::Verdict;

const MOST_FAULTS: usize = 30;
/// After this many faults in one function, the search goes on with the others.
const MOST_FAULTS_PER_FUNCTION: usize = 8;
/// Setting aside a failure that the cutting has caused tends to cause the next.
const MOST_DOUBTFUL_FAILURES: usize = 4;
/// The search for further faults may take this many times the time limit of one process.
const SEARCH_TIME_FACTOR: u32 = 2;

const REST_OF_FUNCTION: &str = "the search in this function stopped here; it may have more faults";
const DOUBTFUL_FAILURE: &str = "there may be more faults: without this one the tools still fail, \
                                but perhaps only because it is missing";

impl Backend {
    /// Compiles and validates `module`, and locates each failure. `progress` sees the faults so far
    /// after each one.
    pub fn check(&self, module: &Module, progress: impl FnMut(&[Fault])) -> Result<Verdict, Error> {
        self.check_showing(module, |_| {}, progress)
    }

    /// The same, and `show` gets the output as soon as it is there, before it is validated.
    #[doc(hidden)]
    pub fn check_showing(
        &self,
        module: &Module,
        show: impl FnOnce(&Arc<Binary>) + Send,
        progress: impl FnMut(&[Fault]),
    ) -> Result<Verdict, Error> {
        let first = self.compile_showing(&without_byte_order_mark(module.text()), show)?;
        self.locate_all(module, &Derived::original(module), first, progress)
    }

    /// The same for `whole`, which is the `original` or a slice of it.
    pub(crate) fn check_derived(
        &self,
        original: &Module,
        whole: &Derived,
        progress: impl FnMut(&[Fault]),
    ) -> Result<Verdict, Error> {
        let first = self.compile(&without_byte_order_mark(whole.module.text()))?;
        self.locate_all(original, whole, first, progress)
    }

    /// Goes on from the outcome of compiling `whole`.
    fn locate_all(
        &self,
        original: &Module,
        whole: &Derived,
        Outcome { output, failure }: Outcome,
        mut progress: impl FnMut(&[Fault]),
    ) -> Result<Verdict, Error> {
        let mut verdict = Verdict { output, ..Verdict::default() };
        let Some(mut failure) = failure else { return Ok(verdict) };

        let started = Instant::now();
        let mut current = whole.clone();
        let mut culprit = locate(self, &current, &failure, verdict.output.as_deref())?;
        let mut faults_by_function: FxHashMap<Option<Name>, usize> = FxHashMap::default();
        let mut doubtful_failures = 0;
        loop {
            let is_fault = is_genuine(original, &current, &failure, &culprit);
            if is_fault {
                verdict.faults.push(wording::fault(self, &failure, &culprit));
                progress(&verdict.faults);
            } else {
                doubtful_failures += 1;
                note_unfinished(&mut verdict, DOUBTFUL_FAILURE);
            }

            let Some(step) = culprit.certain_step() else { break };
            if verdict.is_too_old() || doubtful_failures >= MOST_DOUBTFUL_FAILURES {
                break;
            }
            let found = verdict.faults.len();
            let is_late = started.elapsed() > self.runner.limits.time * SEARCH_TIME_FACTOR;
            if is_late || found >= MOST_FAULTS {
                let message = format!("the search stopped at fault {found}; there may be more");
                // This reason covers any that was noted before.
                verdict.unfinished = None;
                note_unfinished(&mut verdict, &message);
                break;
            }

            let function = culprit.within.module[step.item].name().cloned();
            let faults_in_function = faults_by_function.entry(function).or_default();
            *faults_in_function += 1;
            let whole_body = *faults_in_function >= MOST_FAULTS_PER_FUNCTION
                && matches!(step.part, Part::Instruction(_));
            if whole_body && is_fault {
                note_unfinished(&mut verdict, REST_OF_FUNCTION);
            }
            let Some(rest) = set_aside(&current, &culprit, whole_body) else { break };
            let outcome = self.compile(&rest.text)?;
            current = current.then(rest);

            let Some(next) = outcome.failure else {
                verdict.remainder = Some(current);
                if verdict.output.is_none() {
                    verdict.remainder_output = outcome.output;
                }
                break;
            };
            // The user's module had passed the earlier stages, so a failure there is our doing.
            if next.kind.stage() < failure.kind.stage() {
                break;
            }
            failure = next;
            culprit = locate(self, &current, &failure, outcome.output.as_deref())?;
            let span = culprit.source_span();
            if verdict.faults.iter().any(|fault| fault.diagnostic.span == span) {
                break;
            }
        }
        Ok(verdict)
    }
}

/// Follows the clues in the message if there are any, and bisects otherwise.
fn locate(
    backend: &Backend,
    current: &Derived,
    failure: &ToolMessage,
    output: Option<&Binary>,
) -> Result<Culprit, Error> {
    let by_clue = match (failure.kind, output) {
        (Kind::Syntax { line, column }, _) => Some(clues::syntax_error(current, line, column)),
        (Kind::ValidatorTooOld, _) => Some(Culprit::whole_module(current)),
        _ if is_about_the_triple(backend, failure) => Some(Culprit::whole_module(current)),
        (Kind::Verifier, _) => clues::printed_values(current, failure),
        (Kind::Fatal, _) => clues::refused_instruction(backend, current, failure)?,
        (Kind::Invalid, Some(output)) => {
            clues::invalid_instruction(backend, current, failure, output)?
        }
        _ => None,
    };
    if let Some(culprit) = by_clue {
        return Ok(culprit);
    }
    let mut culprit = bisect(backend, current, failure)?;
    if failure.kind == Kind::Invalid
        && let Some(output) = output
    {
        culprit.message = Some(clues::in_users_names(&current.module, failure, output, None));
    }
    Ok(culprit)
}

/// The output's version is too new, and the triple does not ask for one that would do.
fn is_about_the_triple(backend: &Backend, failure: &ToolMessage) -> bool {
    let Target { triple, environment, .. } = &backend.target;
    failure.validator.refused_version.is_some()
        && triple.with_version(environment.version()).as_ref() != Some(triple)
}

/// Notes at the last fault that there may be more. Of several reasons, the first is shown.
fn note_unfinished(verdict: &mut Verdict, message: &str) {
    let Some(last) = verdict.faults.last() else { return };
    let note = Diagnostic::new(Severity::Note, "backend/unfinished", last.diagnostic.span, message);
    verdict.unfinished.get_or_insert(note);
}

//! Puts each failure of the tools on the text that causes it.
//!
//! The tools stop at their first failure. Once that is located, its cause is set aside and the rest
//! is compiled again.

mod aside;
mod bisect;
mod clues;
mod newer;
mod refine;
mod steps;
mod wording;

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Diagnostic, Severity, Span, Symptom};
use spirv_lens_llvm::{Item, ItemId, Module, Name, Type};
use spirv_lens_spirv::Binary;

pub(crate) use self::bisect::Probe;
use crate::compile::Outcome;
use crate::message::{Kind, ToolMessage};
use crate::rewrite::{Derived, Step};
use crate::{Backend, Error};

const MOST_FAULTS: usize = 30;
/// After this many faults in one function, the search goes on with the others.
const MOST_FAULTS_PER_FUNCTION: usize = 4;
/// How many times the time limit of one process the search for further faults may take.
const SEARCH_TIME_FACTOR: u32 = 2;

/// What the tools make of a module.
#[derive(Debug, Default)]
pub struct Verdict {
    /// What the compiler wrote for the whole module, valid or not.
    pub output: Option<Arc<Binary>>,
    /// In the order in which they were found.
    pub faults: Vec<Fault>,
    /// Says why the search stopped, if more faults may remain.
    pub unfinished: Option<Diagnostic>,
    /// The module without its faults, if it had any and the tools accept the rest.
    pub remainder: Option<Derived>,
    /// What the compiler wrote for that, if it wrote nothing for the whole.
    pub remainder_output: Option<Arc<Binary>>,
}

impl Verdict {
    /// Whether the file has syntax from after the compiler's release.
    pub fn is_too_old(&self) -> bool {
        self.faults.iter().any(Fault::is_too_old)
    }

    /// Whether the compiler could read the text.
    pub fn has_parsed(&self) -> bool {
        self.faults.first().is_none_or(|first| !matches!(first.failure.kind, Kind::Syntax { .. }))
    }

    /// Whether the tools have accepted a module that has this text of the user's in it.
    pub fn accepts(&self, span: Span) -> bool {
        self.faults.iter().all(Fault::is_tolerated)
            || self.remainder.as_ref().is_some_and(|rest| rest.follow(span).is_some())
    }
}

impl Fault {
    /// Whether it only says that the output could not be validated.
    pub fn is_tolerated(&self) -> bool {
        self.diagnostic.severity != Severity::Error
    }

    /// What the tool's message is about.
    #[doc(hidden)]
    pub fn symptoms(&self) -> &[Symptom] {
        &self.symptoms
    }

    /// Whether the tool cannot parse the text, and a newer one could not either.
    #[doc(hidden)]
    pub fn is_syntax_error(&self) -> bool {
        self.diagnostic.code == "syntax/parse"
    }

    /// Whether the text has syntax from after the compiler's release.
    #[doc(hidden)]
    pub fn is_too_old(&self) -> bool {
        self.diagnostic.code == "backend/too-old"
    }

    /// Whether it says what is wrong. A crash, say, does not, and may be the effect of anything.
    #[doc(hidden)]
    pub fn names_a_cause(&self) -> bool {
        matches!(
            self.diagnostic.code,
            "backend/cannot-legalize" | "backend/missing-extension" | "backend/timeout"
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub diagnostic: Diagnostic,
    /// What the tool itself said, as a note.
    pub words: String,
    /// The extension that cures it.
    pub extension: Option<String>,
    pub(crate) failure: ToolMessage,
    pub(crate) symptoms: Vec<Symptom>,
}

/// What is to blame for a failure, in the module that was searched.
struct Culprit {
    within: Derived,
    /// `None` when the module fails as a whole.
    step: Option<Step>,
    /// A span of `within`, where that is more exact than the step's.
    span: Option<Span>,
    /// Wording that is better than the tool's.
    message: Option<String>,
    /// The type that is enough to cause the failure.
    ty: Option<Type>,
    /// The extension that cures it.
    extension: Option<String>,
    /// Spans of `within`.
    related: Vec<(Span, String)>,
    /// Why the place is only a guess.
    doubt: Option<&'static str>,
}

impl Culprit {
    fn new(within: &Derived, step: Option<Step>) -> Self {
        let (span, message, ty, extension, related, doubt) = Default::default();
        Self { within: within.clone(), step, span, message, ty, extension, related, doubt }
    }

    fn certain_step(&self) -> Option<Step> {
        self.step.filter(|_| self.doubt.is_none())
    }

    /// The place in the user's file.
    fn source_span(&self) -> Span {
        let module = &self.within.module;
        let whole_module = || module.triple().map(|(id, _)| module.absolute(id, module[id].span));
        let span = self.span.or(self.step.map(|step| step.span(module))).or_else(whole_module);
        span.map_or(Span::default(), |span| self.within.to_source(span))
    }
}

impl Backend {
    /// Compiles and validates `module`, and locates each failure. `progress` sees the faults so far
    /// after each one.
    pub fn check(&self, module: &Module, progress: impl FnMut(&[Fault])) -> Result<Verdict, Error> {
        self.check_derived(Derived::original(module), progress)
    }

    pub(crate) fn check_derived(
        &self,
        mut current: Derived,
        mut progress: impl FnMut(&[Fault]),
    ) -> Result<Verdict, Error> {
        let Outcome { output, failure } =
            self.compile(&crate::without_mark(current.module.text()))?;
        let mut verdict = Verdict { output, ..Verdict::default() };
        let Some(mut failure) = failure else { return Ok(verdict) };
        let (started, module) = (Instant::now(), &current.module.clone());
        let mut culprit = self.locate(&current, &failure, verdict.output.as_deref())?;
        let mut faults_by_function: FxHashMap<Option<Name>, usize> = FxHashMap::default();
        loop {
            verdict.faults.push(self.word(&failure, &culprit));
            progress(&verdict.faults);
            let Some(step) = culprit.certain_step().filter(|_| !verdict.is_too_old()) else {
                break;
            };
            if verdict.faults.len() >= MOST_FAULTS
                || started.elapsed() > self.runner.limits.time * SEARCH_TIME_FACTOR
            {
                let message = format!(
                    "the search stopped at fault {}; there may be more",
                    verdict.faults.len()
                );
                verdict.unfinished = Some(Diagnostic::new(
                    Severity::Note,
                    "backend/unfinished",
                    culprit.source_span(),
                    message,
                ));
                break;
            }
            let count = faults_by_function
                .entry(culprit.within.module[step.item].name().cloned())
                .or_default();
            *count += 1;
            let Some(rest) =
                aside::set_aside(&current, &culprit, *count >= MOST_FAULTS_PER_FUNCTION)
            else {
                break;
            };
            let outcome = self.compile(&rest.text)?;
            current = current.then(rest);
            let Some(next) = outcome.failure else {
                (verdict.remainder, verdict.remainder_output) =
                    (Some(current), outcome.output.filter(|_| verdict.output.is_none()));
                break;
            };
            // What follows is the effect of setting things aside, and not a fault of the user's, if
            // it is in a stage that the module had passed or has no certain place of its own.
            if next.kind.stage() < failure.kind.stage() {
                break;
            }
            (culprit, failure) = (self.locate(&current, &next, outcome.output.as_deref())?, next);
            let is_repeated =
                verdict.faults.iter().any(|fault| fault.diagnostic.span == culprit.source_span());
            if is_repeated
                || culprit.certain_step().is_none_or(|step| is_orphaned(module, &culprit, step))
            {
                break;
            }
        }
        Ok(verdict)
    }

    fn locate(
        &self,
        current: &Derived,
        failure: &ToolMessage,
        output: Option<&Binary>,
    ) -> Result<Culprit, Error> {
        let by_clue = match failure.kind {
            Kind::Syntax { line, column } => Some(clues::syntax_error(current, line, column)),
            Kind::ValidatorTooOld => Some(Culprit::new(current, None)),
            Kind::Verifier => clues::printed_values(current, failure),
            Kind::Fatal => self.unselected_instruction(current, failure)?,
            Kind::Invalid => output
                .map(|output| self.invalid_instruction(current, failure, output))
                .transpose()?
                .flatten(),
            _ => None,
        };
        let mut culprit = by_clue.map_or_else(|| self.bisect(current, failure), Ok)?;
        if let Some(output) =
            output.filter(|_| failure.kind == Kind::Invalid && culprit.message.is_none())
        {
            culprit.message = Some(Self::in_users_names(&current.module, failure, output, None));
        }
        Ok(culprit)
    }
}

/// Whether the culprit is a declaration that has lost its uses only by what was set aside.
fn is_orphaned(original: &Module, culprit: &Culprit, step: Step) -> bool {
    let item = &culprit.within.module[step.item];
    let is_named = |(_, user): (ItemId, &Arc<Item>)| {
        user.references.iter().any(|each| Some(&each.name) == item.name())
    };
    item.function().is_some() && !item.is_definition() && original.items().any(is_named)
}

/// The function that the tool's message names.
fn named_function(module: &Module, failure: &ToolMessage) -> Option<ItemId> {
    module
        .find_global(&Name::text(failure.function.as_ref()?))
        .filter(|&id| module[id].is_definition())
}

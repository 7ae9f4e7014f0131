//! A module that has one fault and no other, to try changes on.

use spirv_lens_base::{Edit, Span, Target};
use spirv_lens_llvm::{ItemKind, Module};

use super::Change;
use crate::backend::Backend;
use crate::compile::Outcome;
use crate::error::Error;
use crate::fault::Fault;
use crate::message::{self, Kind};
use crate::rewrite::{Derived, Part, Step, Without, slice, with_dependents};
use crate::runner::without_byte_order_mark;
use crate::surroundings::{INSTRUCTIONS_PER_SLICE, instruction_count, surroundings};

/// A crash that comes and goes would make any change look like a remedy, so a success after a crash
/// has to repeat this often.
const REPEATS_AFTER_A_CRASH: u32 = 2;

pub(super) struct Bench<'a> {
    pub backend: &'a Backend,
    /// The user's whole module.
    pub module: &'a Module,
    pub fault: &'a Fault,
    isolated: Derived,
    text: String,
}

impl<'a> Bench<'a> {
    /// `None` if the fault does not show without the others.
    pub fn new(
        backend: &'a Backend,
        module: &'a Module,
        faults: &[Fault],
        fault: &'a Fault,
    ) -> Result<Option<Self>, Error> {
        let alone = without_others(module, faults, fault);
        let sliced = sliced(&alone, fault.diagnostic.span);
        for isolated in sliced.into_iter().chain([alone]) {
            let text = without_byte_order_mark(isolated.module.text());
            let failure = backend.compile(&text)?.failure;
            if failure.is_some_and(|failure| fault.failure.recurs_as(&failure)) {
                return Ok(Some(Self { backend, module, fault, isolated, text }));
            }
        }
        Ok(None)
    }

    /// The step of the user's module that is to blame.
    pub fn step(&self) -> Step {
        step_at(self.module, self.fault.diagnostic.span)
    }

    pub fn is_shader(&self) -> bool {
        self.module.is_shader(&self.backend.target.triple)
    }

    /// The backend with a target that `change` has changed.
    pub fn with_target(&self, change: impl FnOnce(&mut Target)) -> Backend {
        let mut backend = self.backend.clone();
        change(&mut backend.target);
        backend
    }

    /// `None` if the backend refuses its flags.
    pub fn outcome_with(&self, backend: &Backend) -> Result<Option<Outcome>, Error> {
        outcome(backend, &self.text)
    }

    pub fn passes_with(&self, backend: &Backend) -> Result<bool, Error> {
        self.passes(backend, &self.text)
    }

    pub fn passes_after(&self, change: &Change) -> Result<bool, Error> {
        let end_of_file = Span::at(self.module.text().len() as u32);
        let mut edits = Vec::new();
        for edit in &change.edits {
            let span = if edit.span == end_of_file {
                Some(Span::at(self.text.len() as u32))
            } else {
                self.isolated.follow(edit.span)
            };
            // What is not on the bench needs no change.
            edits.extend(span.map(|span| Edit::replace(span, &edit.text)));
        }
        edits.sort();
        let mut text = self.text.clone();
        for edit in edits.iter().rev() {
            text.replace_range(edit.span.range(), &edit.text);
        }
        self.passes(self.backend, &text)
    }

    fn passes(&self, backend: &Backend, text: &str) -> Result<bool, Error> {
        if self.fault.is_intermittent {
            return Ok(false);
        }
        let repeats = if self.fault.is_crash() { REPEATS_AFTER_A_CRASH } else { 0 };
        for repeat in 0..=repeats {
            let mut backend = backend.clone();
            backend.runner.cache = backend.runner.cache.for_repeat(repeat);
            if outcome(&backend, text)?.is_none_or(|outcome| outcome.failure.is_some()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Where in the backend it crashes, if it does and has the debug info to tell.
    pub fn frames(&self) -> Result<Vec<String>, Error> {
        if self.fault.failure.kind != Kind::Crash {
            return Ok(Vec::new());
        }
        let mut backend = self.backend.clone();
        backend.runner.cache = backend.runner.cache.with_symbols();
        let run = backend.run_compiler(&self.text, &[crate::compiler::BINARY])?;
        Ok(message::backend_frames(&run.stderr))
    }
}

fn outcome(backend: &Backend, text: &str) -> Result<Option<Outcome>, Error> {
    match backend.compile(text) {
        Ok(outcome) => Ok(Some(outcome)),
        Err(Error::Options(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

fn without_others(module: &Module, faults: &[Fault], kept: &Fault) -> Derived {
    let own = step_at(module, kept.diagnostic.span);
    let mut others = Vec::new();
    for fault in faults.iter().filter(|fault| !fault.is_tolerated()) {
        let step = step_at(module, fault.diagnostic.span);
        let can_go = matches!(module[step.item].kind, ItemKind::Function(_) | ItemKind::Global(_));
        if step != own && can_go {
            others.push(step);
        }
    }
    let original = Derived::original(module);
    if others.is_empty() {
        return original;
    }
    original.then(Without::new(module, with_dependents(module, others)).write())
}

/// In a large module, only the functions around `place`, which is a span of the user's file.
fn sliced(whole: &Derived, place: Span) -> Option<Derived> {
    let module = &whole.module;
    if instruction_count(module, module.definitions().map(|(id, _)| id)) <= INSTRUCTIONS_PER_SLICE {
        return None;
    }
    let function = module.item_at(whole.follow(place)?.start);
    if !module[function].is_definition() {
        return None;
    }
    Some(whole.then(slice(module, &surroundings(module, function))))
}

/// The instruction at `span`, or else the item.
fn step_at(module: &Module, span: Span) -> Step {
    let item = module.item_at(span.start);
    let function = module[item].function();
    match function.and_then(|function| function.instruction_at(span.start - module.start(item))) {
        Some(index) => Step { item, part: Part::Instruction(index) },
        None => Step::of_item(item),
    }
}

//! Finds the cause of any failure by compiling less and less of the module.

use std::time::Duration;

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{ItemId, Module};

use super::{Culprit, named_function, steps};
use crate::message::{Kind, ToolMessage};
use crate::rewrite::{Derived, Part, Rewritten, Step, Without};
use crate::{Backend, Error, instruction_count, parallel};

/// In a module with more instructions, it pays to look for the function first.
const SMALL_MODULE: usize = 1000;
/// While looking for a hang, a run counts as hanging after this share of the time limit.
const HANG_DIVISOR: u32 = 10;
const SHORTEST_HANG: Duration = Duration::from_secs(1);

/// Tells whether a module fails in one particular way.
pub(crate) struct Probe {
    pub backend: Backend,
    pub failure: ToolMessage,
}

impl Probe {
    pub fn new(backend: &Backend, failure: &ToolMessage) -> Self {
        let mut backend = backend.clone();
        backend.runner.cache = backend.runner.cache.for_copies();
        if failure.program.is_compiler() {
            backend.validator = None;
        }
        if failure.kind == Kind::Timeout {
            backend.runner.limits.time = (backend.runner.limits.time / HANG_DIVISOR)
                .max(SHORTEST_HANG)
                .min(backend.runner.limits.time);
        }
        Self { backend, failure: failure.clone() }
    }

    pub fn fails(&self, module: &Rewritten) -> Result<bool, Error> {
        self.fails_on(&module.text)
    }

    pub fn fails_on(&self, text: &str) -> Result<bool, Error> {
        Ok(self.backend.compile(text)?.failure.is_some_and(|found| self.failure.recurs_as(&found)))
    }

    /// The least `count` up to `most` for which `module(count)` fails, given that `module(most)`
    /// does.
    pub fn least_failing(
        &self,
        mut most: usize,
        module: impl Fn(usize) -> Rewritten,
    ) -> Result<usize, Error> {
        let mut least = 0;
        while least < most {
            let middle = least.midpoint(most);
            if self.fails(&module(middle))? {
                most = middle;
            } else {
                least = middle + 1;
            }
        }
        Ok(most)
    }
}

impl Backend {
    pub(super) fn bisect(
        &self,
        current: &Derived,
        failure: &ToolMessage,
    ) -> Result<Culprit, Error> {
        let mut probe = Probe::new(self, failure);
        let mut scope = narrow(&probe, current)?;
        if scope.is_none() && !failure.frames.is_empty() {
            // After memory corruption, the stack differs from run to run.
            probe.failure.frames.clear();
            scope = narrow(&probe, current)?;
        }
        let Some(scope) = scope else {
            let step = named_function(&current.module, failure)
                .map(|item| Step { item, part: Part::Item });
            let doubt = Some("the failure did not repeat on a copy of the module");
            return Ok(Culprit { doubt, ..Culprit::new(current, step) });
        };
        let steps = steps::in_order(&scope.module);
        let prefix =
            |count: usize| Without::new(&scope.module, steps[count..].iter().copied()).write();
        let mut count = probe.least_failing(steps.len(), prefix)?;
        if !probe.failure.frames.is_empty() && count > 0 {
            // If the pass crashes without the last step too, that step has only changed where the
            // same fault strikes.
            let lenient = Probe {
                backend: probe.backend.clone(),
                failure: ToolMessage { frames: Vec::new(), ..failure.clone() },
            };
            if lenient.fails(&prefix(count - 1))? {
                (count, probe) = (lenient.least_failing(count - 1, prefix)?, lenient);
            }
        }
        let Some(last) = count.checked_sub(1) else { return Ok(Culprit::new(current, None)) };
        if failure.kind == Kind::Timeout {
            // A module that is merely large crosses the limit at some instruction too, but comes
            // close without it.
            let mut impatient = probe;
            impatient.backend.runner.limits.time /= 2;
            let doubt = impatient
                .fails(&prefix(last))?
                .then_some("the code before it is slow to compile as well");
            return Ok(Culprit { doubt, ..Culprit::new(&scope, Some(steps[last])) });
        }
        probe.refine(&scope, &steps, last)
    }
}

/// A part of the module that still fails, with few functions. `None` if not even a copy of the
/// whole does.
fn narrow(probe: &Probe, current: &Derived) -> Result<Option<Derived>, Error> {
    let module = &current.module;
    let failing = |functions: &[ItemId]| {
        let part = only_functions(probe, module, functions);
        Ok::<_, Error>(probe.fails(&part)?.then_some(part))
    };
    if let Some(named) = named_function(module, &probe.failure)
        && let Some(part) = failing(&[named])?
    {
        return Ok(Some(current.then(part)));
    }
    let all: Vec<ItemId> = module.definitions().map(|(id, _)| id).collect();
    let (mut functions, mut smallest) = (all.as_slice(), None);
    while functions.len() > 1 && instruction_count(module, functions.iter().copied()) > SMALL_MODULE
    {
        let (first, second) = functions.split_at(functions.len() / 2);
        (functions, smallest) = match parallel::both(|| failing(first), || failing(second)) {
            (Err(error), _) | (_, Err(error)) => return Err(error),
            (Ok(Some(part)), _) => (first, Some(part)),
            (_, Ok(Some(part))) => (second, Some(part)),
            _ => break,
        };
    }
    let part = smallest.map_or_else(|| failing(&all), |part| Ok(Some(part)))?;
    Ok(part.map(|part| current.then(part)))
}

/// The module with no function but these and their callees. A shader's entry points stay, as stubs.
fn only_functions(probe: &Probe, module: &Module, functions: &[ItemId]) -> Rewritten {
    let kept: FxHashSet<ItemId> =
        steps::callees_first(module, functions.iter().copied()).into_iter().collect();
    let omitted =
        module.definitions().filter(|(id, _)| !kept.contains(id)).flat_map(|(item, function)| {
            let stays = probe.backend.target.triple.is_vulkan() && module.is_entry_point(function);
            [Some(Part::Body), (!stays).then_some(Part::Item)]
                .into_iter()
                .flatten()
                .map(move |part| Step { item, part })
        });
    Without::new(module, omitted).write()
}

//! Finds the cause of any failure by compiling less and less of the module.

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{ItemId, Module};

use super::culprit::Culprit;
use super::limit::is_costly_by_itself;
use super::refine::refine;
use super::steps::{Steps, callees_first};
use crate::backend::Backend;
use crate::error::Error;
use crate::message::{Kind, ToolMessage};
use crate::parallel;
use crate::probe::{Probe, Recurrence};
use crate::rewrite::{Derived, Part, Rewritten, Step, Without};
use crate::runner::without_byte_order_mark;
use crate::surroundings::instruction_count;

/// In a module with more instructions, it pays to look for the function first.
const SMALL_MODULE: usize = 1000;
/// A crash that reads stray memory depends on where the system has put things, which differs from
/// run to run. One that strikes in every second run goes unnoticed in 1 of 256 searches.
const RUNS_OF_A_CRASH: u32 = 9;

/// Looks for the first step from which on the module fails in this way.
pub(super) fn bisect(
    backend: &Backend,
    current: &Derived,
    failure: &ToolMessage,
) -> Result<Culprit, Error> {
    let mut probe = Probe::new(backend, failure);
    let mut failing = narrow(&probe, &current.module)?;
    if failing.is_none() && probe.compares_stacks() {
        // After memory corruption, the stack differs from run to run.
        probe = probe.ignoring_stacks();
        failing = narrow(&probe, &current.module)?;
    }
    let recurrence = recurrence(&probe, &current.module, failing.as_ref())?;
    if recurrence == Recurrence::Always {
        return search(probe, current, failing);
    }

    let probe = probe.persistent();
    let failing = narrow(&probe, &current.module)?;
    let mut culprit = search(probe, current, failing)?;
    culprit.is_intermittent = recurrence == Recurrence::Sometimes;
    culprit.doubt = Some("the outcome differs from run to run on the same input");
    Ok(culprit)
}

/// Whether a run of the tools can be trusted to repeat. It is tried on the `failing` part of the
/// module, which is cheaper, and on the whole only if that part is erratic or missing.
fn recurrence(
    probe: &Probe,
    whole: &Module,
    failing: Option<&Rewritten>,
) -> Result<Recurrence, Error> {
    let runs = match probe.failure.kind {
        Kind::Crash => RUNS_OF_A_CRASH,
        // The same stray memory can end up in the output.
        Kind::Invalid => 2,
        _ => return Ok(Recurrence::Always),
    };
    let of_whole =
        || probe.recurrence(&without_byte_order_mark(whole.text()), 1..=2 * RUNS_OF_A_CRASH);
    match failing {
        None => of_whole(),
        Some(part) if probe.recurrence(&part.text, 1..=runs)? == Recurrence::Always => {
            Ok(Recurrence::Always)
        }
        Some(_) => Ok(of_whole()?.max(Recurrence::Varying)),
    }
}

/// Finds the step in the `failing` part of `current`.
fn search(
    mut probe: Probe,
    current: &Derived,
    failing: Option<Rewritten>,
) -> Result<Culprit, Error> {
    let is_past_limit = matches!(probe.failure.kind, Kind::Timeout | Kind::OutOfMemory);
    let Some(failing) = failing else {
        if is_past_limit {
            return Ok(Culprit::whole_module(current));
        }
        return Ok(Culprit {
            step: probe.failure.function_in(&current.module).map(Step::of_item),
            doubt: Some("the failure did not repeat on a copy of the module"),
            ..Culprit::whole_module(current)
        });
    };
    let scope = current.then(failing);

    let steps = Steps::of(&scope.module);
    let prefix = |count: usize| steps.prefix(count).write();
    let mut count = probe.least_failing(steps.in_order.len(), prefix)?;
    if count > 0 && probe.compares_stacks() {
        // If the pass crashes without the last step too, that step has only changed where the same
        // fault strikes.
        let lenient = probe.ignoring_stacks();
        if lenient.fails(&prefix(count - 1))? {
            count = lenient.least_failing(count - 1, prefix)?;
            probe = lenient;
        }
    }
    let Some(last) = count.checked_sub(1) else { return Ok(Culprit::whole_module(current)) };
    if is_past_limit && !is_costly_by_itself(&probe, &scope.module, &steps, last)? {
        return Ok(Culprit::whole_module(current));
    }
    if probe.failure.kind == Kind::Timeout {
        return Ok(Culprit::at(&scope, steps.in_order[last]));
    }
    refine(&probe, &scope, &steps, last)
}

/// A part of the module that still fails, with few functions. `None` if not even a copy of the
/// whole does.
fn narrow(probe: &Probe, module: &Module) -> Result<Option<Rewritten>, Error> {
    let try_only = |functions: &[ItemId]| failing_part(probe, module, functions);
    if let Some(named) = probe.failure.function_in(module)
        && let Some(part) = try_only(&[named])?
    {
        return Ok(Some(part));
    }
    let all: Vec<ItemId> = module.definitions().map(|(id, _)| id).collect();
    let mut functions = all.as_slice();
    let mut smallest = None;
    while functions.len() > 1 && instruction_count(module, functions.iter().copied()) > SMALL_MODULE
    {
        let (first, second) = functions.split_at(functions.len() / 2);
        let (of_first, of_second) = parallel::both(|| try_only(first), || try_only(second));
        let (half, part) = match (of_first?, of_second?) {
            (Some(part), _) => (first, part),
            (None, Some(part)) => (second, part),
            // It takes functions of both halves.
            (None, None) => break,
        };
        functions = half;
        smallest = Some(part);
    }
    if smallest.is_some() { Ok(smallest) } else { try_only(&all) }
}

/// The module with no function but these and their callees, if that still fails. A shader's entry
/// points stay, as stubs.
fn failing_part(
    probe: &Probe,
    module: &Module,
    functions: &[ItemId],
) -> Result<Option<Rewritten>, Error> {
    let kept = FxHashSet::from_iter(callees_first(module, functions.iter().copied()));
    let is_shader = probe.backend.target.triple.is_vulkan();
    let mut omitted = Vec::new();
    for (item, function) in module.definitions() {
        if kept.contains(&item) {
            continue;
        }
        omitted.push(Step { item, part: Part::Body });
        let has_to_stay = is_shader && module.is_entry_point(function);
        if !has_to_stay {
            omitted.push(Step::of_item(item));
        }
    }
    let part = Without::new(module, omitted).write();
    Ok(if probe.fails(&part)? { Some(part) } else { None })
}

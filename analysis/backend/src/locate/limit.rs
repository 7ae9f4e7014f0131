//! Tells a step that takes too much time or memory from a module that is merely large.
//!
//! A large module crosses the limit at some step too, but comes close to it without that step.

use spirv_lens_llvm::Module;

use super::refine::live_inputs;
use super::steps::Steps;
use crate::cache::Cache;
use crate::error::Error;
use crate::message::Kind;
use crate::probe::Probe;

/// A guilty step makes the compiler at least this many times as slow.
const SLOWDOWN: u32 = 4;
/// A guilty step takes at least this fraction of the memory limit.
const MEMORY_DIVISOR: u64 = 4;

/// Whether the steps before the one at `last` stay well within the limit that it crosses.
pub(super) fn is_costly_by_itself(
    probe: &Probe,
    module: &Module,
    steps: &Steps,
    last: usize,
) -> Result<bool, Error> {
    let mut strict = probe.clone();
    // The cache knows that a run has ended, and not how long it took.
    strict.backend.runner.cache = Cache::default();
    let limits = &mut strict.backend.runner.limits;
    if probe.failure.kind == Kind::Timeout {
        let patient = probe.with_more_time();
        // On a busy machine any run can be late once.
        if !patient.fails(&steps.prefix(last + 1).write())? {
            return Ok(false);
        }
        limits.time = patient.backend.runner.limits.time / SLOWDOWN;
    } else {
        limits.memory = limits.memory.map(|bytes| bytes - bytes / MEMORY_DIVISOR);
    }

    // Without a use, all that the step is computed from would be dropped, and cost nothing.
    let inputs = live_inputs(&probe.backend, module, steps.in_order[last], &steps.in_order[..last]);
    let before = steps.prefix(last).keeping_alive(&inputs).write();
    Ok(!strict.fails(&before)?)
}

//! Asks whether another module fails in the same way. Locating and reducing are both built on this.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::backend::Backend;
use crate::error::Error;
use crate::message::{Kind, ToolMessage};
use crate::parallel;
use crate::rewrite::Rewritten;

/// Looking for a hang takes many runs, so each counts as hanging after this fraction of the time
/// limit.
const HANG_DIVISOR: u32 = 10;
const SHORTEST_HANG: Duration = Duration::from_secs(1);
/// A failure that shows in every second run escapes this many runs once in 65,000 times.
const RUNS_FOR_AN_ERRATIC_FAILURE: u32 = 16;

/// Tells whether a module fails in one particular way.
#[derive(Clone)]
pub(crate) struct Probe {
    pub backend: Backend,
    pub failure: ToolMessage,
    /// A module passes only if this many runs do.
    runs: u32,
    /// The user's time limit, of which a probe for a hang takes only a part.
    time_limit: Duration,
}

/// How a failure fares when the same module is compiled again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Recurrence {
    Always,
    /// Each run fails with the same kind of failure, though not with this very one.
    Varying,
    Sometimes,
}

impl Probe {
    pub fn new(backend: &Backend, failure: &ToolMessage) -> Self {
        let mut backend = backend.clone();
        if failure.program.is_compiler() {
            backend.validator = None;
        }
        let time_limit = backend.runner.limits.time;
        if failure.kind == Kind::Timeout {
            backend.runner.limits.time =
                (time_limit / HANG_DIVISOR).max(SHORTEST_HANG).min(time_limit);
        }
        backend.runner.cache = backend.runner.cache.for_repeat(1);
        Self { backend, failure: failure.clone(), runs: 1, time_limit }
    }

    /// Whether a crash counts only if it has the same stack.
    pub fn compares_stacks(&self) -> bool {
        !self.failure.frames.is_empty()
    }

    /// The probe for which the same crash in the same pass counts, whatever its stack.
    pub fn ignoring_stacks(&self) -> Self {
        let mut lenient = self.clone();
        lenient.failure.frames.clear();
        lenient
    }

    /// The probe for a failure that does not show in every run.
    pub fn persistent(&self) -> Self {
        Self { runs: RUNS_FOR_AN_ERRATIC_FAILURE, ..self.ignoring_stacks() }
    }

    /// The probe that waits twice as long, as far as the user's limit allows.
    pub fn with_more_time(&self) -> Self {
        let mut patient = self.clone();
        let limits = &mut patient.backend.runner.limits;
        limits.time = (limits.time * 2).min(self.time_limit);
        patient
    }

    pub fn fails(&self, module: &Rewritten) -> Result<bool, Error> {
        self.fails_on(&module.text)
    }

    pub fn fails_on(&self, text: &str) -> Result<bool, Error> {
        for repeat in 1..=self.runs {
            if self.run(text, repeat)?.is_some_and(|found| self.failure.recurs_as(&found)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Compiles `text` once for each of the `repeats`. The stacks of crashes are not compared.
    pub fn recurrence(
        &self,
        text: &str,
        repeats: RangeInclusive<u32>,
    ) -> Result<Recurrence, Error> {
        let wanted = self.ignoring_stacks().failure;
        let mut worst = Recurrence::Always;
        for found in parallel::map(&Vec::from_iter(repeats), |&repeat| self.run(text, repeat)) {
            worst = worst.max(match found? {
                Some(found) if wanted.recurs_as(&found) => Recurrence::Always,
                Some(found) if found.kind == wanted.kind => Recurrence::Varying,
                _ => Recurrence::Sometimes,
            });
        }
        Ok(worst)
    }

    fn run(&self, text: &str, repeat: u32) -> Result<Option<ToolMessage>, Error> {
        let mut backend = self.backend.clone();
        backend.runner.cache = backend.runner.cache.for_repeat(repeat);
        Ok(backend.compile(text)?.failure)
    }

    /// A binary search for the least `n` for which `module(n)` fails. The caller knows that
    /// `module(most)` does.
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

//! Asks whether another module fails in the same way. Locating and reducing are both built on this.

use std::time::Duration;

use crate::backend::Backend;
use crate::error::Error;
use crate::message::{Kind, ToolMessage};
use crate::rewrite::Rewritten;

/// Looking for a hang takes many runs, so each counts as hanging after this fraction of the time
/// limit.
const HANG_DIVISOR: u32 = 10;
const SHORTEST_HANG: Duration = Duration::from_secs(1);

/// Tells whether a module fails in one particular way.
#[derive(Clone)]
pub(crate) struct Probe {
    pub backend: Backend,
    pub failure: ToolMessage,
}

impl Probe {
    pub fn new(backend: &Backend, failure: &ToolMessage) -> Self {
        let mut backend = backend.clone();
        backend.runner.cache = backend.runner.cache.for_probes();
        if failure.program.is_compiler() {
            backend.validator = None;
        }
        if failure.kind == Kind::Timeout {
            let limit = backend.runner.limits.time;
            backend.runner.limits.time = (limit / HANG_DIVISOR).max(SHORTEST_HANG).min(limit);
        }
        Self { backend, failure: failure.clone() }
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

    pub fn fails(&self, module: &Rewritten) -> Result<bool, Error> {
        self.fails_on(&module.text)
    }

    pub fn fails_on(&self, text: &str) -> Result<bool, Error> {
        let outcome = self.backend.compile(text)?;
        Ok(outcome.failure.is_some_and(|found| self.failure.recurs_as(&found)))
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

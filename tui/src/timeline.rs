//! The passes of one function, with one of them shown.

use spirv_lens_engine::{LineChange, Passes, Step, StepLine};

pub struct Timeline {
    pub passes: Passes,
    /// The line of the file that is followed.
    pub line: u32,
    pub step: usize,
    /// The first of [`Self::lines`] in sight.
    pub top: usize,
    pub shows_only_line: bool,
}

/// What stays in sight above the first line of interest.
const CONTEXT: usize = 3;

impl Timeline {
    /// Starts at the pass that fails, if one does.
    pub fn new(passes: Passes, line: u32) -> Self {
        let step = passes.steps.iter().position(|step| step.failure.is_some()).unwrap_or(0);
        let mut timeline = Self { passes, line, step, top: 0, shows_only_line: false };
        timeline.show(step);
        timeline
    }

    pub fn current(&self) -> &Step {
        &self.passes.steps[self.step]
    }

    pub fn lines(&self) -> impl Iterator<Item = &StepLine> {
        self.current()
            .lines
            .iter()
            .filter(|each| !self.shows_only_line || each.line == Some(self.line))
    }

    /// Scrolls to the followed line, or else to the first change.
    pub fn show(&mut self, step: usize) {
        self.step = step.min(self.passes.steps.len() - 1);
        let first = self
            .lines()
            .position(|each| each.line == Some(self.line))
            .or_else(|| self.lines().position(|each| each.change != LineChange::Kept));
        self.top = first.unwrap_or(0).saturating_sub(CONTEXT);
    }
}

//! The passes of one function, with one of them shown.

use spirv_lens_engine::{LineChange, Passes, Step, StepLine};

/// How many lines stay in sight above the first line of interest.
const CONTEXT: usize = 3;

pub struct Timeline {
    pub passes: Passes,
    /// The line of the file that is followed.
    pub line: u32,
    /// The index of the step that is shown.
    pub step: usize,
    /// The first of [`Self::lines`] in sight.
    pub top: usize,
    /// Whether all code is hidden that is not for the followed line.
    pub shows_only_line: bool,
}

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

    /// Whether the code is for the followed line.
    pub fn follows(&self, code: &StepLine) -> bool {
        code.line == Some(self.line)
    }

    /// The code of the current step that is not hidden.
    pub fn lines(&self) -> impl Iterator<Item = &StepLine> {
        self.current().lines.iter().filter(|code| !self.shows_only_line || self.follows(code))
    }

    /// Shows a step, scrolled to the followed line or else to its first change.
    pub fn show(&mut self, step: usize) {
        self.step = step.min(self.passes.steps.len() - 1);
        let followed = self.lines().position(|code| self.follows(code));
        let changed = self.lines().position(|code| code.change != LineChange::Kept);
        self.top = followed.or(changed).unwrap_or(0).saturating_sub(CONTEXT);
    }

    /// Shows the first step of that name, if there is one.
    pub fn show_named(&mut self, name: &str) {
        if let Some(step) = self.passes.steps.iter().position(|step| step.name == name) {
            self.show(step);
        }
    }

    pub fn toggle_only_line(&mut self) {
        self.shows_only_line = !self.shows_only_line;
        self.show(self.step);
    }

    pub fn scroll(&mut self, by: isize) {
        let last = self.lines().count().saturating_sub(1);
        self.top = self.top.saturating_add_signed(by).min(last);
    }
}

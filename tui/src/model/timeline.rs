//! The passes of one function, with one of them shown.

use std::borrow::Cow;

use spirv_lens_engine::{LineChange, Passes, Step, StepLine};

use super::file::{Direction, Ids};
use super::search::pattern_of;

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
    /// The one of [`Self::lines`] that the last search has found.
    pub found: Option<usize>,
}

impl Timeline {
    /// Starts at the pass that fails, if one does.
    pub fn new(passes: Passes, line: u32) -> Self {
        let step = passes.steps.iter().position(|step| step.failure.is_some()).unwrap_or(0);
        let mut timeline = Self { passes, line, step, top: 0, shows_only_line: false, found: None };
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
        self.found = None;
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

    /// Goes to the next code that has `text`, in this step or in another, and tells whether there is
    /// any. It wraps round at the ends.
    pub fn find(&mut self, text: &str, direction: Direction, ids: Ids) -> bool {
        let Some(pattern) = pattern_of(text) else { return false };
        let mut matches = Vec::new();
        for (index, step) in self.passes.steps.iter().enumerate() {
            let shown =
                step.lines.iter().filter(|code| !self.shows_only_line || self.follows(code));
            let found =
                shown.enumerate().filter(|(_, code)| pattern.is_match(&text_of(step, code, ids)));
            matches.extend(found.map(|(line, _)| (index, Some(line))));
        }
        let here = (self.step, self.found);
        let next = match direction {
            Direction::Forward => matches.iter().find(|&&it| it > here).or(matches.first()),
            Direction::Backward => matches.iter().rfind(|&&it| it < here).or(matches.last()),
        };
        let Some(&(step, found)) = next else { return false };
        (self.step, self.found) = (step, found);
        self.top = found.unwrap_or(0).saturating_sub(CONTEXT);
        true
    }

    pub fn text<'a>(&self, code: &'a StepLine, ids: Ids) -> Cow<'a, str> {
        text_of(self.current(), code, ids)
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

fn text_of<'a>(step: &Step, code: &'a StepLine, ids: Ids) -> Cow<'a, str> {
    match ids {
        Ids::Named => step.readable(code),
        Ids::Raw => Cow::Borrowed(&code.text),
    }
}

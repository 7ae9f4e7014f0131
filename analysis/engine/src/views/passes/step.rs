//! What one pass has changed in a function.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use spirv_lens_backend::{Dump, Stop};

use super::readable::readable;
use crate::document::{common_lines, without_numbers};
use crate::reference::{callable, pass_sentence};

#[derive(Debug)]
pub struct Step {
    /// As `-print-after` takes it, or `input` or `output`.
    pub name: String,
    pub title: String,
    pub explanation: Option<&'static str>,
    pub form: Form,
    /// The function after the step, with the lines that it has removed. A step to another form
    /// removes none.
    pub lines: Vec<StepLine>,
    /// The bookkeeping intrinsics that it adds calls of, each with what it is for.
    pub intrinsics: Vec<(&'static str, &'static str)>,
    /// What the backend said, if it fails in this step. The lines are then those that it started
    /// with.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Ir,
    MachineIr,
    Spirv,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepLine {
    pub text: String,
    /// The line of the file that it is for.
    pub line: Option<u32>,
    pub change: LineChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineChange {
    Kept,
    Added,
    Removed,
}

/// A line of the function after a pass.
pub(super) struct Line {
    pub text: String,
    /// The line of the file that it is for.
    pub line: Option<u32>,
}

impl Step {
    pub(super) fn after(
        previous: Option<&Self>,
        name: &str,
        title: &str,
        form: Form,
        new: Vec<Line>,
    ) -> Self {
        let old: Vec<&StepLine> = match previous {
            Some(previous) if previous.form == form => previous.result().collect(),
            _ => Vec::new(),
        };
        let lines = changes(&old, new, form);
        let mut intrinsics = Vec::new();
        if form == Form::Ir {
            let added = lines.iter().filter(|line| line.change == LineChange::Added);
            intrinsics = Self::intrinsics_called_by(added);
        }
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            explanation: pass_sentence(name),
            form,
            lines,
            intrinsics,
            failure: None,
        }
    }

    pub(super) fn failed(previous: Option<&Self>, stop: Stop) -> Self {
        let mut lines = Vec::new();
        for line in previous.into_iter().flat_map(Self::result) {
            lines.push(StepLine { change: LineChange::Kept, ..line.clone() });
        }
        let explanation = if stop.title.as_deref() == Some(Stop::UNKNOWN_PASS) {
            Some("The backend does not say which pass fails, or fails outside its passes.")
        } else {
            pass_sentence(&stop.pass)
        };
        Self {
            explanation,
            name: stop.pass,
            title: stop.title.unwrap_or_else(|| "Reading the module".to_owned()),
            form: previous.map_or(Form::Ir, |previous| previous.form),
            lines,
            intrinsics: Vec::new(),
            failure: Some(stop.message),
        }
    }

    /// Whether it has the form of the step before it, and so shows changes.
    pub fn is_diff(&self) -> bool {
        self.lines.iter().any(|line| line.change != LineChange::Kept)
    }

    /// One of its lines, with names in place of the numbers that stand for enumerants and strings.
    #[doc(hidden)]
    pub fn readable<'a>(&self, line: &'a StepLine) -> Cow<'a, str> {
        if self.form == Form::Spirv { Cow::Borrowed(&line.text) } else { readable(&line.text) }
    }

    /// Whether it changes the code for a line of the file. A step to another form marks no code as
    /// changed, though it has rewritten all.
    #[doc(hidden)]
    pub fn changes_line(&self, line: u32) -> bool {
        let has_new_form = !self.is_diff() && self.failure.is_none() && self.name != "input";
        let is_changed = |code: &StepLine| has_new_form || code.change != LineChange::Kept;
        self.lines.iter().any(|code| code.line == Some(line) && is_changed(code))
    }

    /// The function after the step.
    pub fn result(&self) -> impl Iterator<Item = &StepLine> {
        self.lines.iter().filter(|line| line.change != LineChange::Removed)
    }

    /// Whether it is a pass of the SPIR-V backend, and not one that LLVM runs for every target.
    #[doc(hidden)]
    pub fn is_spirv_pass(&self) -> bool {
        self.name.contains("spirv")
    }

    /// The bookkeeping intrinsics that these lines of IR call, each with what it is for.
    #[doc(hidden)]
    pub fn intrinsics_called_by<'a>(
        lines: impl IntoIterator<Item = &'a StepLine>,
    ) -> Vec<(&'static str, &'static str)> {
        let mut intrinsics = Vec::new();
        for line in lines {
            for called in Dump::globals_in(&line.text).filter_map(callable) {
                // Users never declare those that the backend keeps for itself.
                if called.declaration.is_none() {
                    intrinsics.push((called.name, called.sentence));
                }
            }
        }
        intrinsics.sort_unstable();
        intrinsics.dedup();
        intrinsics
    }
}

/// The `new` lines, with the `old` ones that are gone in their places.
fn changes(old: &[&StepLine], new: Vec<Line>, form: Form) -> Vec<StepLine> {
    // Unnamed values are renumbered in each dump of IR. Registers keep their numbers.
    let key = |text: &str| if form == Form::Ir { without_numbers(text) } else { text.to_owned() };
    let old_keys: Vec<String> = old.iter().map(|line| key(&line.text)).collect();
    let new_keys: Vec<String> = new.iter().map(|line| key(&line.text)).collect();
    let mut common = common_lines(&old_keys, &new_keys);
    common.push((old.len(), new.len()));

    // What a pass makes in place of an instruction often has no tag, and has its result.
    let is_machine_ir = form != Form::Ir;
    let mut line_of_result: FxHashMap<&str, u32> = FxHashMap::default();
    for each in old {
        if let Some(result) = Dump::defined_by(&each.text, is_machine_ir)
            && let Some(line) = each.line
        {
            line_of_result.insert(result, line);
        }
    }
    let step_line = |text: &str, line: Option<u32>, change: LineChange| {
        let by_result = || line_of_result.get(Dump::defined_by(text, is_machine_ir)?).copied();
        StepLine { text: text.to_owned(), line: line.or_else(by_result), change }
    };

    let novelty = if old.is_empty() { LineChange::Kept } else { LineChange::Added };
    let mut lines = Vec::new();
    let mut next_old = 0;
    let mut next_new = 0;
    for (in_old, in_new) in common {
        for &gone in &old[next_old..in_old] {
            lines.push(StepLine { change: LineChange::Removed, ..gone.clone() });
        }
        for added in &new[next_new..in_new] {
            lines.push(step_line(&added.text, added.line, novelty));
        }
        if let Some(kept) = new.get(in_new) {
            lines.push(step_line(&kept.text, kept.line.or(old[in_old].line), LineChange::Kept));
        }
        next_old = in_old + 1;
        next_new = in_new + 1;
    }
    lines
}

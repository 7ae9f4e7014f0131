//! Takes in the results of jobs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirv_lens_base::{Diagnostic, counted};
use spirv_lens_engine::{Analysis, Comparison, LineOrigins, Passes, Tally, Tool};

use super::{open, stepping};
use crate::content::{lists, pages};
use crate::jobs::{Checked, Compiled, FileVerdict};
use crate::model::{File, Model, Overlay, Place, Timeline};

/// A file with fewer lines compiles in a moment.
const QUICK_LINES: u32 = 5000;

/// Shows a new text with its built-in diagnostics, while the tools are still running.
pub fn built_in(model: &mut Model, analysis: Arc<Analysis>, diagnostics: Vec<Diagnostic>) {
    let is_same_path = model.path() == analysis.document().path.as_deref();
    let file = match &mut model.file {
        Some(file) if is_same_path => file,
        _ => {
            model.history.clear();
            model.last_output = None;
            model.timeline = None;
            model.stepping = None;
            model.is_touched = false;
            model.file.insert(File::new(analysis.clone()))
        }
    };
    // While a small file compiles again, the old view stays. The SPIR-V would otherwise blink.
    if file.compiled.is_some() && file.text().line_count() < QUICK_LINES {
        return;
    }
    let is_first_result = !file.is_checked();
    let origins = Arc::new(LineOrigins::new(analysis.document(), []));
    file.replace(analysis, None, origins);
    file.set_diagnostics(diagnostics);
    if is_first_result
        && file.cursor == 0
        && let Some(line) = starting_line(file)
    {
        file.go_to(Place::Line(line));
    }
}

/// Where the cursor starts: on the first problem, or else on the first function.
fn starting_line(file: &File) -> Option<u32> {
    match file.problem_lines().first() {
        Some(&line) => Some(line),
        None => file.function_lines().first().copied(),
    }
}

pub fn checked(model: &mut Model, checked: Checked) {
    let Some(file) = &mut model.file else { return };
    let starts_in_source = model.last_output.is_none();
    let is_source = checked.analysis.document().compilation().is_some();
    file.replace(checked.analysis, checked.compiled.clone(), checked.origins);
    file.set_diagnostics(checked.diagnostics);
    if is_source && starts_in_source && !model.display.hides_source && file.in_source.is_none() {
        let problem = file.all_diagnostics().first().and_then(|it| file.source_of_problem(it));
        file.go_to_source(problem.unwrap_or(file.source_in_sight()));
    }

    model.status.is_checking = false;
    model.status.is_running = checked.is_running;
    model.status.compared = None;
    model.status.rejection = None;
    model.status.backend = checked.backend;
    model.status.shortcoming = checked.shortcoming;
    model.status.notice = None;
    if let Some(compiled) = checked.compiled {
        if model.last_output.is_some() {
            model.say(describe_changes(&compiled));
        }
        model.last_output = Some(compiled);
    }

    model.prefetched = None;
    // A row of the old output means nothing in the new one.
    model.history.retain(|place| matches!(place, Place::Line(_)));
    if model.timeline.is_some() {
        open::passes(model);
    }
    if !model.status.is_running {
        stepping::run_again(model);
    }
}

pub fn ran(model: &mut Model, diagnostics: Vec<Diagnostic>) {
    let Some(file) = &mut model.file else { return };
    file.set_diagnostics(diagnostics);
    model.status.is_running = false;
    model.status.compared = Tally::of(file.analysis.known_verdicts()).in_short();
    let opens_miscompile = !model.is_touched && stepping::nearest_miscompile(file).is_some();
    model.is_touched = true;
    if model.stepping.is_some() {
        stepping::run_again(model);
    } else if opens_miscompile {
        stepping::start_at_miscompile(model);
    }
}

pub fn surveyed(model: &mut Model, path: PathBuf, verdict: FileVerdict) {
    if let Some(Overlay::List(list)) = &mut model.overlay {
        list.relabel_file(&path, |label| lists::with_verdict(label, Some(&verdict)));
    }
    model.verdicts.insert(path, verdict);
}

fn describe_changes(compiled: &Compiled) -> String {
    let count = compiled.changed_count();
    let legend = if count > 0 { ", marked *" } else { "" };
    format!("{} new or changed{legend}", counted(count, "instruction"))
}

/// Shows the passes. If they are shown already, the view stays on the same pass.
pub fn passes(model: &mut Model, passes: Passes, line: u32) {
    let mut timeline = Timeline::new(passes, line);
    if let Some(old) = &model.timeline {
        timeline.show_named(&old.current().name);
    }
    model.timeline = Some(timeline);
    model.status.notice = None;
}

pub fn compared(model: &mut Model, comparison: &Comparison) {
    let Some(file) = &model.file else { return };
    let lines = pages::comparison(comparison, file.analysis.document());
    open::pager(model, "Backends", lines);
    model.status.notice = None;
}

pub fn backends(model: &mut Model, tools: Vec<Tool>) {
    model.overlay = Some(Overlay::List(lists::backends(tools, model.engine.options())));
    model.status.notice = None;
}

pub fn failed(model: &mut Model, cause: String) {
    model.say(cause);
    model.status.is_checking = false;
    model.status.is_running = false;
}

/// The file at `path` is a source that gives no IR.
pub fn rejected(model: &mut Model, path: &Path, cause: String) {
    if model.path() == Some(path) {
        model.status.rejection = Some(cause.clone());
    }
    failed(model, cause);
}

pub fn panicked(model: &mut Model, notice: String, ends_check: bool) {
    if ends_check {
        model.status.is_checking = false;
        model.status.is_running = false;
        // This outlasts the notice, and keeps the title from calling the file valid.
        model.status.shortcoming = Some(notice.clone());
    }
    model.say(notice);
}

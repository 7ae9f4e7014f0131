//! Changes what the file is compiled for, or with: the triple, the optimisation level, the
//! extensions and the backend.

use std::sync::Arc;

use spirv_lens_base::{Target, TargetChoice};
use spirv_lens_engine::{Error, Options};

use crate::content::lists;
use crate::jobs::Work;
use crate::model::{File, Model, Overlay, Question};

pub fn list_triples(model: &mut Model) {
    if require_ir_target(model).is_some() {
        model.overlay = Some(Overlay::List(lists::triples(model.engine.options())));
    }
}

pub fn find_backends(model: &mut Model) {
    if require_ir_target(model).is_some() {
        model.start(Work::FindBackends(model.engine.clone()));
        model.say("looking for backends…");
    }
}

pub fn next_opt_level(model: &mut Model) {
    let Some(target) = require_ir_target(model) else { return };
    // The options are ahead of the file's target while the last change is still compiling.
    let level = model.engine.options().target.opt_level.unwrap_or(target.opt_level);
    change(model, TargetChoice { opt_level: Some(level.next()), ..TargetChoice::default() });
}

/// Opens a prompt with the current list, plus an extension that would cure a fault on the line.
pub fn ask_for_extensions(model: &mut Model) {
    let Some(target) = require_ir_target(model) else { return };
    let Some(file) = &model.file else { return };
    let mut list = target.extensions.to_string();
    if let Some(extension) = missing_extension(file, &target) {
        if !list.is_empty() {
            list.push(',');
        }
        list.push_str(&format!("+{extension}"));
    }
    model.ask(Question::Extensions, list);
}

fn missing_extension(file: &File, target: &Target) -> Option<String> {
    let problems = file.diagnostics_at_cursor().into_iter();
    let mut cures = problems.filter_map(|problem| file.analysis.curing_extension(problem));
    cures.find(|extension| !target.enables(extension))
}

pub fn set_triple(model: &mut Model, typed: &str) {
    match typed.trim().parse() {
        Ok(triple) => change(model, TargetChoice { triple: Some(triple), ..Default::default() }),
        Err(error) => model.say(error.to_string()),
    }
}

pub fn set_extensions(model: &mut Model, typed: &str) {
    match typed.replace(' ', "").parse() {
        Ok(list) => change(model, TargetChoice { extensions: Some(list), ..Default::default() }),
        Err(error) => model.say(error.to_string()),
    }
}

/// Compiles again with what `choice` sets, and with the rest of the options as they are.
fn change(model: &mut Model, choice: TargetChoice) {
    let mut options = model.engine.options().clone();
    options.target = choice.or(options.target);
    set_options(model, options);
}

pub fn set_options(model: &mut Model, options: Options) {
    model.engine = model.engine.with_options(options);
    model.verdicts.clear();
    let Some(file) = &model.file else { return };
    // The target has a say in what clang makes of a source.
    if file.analysis.document().compilation().is_some() {
        return super::reload(model);
    }
    let analysis = Arc::new(file.analysis.under(model.engine.clone()));
    model.start(Work::Check { analysis, earlier: model.last_output.clone() });
}

/// The target of the open file. If that is no IR, tells the user so and returns `None`.
fn require_ir_target(model: &mut Model) -> Option<Target> {
    match &model.file {
        Some(file) if file.is_ir() => Some(file.analysis.target().cloned().unwrap_or_default()),
        _ => {
            model.say(Error::NotIr.to_string());
            None
        }
    }
}

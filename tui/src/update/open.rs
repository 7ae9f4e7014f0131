//! Opens other views of the file. Those that need the tools appear when their job is done.

use ratatui::text::Line;
use spirv_lens_engine::{Page, SourceLine};

use crate::content::{graph, lists, pages};
use crate::jobs::Work;
use crate::layout::{Areas, text_width};
use crate::model::{Model, Overlay, Pager, Request, Side};
use crate::text::{span, wrap};
use crate::theme::PLAIN;

pub fn pager(model: &mut Model, title: &str, lines: Vec<Line<'static>>) {
    let lines = wrap(lines, text_width(Areas::of(model).overlay));
    model.overlay = Some(Overlay::Pager(Pager { title: title.to_owned(), lines, top: 0 }));
}

/// Lists the files of the folder, and has them checked for their verdicts.
pub fn list_files(model: &mut Model) {
    let paths = lists::paths(model);
    model.overlay = Some(Overlay::List(lists::files(model, &paths)));
    model.start(Work::Survey { engine: model.engine.clone(), paths });
}

/// Shows the control-flow graph of the cursor's function, as the cursor's pane has it.
pub fn graph(model: &mut Model) {
    let Some(file) = &model.file else { return };
    let flow = match file.side {
        Side::Spirv => file.spirv().and_then(|row| file.diff()?.flow(row)),
        Side::File => file.analysis.flow(file.function_offset()),
    };
    match flow {
        Some(flow) => model.overlay = Some(Overlay::List(graph::list(file, &flow))),
        None => model.say("the cursor is in no function"),
    }
}

/// Follows the cursor's line through the passes.
pub fn passes(model: &mut Model) {
    let Some(file) = &model.file else { return };
    model.start(Work::Passes { analysis: file.analysis.clone(), offset: file.function_offset() });
    model.say("following the passes…");
}

/// Compares all backends on the file.
pub fn comparison(model: &mut Model) {
    let Some(file) = &model.file else { return };
    model.start(Work::Compare(file.analysis.clone()));
    model.say("compiling with every backend…");
}

/// Shows the page of the first problem on the cursor's line.
pub fn explanation(model: &mut Model) {
    let Some(file) = &model.file else { return };
    let problem = file.diagnostics_at_cursor().first().copied();
    match problem.and_then(|problem| Page::find(problem.code)) {
        Some(page) => pager(model, page.code, pages::rule(page)),
        None => model.say("this line has no problem to explain"),
    }
}

/// Shows the shell command that compiles the file.
pub fn command(model: &mut Model) {
    let Some(file) = &model.file else { return };
    // Asking for the command now could block until the tools are found.
    if model.status.is_checking {
        return model.say("the tools are still being looked for");
    }
    match file.analysis.command() {
        Ok(command) => pager(model, "Command", vec![span(&command, PLAIN).into()]),
        Err(error) => model.say(error.to_string()),
    }
}

/// Asks for the user's editor to be run on the cursor's line.
pub fn editor(model: &mut Model) {
    let Some(file) = &model.file else { return };
    let document = file.analysis.document();
    if file.in_source.is_some() || document.compilation().is_some() {
        let SourceLine { file: index, line } = file.source_in_sight();
        model.request = Some(Request::Edit { path: file.origins.files[index].path.clone(), line });
        return;
    }
    match &document.path {
        Some(path) if !document.is_disassembly() => {
            model.request = Some(Request::Edit { path: path.clone(), line: file.line_or_first() });
        }
        _ => model.say("there is no text file to edit"),
    }
}

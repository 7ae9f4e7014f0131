//! The first line of the screen: the file, what it is compiled with, and how that went.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use spirv_lens_base::{Severity, counted};

use crate::model::{File, Model, Status};
use crate::text::span;
use crate::theme::{self, BAD, BOLD, DIM, GOOD};

pub fn draw(frame: &mut Frame, model: &Model, area: Rect) {
    let Some(file) = &model.file else {
        return frame.render_widget(span(" spirv-lens", BOLD), area);
    };
    let name = match model.path().and_then(|path| path.file_name()) {
        Some(name) => name.to_string_lossy(),
        None => "standard input".into(),
    };
    let setting = format!("  {}  {}", backend_name(&model.status), target_name(file));
    let heading = Line::from(vec![span(&format!(" {name}"), BOLD), span(&setting, DIM)]);
    let summary = summary(file, &model.status);

    let widths = [Constraint::Fill(1), Constraint::Length(summary.width() as u16)];
    let [left, right] = Layout::horizontal(widths).areas(area);
    frame.render_widget(heading, left);
    frame.render_widget(summary, right);
}

fn backend_name(status: &Status) -> &str {
    match &status.backend {
        Some(backend) => backend,
        None if status.is_checking => "…",
        None => "no backend",
    }
}

/// As in `spirv64 -O0` for IR, and `spv1.6` for assembly.
fn target_name(file: &File) -> String {
    let Ok(target) = file.analysis.target() else { return String::new() };
    if !file.is_ir() {
        return target.environment.to_string();
    }
    let triple = target.triple.to_string();
    let short_triple = triple.trim_end_matches("-unknown-unknown");
    format!("{short_triple} -O{} {}", target.opt_level, target.extensions)
}

/// The numbers of errors and warnings, and the state of the check.
fn summary(file: &File, status: &Status) -> Line<'static> {
    if status.rejection.is_some() {
        return span(" ● does not compile: this is the last version that did ", BAD).into();
    }
    let mut line = Line::default();
    for severity in [Severity::Error, Severity::Warning] {
        let count = file.all_diagnostics().iter().filter(|each| each.severity == severity).count();
        if count > 0 {
            let mark = theme::severity_mark(severity);
            let text = format!(" {mark} {} ", counted(count, severity.name()));
            line.push_span(span(&text, theme::severity_style(severity)));
        }
    }
    let is_clean = line.spans.is_empty();
    let is_check_complete = status.backend.is_some() && status.shortcoming.is_none();
    if status.is_checking {
        line.push_span(span(" checking… ", DIM));
        return line;
    }
    if status.is_running {
        line.push_span(span(" running… ", DIM));
        return line;
    }
    if is_clean && is_check_complete {
        line.push_span(span(" ✓ valid ", GOOD));
    } else if is_clean {
        line.push_span(span(" no error found ", DIM));
    }
    if let Some(compared) = &status.compared {
        line.push_span(span(&format!("· {compared} "), DIM));
    } else if is_clean && is_check_complete && file.is_ir() {
        line.push_span(span("· not run ", DIM));
    }
    line
}

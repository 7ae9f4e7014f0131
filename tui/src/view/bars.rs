//! The first line of the screen and the last.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use spirv_lens_base::{Severity, counted};

use crate::app::{App, Overlay, Question};
use crate::keys::{Action, key_of};
use crate::theme::{self, ACCENT, BOLD, DIM, GOOD, PLAIN, WARNING, prose, span};

pub fn draw_title(frame: &mut Frame, app: &App, area: Rect) {
    let Some(file) = &app.file else { return frame.render_widget(span(" spirv-lens", BOLD), area) };
    let name = app
        .path()
        .and_then(|path| path.file_name())
        .map_or("standard input".into(), |name| name.to_string_lossy());
    let target = file.analysis.target().map(|target| match target.extensions.to_string() {
        _ if !file.is_ir() => target.environment.to_string(),
        list => {
            format!(
                "{} -O{} {list}",
                target.triple.to_string().trim_end_matches("-unknown-unknown"),
                target.opt_level
            )
        }
    });
    let setting = format!(
        "  {}  {}",
        app.status.backend.as_deref().unwrap_or(if app.status.is_checking {
            "…"
        } else {
            "no backend"
        }),
        target.unwrap_or_default()
    );
    let count = |severity: Severity| {
        let (count, (mark, style)) = (
            file.diagnostics.iter().flatten().filter(|each| each.severity == severity).count(),
            theme::of_severity(severity),
        );
        (count > 0).then(|| span(&format!(" {mark} {} ", counted(count, severity.name())), style))
    };
    let mut verdict: Line =
        [Severity::Error, Severity::Warning].into_iter().filter_map(count).collect();
    match (app.status.is_checking, verdict.spans.is_empty(), &app.status.shortcoming) {
        (true, ..) => verdict.push_span(span(" checking… ", DIM)),
        (_, true, None) if app.status.backend.is_some() => {
            verdict.push_span(span(" ✓ valid ", GOOD))
        }
        (_, true, _) => verdict.push_span(span(" no error found ", DIM)),
        _ => {}
    }
    let [left, right] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(verdict.width() as u16)])
            .areas(area);
    frame.render_widget(
        Line::from(vec![span(&format!(" {name}"), BOLD), span(&setting, DIM)]),
        left,
    );
    frame.render_widget(verdict, right);
}

pub fn draw_hints(frame: &mut Frame, app: &App, area: Rect) {
    if let Some((question, text)) = &app.prompt {
        let label = match question {
            Question::Search => " search: ",
            Question::Filter => " filter: ",
            Question::Triple => " triple: ",
            Question::Extensions => " extensions: ",
        };
        let line = Line::from(vec![span(label, ACCENT.patch(BOLD)), span(text, PLAIN)]);
        let end = (line.width() as u16).min(area.width.saturating_sub(1));
        frame.set_cursor_position((area.x + end, area.y));
        return frame.render_widget(
            ratatui::widgets::Paragraph::new(line.clone()).scroll((0, line.width() as u16 - end)),
            area,
        );
    }
    if let Some(notice) = &app.status.notice {
        return frame.render_widget(prose(&format!(" {notice}")).style(WARNING), area);
    }
    let mut room = usize::from(area.width);
    let hint = |(action, what): (Action, &str)| {
        [span(&format!(" {}", key_of(action)), ACCENT.patch(BOLD)), span(&format!(" {what} "), DIM)]
    };
    let fitting = hints(app).into_iter().map(hint).take_while(|hint| {
        room.checked_sub(hint.iter().map(Span::width).sum()).map(|left| room = left).is_some()
    });
    frame.render_widget(fitting.flatten().collect::<Line>(), area);
}

/// The most useful first.
fn hints(app: &App) -> Vec<(Action, &'static str)> {
    use Action::*;
    let Some(file) = app.file.as_ref().filter(|_| app.overlay.is_none()) else {
        return match app.overlay {
            Some(Overlay::List(_)) => vec![
                (Down, "down"),
                (Up, "up"),
                (Enter, "choose"),
                (Search, "filter"),
                (Close, "close"),
                (Quit, "quit"),
            ],
            Some(_) => vec![(Down, "down"), (Up, "up"), (Close, "close"), (Quit, "quit")],
            None => vec![(Files, "open"), (Quit, "quit")],
        };
    };
    let on_problem = file
        .line()
        .is_some_and(|line| !file.diagnostics_on(line).is_empty())
        .then_some((Explain, "explain"));
    let problems = file
        .diagnostics
        .as_ref()
        .is_some_and(|all| !all.is_empty())
        .then_some((Problems, "problems"));
    let own: Vec<_> = match (&app.timeline, file.is_ir()) {
        (Some(_), _) => {
            return vec![
                (Help, "help"),
                (Left, "pass before"),
                (Right, "next pass"),
                (Fold, "only the line"),
                (Close, "back"),
                (OptLevel, "level"),
                (ScrollRight, "scroll"),
                (Quit, "quit"),
            ];
        }
        (_, true) => vec![
            (OtherSide, "side"),
            (Passes, "passes"),
            (Search, "search"),
            (Enter, "definition"),
            (RawIds, "ids"),
            (Edit, "edit"),
            (Functions, "functions"),
            (Triple, "triple"),
            (OptLevel, "level"),
            (Extensions, "extensions"),
            (Compare, "compare"),
        ],
        _ => vec![
            (Search, "search"),
            (NextName, "name"),
            (Enter, "definition"),
            (Functions, "functions"),
            (Edit, "edit"),
        ],
    };
    [(Help, "help"), (Quit, "quit")]
        .into_iter()
        .chain(on_problem)
        .chain(problems)
        .chain(own)
        .collect()
}

//! Draws the explorer. Nothing here changes it, and only the rows in sight are made.

mod bars;
pub(crate) mod pages;
mod panes;
mod passes;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};
use unicode_width::UnicodeWidthStr;

use crate::app::{App, InspectorSize, Overlay};
use crate::file::File;
use crate::table::Side;
use crate::theme::{ACCENT, BOLD, CURSOR, DIM, PLAIN, prose, span};
use crate::timeline::Timeline;

/// Below this, the panes stack.
const NARROW: u16 = 110;
const STEPS_WIDTH: u16 = 44;
const WIDEST_OVERLAY: u16 = 130;

/// Where everything is, borders included. The mouse goes by the same.
pub(crate) struct Areas {
    title: Rect,
    body: Rect,
    pub source: Rect,
    pub spirv: Rect,
    inspector: Rect,
    hints: Rect,
    pub steps: Rect,
    pub overlay: Rect,
}

impl Areas {
    pub fn of(app: &App) -> Self {
        let [title, body, hints] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)])
                .areas(app.view.area);
        let inspector = match app.view.inspector {
            InspectorSize::Small => (body.height * 3 / 11).min(13),
            InspectorSize::Large => body.height / 5 * 3,
            InspectorSize::Hidden => 0,
        };
        let [panes, inspector] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(inspector)]).areas(body);
        let halves = [Constraint::Fill(1); 2];
        let [source, spirv] = match app.file.as_ref().is_some_and(File::is_ir) {
            false => [panes, Rect::default()],
            true if body.width < NARROW => Layout::vertical(halves).areas(panes),
            true => Layout::horizontal(halves).areas(panes),
        };
        let steps = Rect { width: if body.width < NARROW { 0 } else { STEPS_WIDTH }, ..body };
        Self {
            title,
            body,
            source,
            spirv,
            inspector,
            hints,
            steps,
            overlay: body.centered_horizontally(Constraint::Max(WIDEST_OVERLAY)),
        }
    }

    fn is_stacked(&self) -> bool {
        self.spirv.y > self.source.y
    }

    /// The rows of the table that a pane shows. A stacked pane shows only its own, around the
    /// cursor's counterpart.
    pub fn rows(&self, file: &File, side: Side) -> Vec<usize> {
        let height = usize::from(
            if side == Side::Source { self.source } else { self.spirv }.height.saturating_sub(2),
        );
        if !self.is_stacked() {
            return (file.top..file.table.rows.len()).take(height).collect();
        }
        let focus = file
            .line()
            .filter(|_| side == Side::Source)
            .map_or(file.cursor, |line| file.table.row_of_line(line));
        let own = file.table.side(side);
        let top = file
            .table
            .position(side, focus)
            .saturating_sub(height.saturating_sub(1) / 2)
            .min(own.len().saturating_sub(height));
        own[top..].iter().take(height).map(|&row| row as usize).collect()
    }

    pub fn first_step(&self, timeline: &Timeline) -> usize {
        (timeline.step + 3).saturating_sub(self.steps.height.into())
    }
}

impl App {
    pub fn draw(&self, frame: &mut Frame) {
        let areas = Areas::of(self);
        // A resize that has not been heard of yet.
        if frame.area() != self.view.area {
            return;
        }
        match (&self.file, &self.timeline) {
            (_, Some(timeline)) => passes::draw(frame, timeline, &areas, self.view.left),
            (Some(file), _) => {
                panes::draw(frame, self, file, &areas);
                let lines =
                    self.inspected.iter().take(areas.inspector.height.into()).flat_map(|line| {
                        wrap(line.clone(), areas.inspector.width.saturating_sub(4))
                    });
                let lines: Vec<Line> = lines.collect();
                let more = Line::from(if lines.len() + 2 > areas.inspector.height.into() {
                    " i shows more "
                } else {
                    ""
                })
                .right_aligned();
                frame.render_widget(
                    Paragraph::new(lines).block(
                        panel("Inspector", false)
                            .title_bottom(more)
                            .padding(Padding::horizontal(1)),
                    ),
                    areas.inspector,
                );
            }
            _ => {}
        }
        self.overlay.iter().for_each(|overlay| draw_overlay(frame, overlay, areas.overlay));
        bars::draw_title(frame, self, areas.title);
        bars::draw_hints(frame, self, areas.hints);
    }
}

fn panel(title: &str, has_focus: bool) -> Block<'static> {
    let title = span(&format!(" {title} "), if has_focus { BOLD } else { PLAIN })
        .patch_style(PLAIN.remove_modifier(ratatui::style::Modifier::DIM));
    Block::bordered()
        .border_type(if has_focus { BorderType::Thick } else { BorderType::Rounded })
        .border_style(if has_focus { ACCENT } else { DIM })
        .title(title)
}

fn draw_overlay(frame: &mut Frame, overlay: &Overlay, area: Rect) {
    let height = usize::from(area.height.saturating_sub(2));
    let (title, lines, place) = match overlay {
        Overlay::Pager { title, lines, top } => (
            title.clone(),
            lines.iter().skip(*top).take(height).cloned().collect(),
            ((top + height).min(lines.len()), lines.len()),
        ),
        Overlay::List(list) => {
            let rows = list.lines().enumerate().skip(list.top(height)).take(height);
            let rows: Vec<Line> = rows
                .map(|(index, line)| {
                    if index == list.selected {
                        with_cursor(line.clone(), area.width)
                    } else {
                        line.clone()
                    }
                })
                .collect();
            let title = if list.filter.is_empty() {
                list.title.to_owned()
            } else {
                format!("{} with \"{}\"", list.title, list.filter)
            };
            (
                title,
                if rows.is_empty() { vec![prose("There are none.")] } else { rows },
                ((list.selected + 1).min(list.lines().len()), list.lines().len()),
            )
        }
    };
    let place = Line::from(format!(" {}/{} ", place.0, place.1)).right_aligned();
    frame.render_widget(Clear, area);
    frame.render_widget(
        Paragraph::new::<Vec<Line>>(lines)
            .block(panel(&title, true).title_bottom(place).padding(Padding::horizontal(1))),
        area,
    );
}

/// The line in reverse, as far as the edge.
fn with_cursor(line: Line<'static>, width: u16) -> Line<'static> {
    line.into_iter()
        .chain([Span::raw(" ".repeat(width.into()))])
        .map(|span| span.patch_style(CURSOR))
        .collect()
}

/// Breaks a line at its spaces, and keeps its styles.
pub(crate) fn wrap(line: Line<'static>, width: u16) -> Vec<Line<'static>> {
    let (text, mut at) = (line.to_string(), 0);
    if text.width() <= width.into() {
        return vec![line];
    }
    let options = textwrap::Options::new(width.max(1).into())
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let restyle = |piece: std::borrow::Cow<str>| {
        let start = at + text[at..].find(&*piece).unwrap_or(0);
        at = start + piece.len();
        let mut offset = 0;
        let part = |span: &Span| {
            let (from, to) =
                (offset.clamp(start, at), (offset + span.content.len()).clamp(start, at));
            offset += span.content.len();
            Span::styled(text[from..to].to_owned(), span.style)
        };
        line.iter().map(part).collect::<Line>().style(line.style)
    };
    textwrap::wrap(&text, options).into_iter().map(restyle).collect()
}

/// Draws a margin that stays, and beside it text that scrolls sideways.
fn draw_rows(frame: &mut Frame, area: Rect, rows: Vec<(Line<'static>, Line<'static>)>, left: u16) {
    let width = rows.iter().map(|(margin, _)| margin.width()).max().unwrap_or(0) as u16;
    let [margins, texts] =
        Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]).areas(area);
    let (margin_lines, text_lines): (Vec<Line>, Vec<Line>) = rows.into_iter().unzip();
    let cut: Vec<bool> = text_lines
        .iter()
        .map(|line| {
            line.to_string().trim_end().width() > usize::from(left) + usize::from(texts.width)
        })
        .collect();
    frame.render_widget(Paragraph::new(margin_lines), margins);
    frame.render_widget(Paragraph::new(text_lines).scroll((0, left)), texts);
    for (y, _) in
        (texts.top()..texts.bottom()).zip(cut).filter(|&(_, is_cut)| is_cut && texts.width > 0)
    {
        frame.buffer_mut()[(texts.right() - 1, y)].set_symbol("…");
    }
}

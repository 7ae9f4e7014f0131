//! The state of the explorer, and what each message does to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::text::Line;
use spirv_lens_engine::{Analysis, Engine};

use crate::file::{Compiled, File, Place};
use crate::jobs::{Checked, Job, Message, News, Work};
use crate::list::List;
use crate::timeline::Timeline;
use crate::view::Areas;
use crate::{inspector, keys};

pub struct App {
    pub(crate) engine: Arc<Engine>,
    pub(crate) file: Option<File>,
    /// The files of the folder that was opened.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) timeline: Option<Timeline>,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) prompt: Option<(Question, String)>,
    pub(crate) view: View,
    pub(crate) status: Status,
    pub(crate) inspected: Vec<Line<'static>>,
    pub(crate) pattern: String,
    pub(crate) history: Vec<Place>,
    /// The last output that there was, which a failed compilation does not replace.
    pub(crate) last_output: Option<Arc<Compiled>>,
    /// The function that the backend has last been asked to confirm.
    pub(crate) confirmed: Option<u32>,
    pub(crate) jobs: Vec<Job>,
    pub(crate) request: Option<Request>,
}

#[derive(Default)]
pub(crate) struct View {
    pub area: Rect,
    pub raw_ids: bool,
    pub inspector: InspectorSize,
    /// The columns that are scrolled out of sight.
    pub left: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum InspectorSize {
    #[default]
    Small,
    Large,
    Hidden,
}

#[derive(Default)]
pub(crate) struct Status {
    pub is_checking: bool,
    pub backend: Option<String>,
    pub shortcoming: Option<String>,
    /// Stands in for the hints until the next key.
    pub notice: Option<String>,
}

pub(crate) enum Overlay {
    List(List),
    Pager { title: String, lines: Vec<Line<'static>>, top: usize },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Search,
    Filter,
    Triple,
    Extensions,
}

/// What only the owner of the terminal can do.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Quit,
    Edit(PathBuf, u32),
}

impl App {
    fn new(engine: Arc<Engine>) -> Self {
        let (file, files, timeline, overlay, prompt, view, status) = Default::default();
        let (inspected, pattern, history, last_output, confirmed, jobs, request) =
            Default::default();
        Self {
            engine,
            file,
            files,
            timeline,
            overlay,
            prompt,
            view,
            status,
            inspected,
            pattern,
            history,
            last_output,
            confirmed,
            jobs,
            request,
        }
    }

    pub fn showing(analysis: Arc<Analysis>) -> Self {
        let mut app = Self {
            file: Some(File::new(analysis.clone())),
            ..Self::new(analysis.engine().clone())
        };
        app.start(Work::Check(analysis, None));
        app
    }

    pub fn choosing(engine: Arc<Engine>, files: Vec<PathBuf>) -> Self {
        let mut app = Self { files, ..Self::new(engine) };
        app.list_files();
        app
    }

    /// The work that the messages so far have asked for.
    pub fn take_jobs(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.jobs)
    }

    pub(crate) fn start(&mut self, work: Work) {
        self.status.is_checking |= matches!(work, Work::Read(..) | Work::Check(..));
        self.jobs.push(Job(work));
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.file.as_ref()?.analysis.document().path.as_deref()
    }

    pub(crate) fn say(&mut self, notice: impl Into<String>) {
        self.status.notice = Some(notice.into());
    }

    pub fn update(&mut self, Message(news): Message) {
        match news {
            News::Event(Event::Key(key)) if key.kind != KeyEventKind::Release => self.press(key),
            News::Event(Event::Mouse(mouse)) => self.point(mouse),
            News::Event(Event::Resize(width, height)) => {
                self.view.area = Rect::new(0, 0, width, height)
            }
            News::Event(_) | News::Confirmed => {}
            News::Changed => {
                self.engine = self.engine.with_options(self.engine.options().clone());
                self.path().map(Path::to_owned).into_iter().for_each(|path| {
                    self.start(Work::Read(self.engine.clone(), path, self.last_output.clone()))
                });
            }
            News::BuiltIn(analysis, diagnostics) => self.take_built_in(analysis, diagnostics),
            News::Checked(checked) => self.take_checked(*checked),
            News::Passes(passes, line) => {
                let mut timeline = Timeline::new(passes, line);
                let same = self.timeline.as_ref().and_then(|old| {
                    timeline.passes.steps.iter().position(|step| step.name == old.current().name)
                });
                same.inspect(|&step| timeline.show(step));
                (self.timeline, self.status.notice) = (Some(timeline), None);
            }
            News::Compared(comparison) => self.show_comparison(&comparison),
            News::Backends(tools) => self.list_backends(tools),
            News::Failed(cause) => {
                (self.status.notice, self.status.is_checking) = (Some(cause), false)
            }
        }
        self.settle();
    }

    /// While a small file compiles again, the old view stays: it would otherwise blink.
    fn take_built_in(
        &mut self,
        analysis: Arc<Analysis>,
        diagnostics: Vec<spirv_lens_base::Diagnostic>,
    ) {
        const QUICK_LINES: u32 = 5000;
        let is_same_file =
            self.file.is_some() && self.path() == analysis.document().path.as_deref();
        let file = match &mut self.file {
            Some(file)
                if is_same_file
                    && file.compiled.is_some()
                    && file.text().line_count() < QUICK_LINES =>
            {
                return;
            }
            Some(file) if is_same_file => file,
            slot => {
                (self.history, self.last_output, self.timeline) = Default::default();
                slot.insert(File::new(analysis.clone()))
            }
        };
        let is_first = file.diagnostics.replace(diagnostics).is_none();
        file.replace(analysis, None);
        if is_first && file.cursor == 0 {
            let first =
                file.problem_lines().first().copied().or_else(|| Some(file.functions().first()?.0));
            first.inspect(|&line| file.go_to(Place::Line(line)));
        }
    }

    fn take_checked(&mut self, checked: Checked) {
        let Some(file) = &mut self.file else { return };
        file.diagnostics = Some(checked.diagnostics);
        file.replace(checked.analysis, checked.compiled.clone());
        let changes = checked
            .compiled
            .as_ref()
            .filter(|_| self.last_output.is_some())
            .map(|new| new.changed.iter().filter(|&&is_new| is_new).count());
        let notice = changes.map(|count| {
            format!(
                "{} new or changed{}",
                spirv_lens_base::counted(count, "instruction"),
                if count > 0 { ", marked *" } else { "" }
            )
        });
        self.status = Status {
            is_checking: false,
            backend: checked.backend,
            shortcoming: checked.shortcoming,
            notice,
        };
        (self.last_output, self.confirmed) = (checked.compiled.or(self.last_output.take()), None);
        self.history.retain(|place| matches!(place, Place::Line(_)));
        if self.timeline.is_some() {
            self.follow_passes();
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.status.notice = None;
        let Some((question, mut text)) = self.prompt.take() else {
            return keys::action(key).into_iter().for_each(|action| self.act(action));
        };
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Enter, _) => return self.answer(question, text),
            (KeyCode::Esc, _) | (KeyCode::Char('c'), true) => return self.filter(""),
            (KeyCode::Char('u'), true) => text.clear(),
            (KeyCode::Char(letter), false) => text.push(letter),
            (KeyCode::Backspace, _) => drop(text.pop()),
            (KeyCode::Down | KeyCode::Up, _) => {
                keys::action(key).into_iter().for_each(|action| self.act(action))
            }
            _ => {}
        }
        if question == Question::Filter {
            self.filter(&text);
        }
        self.prompt = Some((question, text));
    }

    fn filter(&mut self, text: &str) {
        if let Some(Overlay::List(list)) = &mut self.overlay
            && list.filter != text
        {
            list.set_filter(text);
        }
    }

    /// Brings what follows from the cursor up to date, so that drawing changes nothing.
    fn settle(&mut self) {
        let height = usize::from(Areas::of(self).source.height.saturating_sub(2)).max(1);
        let Some(file) = &mut self.file else { return };
        let (margin, last_top) =
            ((height / 4).min(4), file.table.rows.len().saturating_sub(height));
        let is_far = file.cursor + height < file.top || file.cursor > file.top + 2 * height;
        let top = if is_far { file.cursor.saturating_sub(height / 3) } else { file.top };
        file.top = top
            .min(file.cursor.saturating_sub(margin))
            .max((file.cursor + margin + 1).saturating_sub(height))
            .min(last_top);
        self.inspected = inspector::describe(file, self.view.raw_ids);
        if file.is_ir() && !self.status.is_checking {
            let function = file
                .analysis
                .function_at(file.offset())
                .map_or(0, |function| function.name_span.start);
            if self.confirmed.replace(function) != Some(function) {
                self.jobs.push(Job(Work::Confirm(file.analysis.clone(), function)));
            }
        }
    }
}

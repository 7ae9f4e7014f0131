//! The work that may take long, and what comes back from it.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::crossterm::event::Event;
use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_engine::{
    Analysis, Comparison, DiffRequest, Engine, Error, Language, Passes, Place, Tool,
};

use crate::file::Compiled;

pub struct Job(pub(crate) Work);

pub(crate) enum Work {
    /// Reads the file, and then checks it.
    Read(Arc<Engine>, PathBuf, Option<Arc<Compiled>>),
    /// With the output before it, for marking changes.
    Check(Arc<Analysis>, Option<Arc<Compiled>>),
    Confirm(Arc<Analysis>, u32),
    Passes(Arc<Analysis>, u32),
    Compare(Arc<Analysis>),
    Backends(Arc<Engine>),
}

pub struct Message(pub(crate) News);

pub(crate) enum News {
    Event(Event),
    /// The file, its `spirv-lens.toml` or the compiler has changed.
    Changed,
    BuiltIn(Arc<Analysis>, Vec<Diagnostic>),
    Checked(Box<Checked>),
    Confirmed,
    Passes(Passes, u32),
    Compared(Comparison),
    Backends(Vec<Tool>),
    Failed(String),
}

pub(crate) struct Checked {
    pub analysis: Arc<Analysis>,
    pub diagnostics: Vec<Diagnostic>,
    pub compiled: Option<Arc<Compiled>>,
    pub backend: Option<String>,
    /// Why the tools have not had their full say.
    pub shortcoming: Option<String>,
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self(News::Event(event))
    }
}

impl Message {
    /// Makes the explorer read its file again.
    pub const CHANGED: Self = Self(News::Changed);
}

impl Job {
    pub(crate) const SLOTS: usize = 3;

    /// A job ends the one that is running in its slot.
    pub(crate) fn slot(&self) -> usize {
        match self.0 {
            Work::Read(..) | Work::Check(..) => 0,
            Work::Confirm(..) => 1,
            _ => 2,
        }
    }

    pub fn run(self, cancel: &Cancel, mut send: impl FnMut(Message)) {
        let mut send = |news: News| send(Message(news));
        let news = match self.0 {
            Work::Read(engine, path, earlier) => match engine.open(&path) {
                Ok(document) => engine.analyze(Arc::new(document)).map(|analysis| {
                    check(Arc::new(analysis), earlier.as_deref(), cancel, &mut send)
                }),
                Err(error) => Ok(News::Failed(format!("cannot read {}: {error}", path.display()))),
            },
            Work::Check(analysis, earlier) => {
                Ok(check(analysis, earlier.as_deref(), cancel, &mut send))
            }
            // What fails here has been said by the check.
            Work::Confirm(analysis, offset) => {
                Ok(analysis.confirm(offset, cancel).map_or(News::Confirmed, |_| News::Confirmed))
            }
            Work::Passes(analysis, offset) => analysis
                .passes(Place::Offset(offset), cancel)
                .map(|passes| News::Passes(passes, analysis.document().text().line(offset))),
            Work::Compare(analysis) => analysis
                .engine()
                .compiler()
                .and_then(|_| analysis.compare(&analysis.engine().backends(), cancel))
                .map(News::Compared),
            Work::Backends(engine) => Ok(News::Backends(engine.backends())),
        };
        send(news.unwrap_or_else(|error| News::Failed(error.to_string())));
    }
}

fn check(
    analysis: Arc<Analysis>,
    earlier: Option<&Compiled>,
    cancel: &Cancel,
    send: &mut dyn FnMut(News),
) -> News {
    send(News::BuiltIn(analysis.clone(), analysis.built_in_diagnostics()));
    let (engine, language) = (analysis.engine(), analysis.document().language());
    let result: Result<_, Error> = match language {
        Language::Ir => analysis
            .diff(DiffRequest { may_be_partial: true, ..DiffRequest::default() }, cancel)
            .map(|diff| (diff.diagnostics.clone(), Some(diff))),
        Language::Assembly => {
            analysis.diagnostics(cancel, |_| {}).map(|diagnostics| (diagnostics, None))
        }
    };
    let shortcoming =
        engine.shortcoming(language).or(result.as_ref().err().map(ToString::to_string));
    let (diagnostics, diff) = result.unwrap_or_else(|_| (analysis.built_in_diagnostics(), None));
    let tool = if language == Language::Ir {
        engine.compiler()
    } else {
        engine.tool(spirv_lens_engine::Program::SpirvVal)
    };
    let compiled = diff
        .filter(|diff| !diff.rows.is_empty())
        .map(|diff| Arc::new(Compiled::new(diff, earlier)));
    News::Checked(Box::new(Checked {
        backend: tool.ok().map(ToString::to_string),
        analysis,
        diagnostics,
        compiled,
        shortcoming,
    }))
}

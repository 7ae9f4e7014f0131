//! All that can happen to the explorer: an event of the terminal, or the result of a job.

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::crossterm::event::Event;
use spirv_lens_base::Diagnostic;
use spirv_lens_engine::replay::{Replay, ReplayRequest};
use spirv_lens_engine::{Analysis, Comparison, LineOrigins, Passes, Tool};

use super::compiled::Compiled;
use super::survey::FileVerdict;

/// An event of the terminal, or the result of a job.
pub struct Message(pub(crate) News);

impl Message {
    /// Makes the explorer read its file again.
    pub const CHANGED: Self = Self(News::Changed);
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self(News::Event(event))
    }
}

/// What a [`Message`] holds.
pub(crate) enum News {
    Event(Event),
    /// The file, its `spirv-lens.toml` or the compiler has changed.
    Changed,
    /// The first result of a check: what is found without the tools.
    BuiltIn {
        analysis: Arc<Analysis>,
        diagnostics: Vec<Diagnostic>,
    },
    /// What the tools have said.
    Checked(Box<Checked>),
    /// All diagnostics, after the IR and its SPIR-V have been run.
    Ran(Vec<Diagnostic>),
    /// A job has ended that leaves no result. The inspector may have more to say after it.
    Done,
    Passes {
        passes: Passes,
        line: u32,
    },
    /// A run of `analysis` is done.
    Replayed {
        analysis: Arc<Analysis>,
        replay: Box<Replay>,
        request: ReplayRequest,
        arrival: Arrival,
    },
    /// There is no run, for this reason.
    NotReplayed(String),
    Surveyed {
        path: PathBuf,
        verdict: FileVerdict,
    },
    Compared(Comparison),
    Backends(Vec<Tool>),
    /// A source file gives no IR, for this reason.
    Rejected {
        path: PathBuf,
        cause: String,
    },
    /// A job could not be done, for this reason.
    Failed(String),
    /// A job has panicked. `ends_check` is whether the check that is waited for will now not come.
    Panicked {
        notice: String,
        ends_check: bool,
    },
}

pub(crate) struct Checked {
    pub analysis: Arc<Analysis>,
    pub diagnostics: Vec<Diagnostic>,
    pub compiled: Option<Arc<Compiled>>,
    pub origins: Arc<LineOrigins>,
    /// The tool that was asked, as in `LLVM 22.1.8`.
    pub backend: Option<String>,
    /// Why the check is incomplete, such as a tool that is missing.
    pub shortcoming: Option<String>,
    /// Whether [`News::Ran`] is still to come.
    pub is_running: bool,
}

/// Which point a run is shown at when it is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrival {
    /// The cursor stays where it is.
    Cursor,
    DifferenceOrCursor,
}

/// One job at a time runs in each slot. A new job cancels the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Check,
    Prefetch,
    Replay,
    Survey,
    /// What the user has asked for with a key, such as the passes.
    Command,
}

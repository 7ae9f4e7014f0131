//! The state of the explorer. Nothing here knows the keys, or how the state is drawn.

mod debug_lines;
mod file;
mod list;
mod moves;
mod run;
mod search;
mod source;
mod table;
mod timeline;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::Line;
use spirv_lens_engine::Engine;

use crate::jobs::{Compiled, FileVerdict, Job, Slot, Work};
pub use file::{Direction, File, Ids, Place};
pub use list::{Choice, Item, List};
pub use run::{Run, Stepping};
pub use table::{Fold, Mark, Row, Side};
pub use timeline::Timeline;

pub struct Model {
    pub engine: Arc<Engine>,
    /// `None` until a file of the folder is chosen.
    pub file: Option<File>,
    /// The files of the folder that was opened. Empty if a single file was.
    pub files: Vec<PathBuf>,
    /// Those that are known of the files in the list.
    pub verdicts: HashMap<PathBuf, FileVerdict>,
    /// Set while the values of a run are wanted.
    pub stepping: Option<Stepping>,
    /// The passes, while they are shown in place of the file.
    pub timeline: Option<Timeline>,
    pub overlay: Option<Overlay>,
    pub prompt: Option<Prompt>,
    /// The number that has been typed before a key.
    pub count: Option<usize>,
    /// Whether the user has done anything since the file was opened.
    pub is_touched: bool,
    pub display: Display,
    pub status: Status,
    /// What the inspector says of the row under the cursor.
    pub inspected: Vec<Line<'static>>,
    /// What was last searched for.
    pub pattern: String,
    /// The places that the cursor has jumped from, the latest last.
    pub history: Vec<Place>,
    /// The last output that there was, which a failed compilation does not replace.
    pub last_output: Option<Arc<Compiled>>,
    /// The offset of the function that was prefetched last.
    pub prefetched: Option<u32>,
    /// The jobs that have been asked for and not yet started.
    pub jobs: Vec<Job>,
    pub request: Option<Request>,
}

/// The size of the screen, and how the user wants it filled.
#[derive(Default)]
pub struct Display {
    pub area: Rect,
    pub ids: Ids,
    pub inspector: InspectorSize,
    pub hides_source: bool,
    pub wraps: bool,
    /// How many columns are scrolled out of sight on the left.
    pub left: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InspectorSize {
    #[default]
    Small,
    Large,
    Hidden,
}

#[derive(Default)]
pub struct Status {
    pub is_checking: bool,
    /// The tools are done, and the IR and its SPIR-V are being run.
    pub is_running: bool,
    /// How many functions those runs have compared, as in `ran 2 of 3 functions`.
    pub compared: Option<String>,
    /// The tool that has checked the file, as in `LLVM 22.1.8`.
    pub backend: Option<String>,
    /// Why the last check is incomplete, such as a tool that is missing.
    pub shortcoming: Option<String>,
    /// Why the source no longer compiles. The panes then show the last version that did.
    pub rejection: Option<String>,
    /// Shown in place of the hints until the next key.
    pub notice: Option<String>,
}

/// What is shown on top of the file or the passes.
pub enum Overlay {
    List(List),
    Pager(Pager),
}

/// A text that can only be scrolled through.
pub struct Pager {
    pub title: String,
    pub lines: Vec<Line<'static>>,
    /// The first line in sight.
    pub top: usize,
}

/// A question in the last line of the screen, with what the user has typed so far.
pub struct Prompt {
    pub question: Question,
    pub text: String,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Question {
    Search,
    Filter,
    Triple,
    Extensions,
    Iteration,
    Invocation,
    /// The values of the parameter with this name.
    Input(String),
}

/// What only the owner of the terminal can do.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    Edit { path: PathBuf, line: u32 },
}

impl Model {
    pub fn new(engine: Arc<Engine>) -> Self {
        Self {
            engine,
            file: None,
            files: Vec::new(),
            verdicts: HashMap::new(),
            stepping: None,
            count: None,
            is_touched: false,
            timeline: None,
            overlay: None,
            prompt: None,
            display: Display::default(),
            status: Status::default(),
            inspected: Vec::new(),
            pattern: String::new(),
            history: Vec::new(),
            last_output: None,
            prefetched: None,
            jobs: Vec::new(),
            request: None,
        }
    }

    /// `None` if no file is open, or if it came from standard input.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref()?.analysis.document().path.as_deref()
    }

    pub fn shows_source(&self) -> bool {
        !self.display.hides_source && self.file.as_ref().is_some_and(File::has_source)
    }

    pub fn start(&mut self, work: Work) {
        let job = Job(work);
        if job.slot() == Slot::Check {
            self.status.is_checking = true;
        }
        self.jobs.push(job);
    }

    pub fn say(&mut self, notice: impl Into<String>) {
        self.status.notice = Some(notice.into());
    }

    /// Opens a prompt in which `text` is already typed.
    pub fn ask(&mut self, question: Question, text: String) {
        self.prompt = Some(Prompt { question, text });
    }
}

impl InspectorSize {
    pub fn next(self) -> Self {
        match self {
            Self::Small => Self::Large,
            Self::Large => Self::Hidden,
            Self::Hidden => Self::Small,
        }
    }
}

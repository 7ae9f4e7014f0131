//! The work that may take long, and what comes back from it.

mod check;
mod compiled;
mod message;
mod read;
mod survey;

use std::path::PathBuf;
use std::sync::Arc;

use spirv_lens_base::Cancel;
use spirv_lens_engine::replay::ReplayRequest;
use spirv_lens_engine::run::RunError;
use spirv_lens_engine::{Analysis, Engine, Error, Place};

use check::check;
pub use compiled::Compiled;
pub use message::Message;
pub(crate) use message::{Arrival, Checked, News, Slot};
use read::read;
pub use survey::FileVerdict;
use survey::survey;

/// Work that the explorer wants done on another thread.
pub struct Job(pub(crate) Work);

/// `earlier` is the last output, against which the changes in the new one are marked.
pub(crate) enum Work {
    /// Reads the file, and then checks it. `shown` is what was last read of the same file.
    Read {
        engine: Arc<Engine>,
        path: PathBuf,
        shown: Option<Arc<Analysis>>,
        earlier: Option<Arc<Compiled>>,
    },
    /// Finds the faults, and compiles the file.
    Check { analysis: Arc<Analysis>, earlier: Option<Arc<Compiled>> },
    /// Asks the backend about the function at `offset`, so that the inspector has its answers.
    Prefetch { analysis: Arc<Analysis>, offset: u32 },
    /// Follows the function at `offset` through the passes.
    Passes { analysis: Arc<Analysis>, offset: u32 },
    /// Runs a function, and keeps its values.
    Replay { analysis: Arc<Analysis>, request: ReplayRequest, arrival: Arrival },
    /// Checks each file, for its verdict.
    Survey { engine: Arc<Engine>, paths: Vec<PathBuf> },
    /// Compiles the file with every backend.
    Compare(Arc<Analysis>),
    /// Looks for the installed backends.
    FindBackends(Arc<Engine>),
}

impl Job {
    /// Does the work on this thread, and gives each result to `send`, for
    /// [`App::update`](crate::App::update).
    pub fn run(self, cancel: &Cancel, mut send: impl FnMut(Message)) {
        let result = self.0.run(cancel, &mut |news| send(Message(news)));
        let news = result.unwrap_or_else(|error| News::Failed(error.to_string()));
        send(Message(news));
    }

    pub(crate) fn slot(&self) -> Slot {
        match self.0 {
            Work::Read { .. } | Work::Check { .. } => Slot::Check,
            Work::Prefetch { .. } => Slot::Prefetch,
            Work::Replay { .. } => Slot::Replay,
            Work::Survey { .. } => Slot::Survey,
            Work::Passes { .. } | Work::Compare(_) | Work::FindBackends(_) => Slot::Command,
        }
    }

    /// To follow "while", in the message about a panic.
    pub(crate) fn activity(&self) -> &'static str {
        match self.0 {
            Work::Read { .. } | Work::Check { .. } => "checking the file",
            Work::Prefetch { .. } => "deducing the types",
            Work::Passes { .. } => "following the passes",
            Work::Replay { .. } => "running the function",
            Work::Survey { .. } => "checking the files",
            Work::Compare(_) => "comparing the backends",
            Work::FindBackends(_) => "looking for backends",
        }
    }
}

impl Work {
    /// Returns the final result. Any result before that goes to `send`.
    fn run(self, cancel: &Cancel, send: &mut dyn FnMut(News)) -> Result<News, Error> {
        match self {
            Self::Read { engine, path, shown, earlier } => match read(&engine, &path, cancel) {
                Ok(document) => {
                    let mut analysis = engine.analyze(Arc::new(document))?;
                    if let Some(shown) = shown {
                        analysis.remember(&shown);
                    }
                    check(Arc::new(analysis), earlier.as_deref(), cancel, send)
                }
                Err(news) => Ok(*news),
            },
            Self::Check { analysis, earlier } => check(analysis, earlier.as_deref(), cancel, send),
            Self::Prefetch { analysis, offset } => {
                // The check has already reported whatever can go wrong here.
                let _ = analysis.prefetch(offset, cancel);
                Ok(News::Done)
            }
            Self::Passes { analysis, offset } => {
                let passes = analysis.passes(Place::Offset(offset), cancel)?;
                Ok(News::Passes { passes, line: analysis.document().shown_line(offset) })
            }
            Self::Replay { analysis, request, arrival } => {
                Ok(match analysis.replay(&request, cancel).map(Box::new) {
                    Ok(replay) => News::Replayed { analysis, replay, request, arrival },
                    Err(RunError::Argument { name, cause, .. }) => {
                        News::NotReplayed(format!("{name}: {cause}"))
                    }
                    Err(error) => News::NotReplayed(error.to_string()),
                })
            }
            Self::Survey { engine, paths } => {
                survey(&engine, paths, cancel, send);
                Ok(News::Done)
            }
            Self::Compare(analysis) => {
                let engine = analysis.engine();
                // Without any backend, this error says how to get one.
                engine.compiler()?;
                Ok(News::Compared(analysis.compare(&engine.backends(), cancel)?))
            }
            Self::FindBackends(engine) => Ok(News::Backends(engine.backends())),
        }
    }
}

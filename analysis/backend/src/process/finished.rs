//! What is left of a child process.

use std::fmt;

/// A process that has ended, with what it wrote.
pub(crate) struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    /// By the signal of this name, or on Windows by an exception.
    Killed(&'static str),
    /// We stopped it at the time limit.
    TimedOut,
    /// We stopped it because it wrote more than the limit.
    Flooded,
    /// We stopped it because nobody waits for its result any more.
    Cancelled,
}

impl Finished {
    /// A process that we have stopped. What it had written by then is of no use.
    pub fn stopped(ending: Ending) -> Self {
        Self { ending, stdout: Vec::new(), stderr: String::new() }
    }

    pub fn has_succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// Whether it came to an orderly end, with any exit status.
    pub fn has_exited(&self) -> bool {
        matches!(self.ending, Ending::Exited(_))
    }
}

/// For the log.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "exit status {status}"),
            Self::Killed(signal) => write!(f, "killed by {signal}"),
            Self::TimedOut => f.write_str("stopped at the time limit"),
            Self::Flooded => f.write_str("stopped at the output limit"),
            Self::Cancelled => f.write_str("cancelled"),
        }
    }
}

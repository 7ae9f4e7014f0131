//! Reads a run that has ended with no error message of the tool's own.

use super::tool_message::{Kind, ToolMessage};
use crate::patterns::patterns;
use crate::process::{Ending, Finished};
use crate::tools::Program;

/// Enough to get past the signal handler and into the code that crashed.
const FRAMES_COMPARED: usize = 6;
/// A stack this deep has overflowed, and its top differs from run to run.
const OVERFLOWED_FRAMES: usize = 200;
const OUT_OF_MEMORY: [&str; 2] = ["LLVM ERROR: out of memory", "std::bad_alloc"];

patterns! {
    /// A failed assertion, an `llvm_unreachable` with the line before it, or an exception.
    ASSERTION = r"(?m)Assertion .*|^.*\nUNREACHABLE executed.*|^terminate called .*";
    /// `#3 0x00007f3a1c2b4d5e`: a frame of the stack, with the last three digits of its address.
    FRAME = r"(?m)^ *#?[0-9]+ .*0x[0-9a-fA-F]*([0-9a-fA-F]{3})(?: |$)";
}

/// `None` unless the run has met the limit on time, memory or output.
pub(super) fn past_limit(program: Program, run: &Finished) -> Option<ToolMessage> {
    let kind = match run.ending {
        Ending::TimedOut => Kind::Timeout,
        Ending::Flooded => Kind::Flood,
        Ending::Killed(_) if OUT_OF_MEMORY.iter().any(|words| run.stderr.contains(words)) => {
            Kind::OutOfMemory
        }
        _ => return None,
    };
    Some(ToolMessage::new(program, kind, ""))
}

/// The limit that the run has met, or else its crash.
pub(super) fn read(program: Program, run: &Finished) -> ToolMessage {
    if let Some(message) = past_limit(program, run) {
        return message;
    }
    let mut message = ToolMessage::new(program, Kind::Crash, &describe(run));
    message.frames = top_frames(&run.stderr);
    message
}

fn describe(run: &Finished) -> String {
    if let Some(assertion) = ASSERTION.find(&run.stderr) {
        return assertion.as_str().to_owned();
    }
    match run.ending {
        Ending::Killed(signal) => signal.to_owned(),
        Ending::Exited(status) => {
            let first_line = run.stderr.lines().next().unwrap_or_default();
            format!("exit status {status} {first_line}")
        }
        _ => String::new(),
    }
}

fn top_frames(stderr: &str) -> Vec<String> {
    let mut frames: Vec<String> =
        FRAME.captures_iter(stderr).map(|frame| frame[1].to_owned()).collect();
    if frames.len() >= OVERFLOWED_FRAMES {
        return Vec::new();
    }
    frames.truncate(FRAMES_COMPARED);
    frames
}

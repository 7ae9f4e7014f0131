//! Whether a program has ended as its test wants it to. `not` is LLVM's program of that name.

use spirv_lens_base::abbreviate;
use spirv_lens_lit::{Expected, Stage};

use super::outcome::{Failure, LineEnd};
use super::sandbox::Sandbox;
use super::stage::Ready;
use crate::process::{Ending, Finished};

const LONGEST_WORDS: usize = 300;

/// `None` if it has. An error if we have stopped it, so that nobody knows.
pub(super) fn judge(
    stage: &Stage,
    ready: &Ready,
    finished: &Finished,
    sandbox: &Sandbox,
) -> Result<Option<Failure>, LineEnd> {
    let deed = match (finished.ending, stage.expected) {
        (ending @ (Ending::TimedOut | Ending::Flooded | Ending::Cancelled), _) => {
            return Err(LineEnd::Refused(format!("{} was {ending}", ready.name)));
        }
        (Ending::Exited(0), Expected::Failure) => "succeeds, and `not` wants it to fail".to_owned(),
        (Ending::Exited(0), Expected::Success)
        | (Ending::Exited(_), Expected::Failure)
        | (Ending::Killed(_), Expected::Crash) => return Ok(None),
        (Ending::Exited(status), Expected::Success) => format!("exits with {status}"),
        (Ending::Exited(status), Expected::Crash) => {
            format!("exits with {status}, and `not --crash` wants it to crash")
        }
        (Ending::Killed(signal), Expected::Success) => format!("crashes with {signal}"),
        (Ending::Killed(signal), Expected::Failure) => {
            format!("crashes with {signal}, which only `not --crash` accepts")
        }
    };
    let is_joined = ready.output == ready.error && finished.stderr.is_empty();
    let said =
        if is_joined { &String::from_utf8_lossy(&finished.stdout) } else { &*finished.stderr };
    let words = if finished.has_succeeded() { None } else { telling_line(said) };
    Ok(Some(Failure {
        span: stage.span(),
        program: ready.name.clone(),
        deed,
        words: words.map(|line| abbreviate(&sandbox.shortened(line), LONGEST_WORDS)),
        is_a_mismatch: false,
        is_its_own: stage.expected == Expected::Success,
    }))
}

/// The first that speaks of an error, or else the first. A dump of the stack gives no reason.
fn telling_line(text: &str) -> Option<&str> {
    let says_something = |line: &&str| !line.is_empty() && !line.starts_with("PLEASE submit");
    let before_the_stack = text.split("Stack dump:").next()?;
    let mut lines = before_the_stack.lines().map(str::trim).filter(says_something);
    lines.clone().find(|line| line.to_lowercase().contains("error")).or_else(|| lines.next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dump_of_the_stack_is_not_quoted() {
        let dump = "PLEASE submit a bug report\nStack dump:\n0.\tProgram arguments: llc error.ll\n";
        assert_eq!(telling_line(dump), None);
        assert_eq!(telling_line(&format!("LLVM ERROR: no\n{dump}")), Some("LLVM ERROR: no"));
    }
}

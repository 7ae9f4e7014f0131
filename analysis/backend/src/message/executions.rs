//! Reads the log in which LLVM's pass manager says what it runs.

use super::compiler::read_error;
use super::tool_message::{Kind, ToolMessage};
use crate::patterns::patterns;
use crate::process::Finished;

/// The flag that asks for the log.
pub(crate) const TRACE_PASSES: &str = "-debug-pass=Executions";

patterns! {
    /// `[time] 0x55bc   Executing Pass 'Legalizer' on Function 'f'...`, or what follows a pass.
    EVENT = concat!(
        r"(?m)^\[[^\]\n]*\] \S+ +(?<action>Executing Pass|Freeing Pass|Made Modification) ",
        r"'(?<title>.*?)' on (?:Function '(?<function>.*)'\.\.\.|.*)",
    );
}

/// What was at work when the backend failed, as far as that is known.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Running {
    pub title: Option<String>,
    /// Without its `@`. `None` in a pass over the whole module.
    pub function: Option<String>,
}

/// The pass in which a run with [`TRACE_PASSES`] has had this `failure`. `None` if no pass was
/// running then, or if the run has gone another way.
pub(crate) fn failing_pass(failure: &ToolMessage, run: &Finished) -> Option<Running> {
    if run.has_succeeded() {
        return None;
    }
    let mut events = EVENT.captures_iter(&run.stderr).zip(EVENT.split(&run.stderr).skip(1));
    let (event, _) = if failure.kind == Kind::Crash {
        events.last()?
    } else {
        // After some errors the passes go on, so the last pass need not be the one.
        events.find(|(_, printed)| {
            read_error(failure.program, printed).is_some_and(|error| failure.recurs_as(&error))
        })?
    };
    if &event["action"] != "Executing Pass" {
        return None;
    }
    let function = event.name("function").map(|name| name.as_str().to_owned());
    Some(Running { title: Some(event["title"].to_owned()), function })
}

/// LLVM lists what runs other passes, such as `Function Pass Manager`, as a pass too.
pub(crate) fn is_pass_manager(title: &str) -> bool {
    title.ends_with("Pass Manager")
}

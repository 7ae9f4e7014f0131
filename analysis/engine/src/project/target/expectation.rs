//! What a test's RUN lines say about its faults.

use spirv_lens_base::Span;
use spirv_lens_lit::{Command, Script};

use super::flags;
use super::producer::{Producer, Reader};

/// Why a fault of the module may be no fault of the test. Each span is the part of the test that says
/// so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expectation {
    /// `XFAIL: *`.
    Fails(Span),
    /// `not llc`, or the same for another tool.
    IsRefused { tool: &'static str, span: Span },
    /// `not spirv-val`.
    IsInvalid(Span),
    /// The flag is as in `-stop-after=irtranslator`.
    StopsEarly { flag: String, span: Span },
    /// As with `opt` alone.
    RunsNoBackend { tool: &'static str, span: Span },
    /// The backend gets what `opt` or `sed` makes of the file.
    IsRewritten { tool: &'static str, span: Span },
}

/// `file` is what the RUN lines call the module: `%s`, or the name of a part.
pub(super) fn expectation(
    script: &Script,
    producer: Option<Producer>,
    validator: Option<&Command>,
    file: &str,
) -> Option<Expectation> {
    if let Some(span) = script.expected_failure {
        return Some(Expectation::Fails(span));
    }
    let Producer { reader, command } = producer?;
    let (earlier, _) = script.around(command);
    let first_reader = if command.mentions(file) {
        command
    } else {
        earlier
            .iter()
            .rfind(|each| each.mentions(file) && !each.runs("FileCheck"))
            .unwrap_or(command)
    };
    let is_for_another_part = file != "%s" && !first_reader.mentions(file);
    if is_for_another_part {
        return None;
    }

    let tool = reader.name();
    if let Some(span) = command.negation {
        return Some(Expectation::IsRefused { tool, span });
    }
    if reader == Reader::Opt || (reader == Reader::Clang && command.flag("emit-llvm").is_some()) {
        return Some(Expectation::RunsNoBackend { tool, span: command.program.span() });
    }
    if let Some((flag, span)) = flags::early_stop(command) {
        return Some(Expectation::StopsEarly { flag, span });
    }
    if let Some(span) = validator.and_then(|validator| validator.negation) {
        return Some(Expectation::IsInvalid(span));
    }
    if reader == Reader::Clang && optimises_first(command) {
        return Some(Expectation::IsRewritten {
            tool: "clang's optimiser",
            span: command.program.span(),
        });
    }
    let tool = ["opt", "sed"].into_iter().find(|tool| first_reader.runs(tool))?;
    Some(Expectation::IsRewritten { tool, span: first_reader.program.span() })
}

fn optimises_first(clang: &Command) -> bool {
    let is_optimising = flags::opt_level(clang).is_some_and(|level| level.text() != "0");
    is_optimising && clang.flag("disable-llvm-passes").is_none()
}

/// Whether any RUN line wants a tool to fail on the file, so that curing a fault could break the test.
pub(super) fn wants_a_failure(script: &Script) -> bool {
    let only_searches = |command: &Command| {
        ["FileCheck", "grep", "diff", "cmp"].iter().any(|tool| command.runs(tool))
    };
    script.may_be_expected_to_fail
        || script
            .commands
            .iter()
            .any(|command| command.negation.is_some() && !only_searches(command))
}

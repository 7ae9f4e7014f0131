//! Runs a test, and gives it lit's verdict.

use spirv_lens_backend::testing::{LineEnd, Shell, Toolbox};
use spirv_lens_base::{Cancel, Diagnostic, Span, TargetChoice};
use spirv_lens_lit::Test;

use super::outcome::{LineOutcome, TestOutcome, TestVerdict};
use super::state::TestFile;
use super::wording;
use crate::check::{File, at_its_level};
use crate::document::Document;
use crate::error::Error;
use crate::project::{self, Engine, Options};

/// The outcome, with a diagnostic for all that has not passed.
pub(super) fn explained(test: TestFile, cancel: &Cancel) -> Result<TestOutcome, Error> {
    let subject = test.file.subject();
    let mut outcome = execute(&subject.engine, subject.document(), cancel)?;
    let mut diagnostics = wording::of_lines(test, &outcome, cancel)?;
    diagnostics.append(&mut outcome.diagnostics);
    outcome.diagnostics =
        diagnostics.into_iter().filter_map(|each| at_its_level(subject, each)).collect();
    Ok(outcome)
}

/// The outcome, with only the diagnostics that are about the test as a whole.
pub(crate) fn execute(
    engine: &Engine,
    document: &Document,
    cancel: &Cancel,
) -> Result<TestOutcome, Error> {
    let not_run = |verdict, reason: Diagnostic| {
        Ok(TestOutcome { verdict, lines: Vec::new(), diagnostics: vec![reason] })
    };
    let text = document.text().to_string();
    let first_run_line = Test::places_of_run_lines(&text).first().copied().unwrap_or_default();
    if engine.options().no_backend {
        return not_run(
            TestVerdict::NotRun,
            wording::not_run(first_run_line, "the backend is turned off"),
        );
    }
    let chosen =
        |program| engine.tool_for_tests(program).cloned().map_err(|error| error.to_string());
    let tools = Toolbox { chosen: &chosen, found: engine.found_for_tests() };
    let mut features = tools.features();
    features.0.extend(engine.extras().features.iter().cloned());

    let test = match Test::read(&text, &features) {
        Ok(test) => test,
        Err(malformed) => return not_run(TestVerdict::Failed, wording::malformed(malformed)),
    };
    if test.run_lines.is_empty() {
        return not_run(
            TestVerdict::NotRun,
            wording::not_run(Span::default(), "the file has no RUN line"),
        );
    }
    if let Some(reason) = wording::unsupported(&test) {
        return not_run(TestVerdict::Unsupported, reason);
    }

    let runner = engine.runner(cancel);
    let wants_matches = !engine.extras().no_matches;
    let path = document.path.as_deref();
    let mut shell = Shell::new(&runner, tools, &test, path, &text, wants_matches)?;
    let mut lines = Vec::new();
    for line in &test.run_lines {
        lines.push(LineOutcome {
            span: line.span,
            command: line.text.clone(),
            run: shell.run(line)?,
        });
    }
    let verdict = verdict(&lines, test.expected_failure.is_some());
    Ok(TestOutcome { verdict, lines, diagnostics: wording::of_test(&test, verdict) })
}

/// One line that fails decides it, whatever the lines that we cannot run would do.
fn verdict(lines: &[LineOutcome], expects_failure: bool) -> TestVerdict {
    let has_failed = lines.iter().any(|line| matches!(line.run.end, LineEnd::Failed(_)));
    let has_passed = lines.iter().all(|line| matches!(line.run.end, LineEnd::Passed));
    match (has_failed, has_passed, expects_failure) {
        (true, _, false) => TestVerdict::Failed,
        (true, _, true) => TestVerdict::ExpectedFailure,
        (_, true, false) => TestVerdict::Passed,
        (_, true, true) => TestVerdict::UnexpectedPass,
        (false, false, _) => TestVerdict::NotRun,
    }
}

/// The file with the target of the RUN line at `span`. `None` if that line does not give the file to
/// llc, or in assembly to spirv-as.
pub(crate) fn under_run_line(file: &File, span: Span) -> Option<File> {
    let engine = &file.subject().engine;
    let script = file.document().script();
    let options = Options {
        run_line: Some(1),
        target: TargetChoice::default(),
        backend: None,
        ..engine.options().clone()
    };
    let producers = project::producers(&script, file.document().language(), &options);
    let index = producers.iter().position(|each| span.covers(each.command.program.span()))?;
    let command = producers[index].command;
    let mut engine_of_line = engine.with_options(Options { run_line: Some(index + 1), ..options });
    if command.program.text() == "llc" {
        let llc = engine.tool_for_tests(spirv_lens_backend::Program::Llc).ok()?;
        engine_of_line = engine_of_line.with_backend(llc.clone());
    } else if command.program.text() != "spirv-as" {
        return None;
    }
    Some(file.under(engine_of_line))
}

//! The diagnostics for a test that has not simply passed.

use spirv_lens_backend::testing::{Failure, LineEnd, Mismatch, MismatchKind, Search};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Span, abbreviate};
use spirv_lens_lit::{Malformed, Test};

use super::listing::{Listing, nearest_line};
use super::outcome::{LineOutcome, TestOutcome, TestVerdict};
use super::run::under_run_line;
use super::state::TestFile;
use crate::check::{Depth, File};
use crate::document::Text;
use crate::error::Error;
use crate::views::{self, Diff};

pub(crate) const CHECK_CODE: &str = "test/check";
pub(super) const COMMAND_CODE: &str = "test/command";
pub(super) const UNEXPECTED_PASS_CODE: &str = "test/unexpected-pass";
const SKIPPED_CODE: &str = "test/skipped";
const LONGEST_QUOTE: usize = 160;

pub(super) fn not_run(span: Span, reason: &str) -> Diagnostic {
    let message = format!("not run: {}", abbreviate(reason, 2 * LONGEST_QUOTE));
    Diagnostic::new(Severity::Warning, "test/not-run", span, message)
}

pub(super) fn malformed(malformed: Malformed) -> Diagnostic {
    let reason = abbreviate(&malformed.reason, LONGEST_QUOTE);
    Diagnostic::error(COMMAND_CODE, malformed.span, format!("lit cannot read the test: {reason}"))
}

pub(super) fn unsupported(test: &Test) -> Option<Diagnostic> {
    let (clause, fact) = match (&test.unmet_requirement, &test.exclusion) {
        (Some(clause), _) => (clause, "does not hold"),
        (None, Some(clause)) => (clause, "holds"),
        (None, None) => return None,
    };
    let message = format!("the test is unsupported: {} {fact} here", quote(&clause.text));
    Some(Diagnostic::new(Severity::Note, SKIPPED_CODE, clause.span, message))
}

/// What is to be said of a test that has been run, apart from its failures.
pub(super) fn of_test(test: &Test, verdict: TestVerdict) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for line in &test.run_lines {
        if let Some(condition) = line.unmet_conditions.first() {
            let message =
                format!("a part of this line is left out: {} does not hold here", quote(condition));
            all.push(Diagnostic::new(Severity::Note, SKIPPED_CODE, line.span, message));
        }
    }
    if let Some(clause) = &test.expected_failure
        && verdict == TestVerdict::UnexpectedPass
    {
        let message = "the test passes, and this expects it to fail";
        all.push(Diagnostic::error(UNEXPECTED_PASS_CODE, clause.span, message));
    }
    all
}

/// One for each cause. A check that fails under several RUN lines has one, which names them all.
pub(super) fn of_lines(
    test: TestFile,
    outcome: &TestOutcome,
    cancel: &Cancel,
) -> Result<Vec<Diagnostic>, Error> {
    let mut all: Vec<Diagnostic> = Vec::new();
    let mut not_reached = 0;
    for line in &outcome.lines {
        match &line.run.end {
            LineEnd::Passed => {}
            LineEnd::NotReached => not_reached += 1,
            LineEnd::Refused(reason) => all.push(not_run(line.span, reason)),
            // The command says once how to get it.
            LineEnd::LacksTool(_) => {
                all.push(not_run(line.span, "one of its programs is not installed"))
            }
            LineEnd::Failed(failure) => match line.run.searches.last() {
                Some(search) if failure.is_a_mismatch => {
                    add_mismatches(&mut all, Failing { test, line, search }, failure, cancel)?;
                }
                _ => all.push(of_command(test.file, line, failure, cancel)?),
            },
        }
    }
    if not_reached > 0
        && let Some(last) = all.last_mut()
    {
        let lines = spirv_lens_base::counted(not_reached, "later RUN line");
        last.notes.push(format!("not run, for lack of the files of an earlier one: {lines}"));
    }
    if outcome.verdict == TestVerdict::ExpectedFailure {
        for diagnostic in all.iter_mut().filter(|each| each.severity == Severity::Error) {
            diagnostic.severity = Severity::Note;
            diagnostic.notes.insert(0, "the test is expected to fail".to_owned());
        }
    }
    Ok(all)
}

/// With the line of the module that makes the program fail, if `check` finds one.
fn of_command(
    file: &File,
    line: &LineOutcome,
    failure: &Failure,
    cancel: &Cancel,
) -> Result<Diagnostic, Error> {
    let mut message = format!("{} {}", failure.program, failure.deed);
    if let Some(words) = &failure.words {
        message += &format!(": {words}");
    }
    let span = if line.span.covers(failure.span) { failure.span } else { line.span };
    let mut diagnostic = Diagnostic::error(COMMAND_CODE, span, message);
    let reads_the_module = matches!(&*failure.program, "llc" | "spirv-as" | "spirv-val");
    if !(failure.is_its_own && reads_the_module) {
        return Ok(diagnostic);
    }
    let Some(file) = under_run_line(file, line.span) else { return Ok(diagnostic) };
    let reports = unless_it_fails(file.reports_of_parts(Depth::Tools, cancel, |_| {}))?;
    if let Some(cause) = reports.into_iter().flatten().find(|report| report.fault.is_some()) {
        let cause = cause.diagnostic;
        diagnostic = diagnostic.related(cause.span, format!("{}: {}", cause.code, cause.message));
    }
    Ok(diagnostic)
}

/// What only adds to an explanation may be missing.
fn unless_it_fails<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.is_cancelled() => Err(error),
        other => Ok(other.ok()),
    }
}

/// A run of FileCheck that has failed.
#[derive(Clone, Copy)]
struct Failing<'a> {
    test: TestFile<'a>,
    line: &'a LineOutcome,
    search: &'a Search,
}

fn add_mismatches(
    all: &mut Vec<Diagnostic>,
    failing: Failing,
    failure: &Failure,
    cancel: &Cancel,
) -> Result<(), Error> {
    let Failing { test, line, search } = failing;
    let listing = Listing::of(&search.input);
    let mut diff = None;
    for mismatch in &search.found.mismatches {
        let directive = directive_of(failing, mismatch);
        if let Some(same) = all.iter_mut().find(|each| Some(each.span) == directive) {
            if same.related.iter().all(|related| related.span != line.span) {
                *same = same.clone().related(line.span, "it fails under this RUN line too");
            }
            continue;
        }
        let text = test.file.document().text();
        let pattern =
            directive.and_then(|span| test.checks().at(span.start)).map(|check| check.pattern);
        let wanted = pattern.map(|span| mismatch.filled_in(&text.slice(span)));
        let nearest = nearest_line(&listing, wanted.as_deref().unwrap_or_default(), mismatch);
        let mut diagnostic = of_mismatch(mismatch, wanted.as_deref(), nearest, &search.input);
        diagnostic.span = directive.unwrap_or(failure.span);
        if directive.is_some() {
            diagnostic = diagnostic.related(line.span, "it fails under this RUN line");
        }
        if diff.is_none() && nearest.is_some() && listing.is_a_module() {
            diff = Some(diff_of(failing, &listing, cancel)?);
        }
        if let (Some(nearest), Some(Some(diff))) = (nearest, &diff)
            && let Some(origin) = listing.row(nearest, diff).and_then(|row| diff.rows[row].line)
        {
            let label = format!("line {nearest} of the output comes from here");
            diagnostic = diagnostic.related(without_indentation(text, origin), label);
        }
        all.push(diagnostic);
    }
    Ok(())
}

/// `None` if it is on the command line, or in another file.
fn directive_of(failing: Failing, mismatch: &Mismatch) -> Option<Span> {
    let text = failing.test.file.document().text();
    let line = failing.search.lines_before? + mismatch.check_line?;
    let whole = without_indentation(text, line);
    let check = failing.test.checks().directives.iter().find(|check| whole.covers(check.head));
    Some(check.map_or(whole, |check| check.span()))
}

fn without_indentation(text: &Text, line: u32) -> Span {
    let span = text.line_span(line);
    Span::new(span.end - text.line_text(line).trim_start().len() as u32, span.end)
}

/// The diff that the listing is the output of, if we can make it.
fn diff_of(failing: Failing, listing: &Listing, cancel: &Cancel) -> Result<Option<Diff>, Error> {
    let Some(file) = under_run_line(failing.test.file, failing.line.span) else { return Ok(None) };
    let diff =
        file.first_part().ir().and_then(|ir| views::diff::of_module(ir, None, false, cancel));
    Ok(unless_it_fails(diff)?.filter(|diff| listing.is_output_of(diff)))
}

/// It has no place yet.
fn of_mismatch(
    mismatch: &Mismatch,
    wanted: Option<&str>,
    nearest: Option<u32>,
    output: &str,
) -> Diagnostic {
    let is_too_early = nearest.zip(mismatch.start).is_some_and(|(nearest, start)| nearest <= start);
    let message = match (mismatch.kind, wanted.map(quote)) {
        (MismatchKind::NotFound, Some(wanted)) => format!("FileCheck does not find {wanted}"),
        (MismatchKind::Excluded, Some(wanted)) => {
            format!("the output has {wanted}, which this excludes")
        }
        (MismatchKind::Misplaced, Some(wanted)) => {
            format!("{wanted} matches, but not on the line on which it has to")
        }
        _ => format!("FileCheck: {}", abbreviate(&mismatch.words, LONGEST_QUOTE)),
    };
    let mut diagnostic = Diagnostic::error(CHECK_CODE, Span::default(), message);
    let mut note = |what: &str, line: u32| {
        let text = output.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        diagnostic.notes.push(format!("{what} line {line} of the output: {}", quote(&text)));
    };
    if let Some(start) = mismatch.start {
        let is_misplaced = mismatch.kind == MismatchKind::Misplaced;
        note(if is_misplaced { "the match before it is in" } else { "the search began in" }, start);
    }
    match (nearest, mismatch.kind) {
        (None, _) => {}
        (Some(line), MismatchKind::Excluded | MismatchKind::Misplaced) => note("it matches", line),
        (Some(line), _) if is_too_early => note("the nearest comes too early, in", line),
        (Some(line), _) => note("the nearest is", line),
    }
    diagnostic
}

fn quote(text: &str) -> String {
    format!("`{}`", abbreviate(text, LONGEST_QUOTE))
}

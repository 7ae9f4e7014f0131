//! Writes a test's checks from its output, if that output is right.

use std::sync::Arc;

use spirv_lens_backend::testing::{LineEnd, Search};
use spirv_lens_backend::{Backend, Program};
use spirv_lens_base::{Cancel, Edit, Severity, Span};
use spirv_lens_lit::Checks;

use super::listing::Listing;
use super::outcome::{LineOutcome, TestOutcome};
use super::patterns::{self, Block, Pattern};
use super::run::{execute, under_run_line};
use super::state::{TestFile, TestState};
use crate::check::{Depth, File};
use crate::document::{Document, Text};
use crate::error::Error;
use crate::views::{self, Diff};

#[derive(Debug, thiserror::Error)]
pub enum UpdateError {
    #[error(transparent)]
    Engine(#[from] Error),
    #[error("{0}")]
    Refused(String),
}

fn refused<T>(reason: impl Into<String>) -> Result<T, UpdateError> {
    Err(UpdateError::Refused(reason.into()))
}

/// The text with new checks for each RUN line that gives SPIR-V to FileCheck. A file without such a
/// line gets one.
pub(crate) fn updated(test: TestFile, cancel: &Cancel) -> Result<String, UpdateError> {
    let backend = test.file.ir_at(0)?.backend(cancel)?;
    if test.file.parts().len() > 1 {
        return refused("the file has several modules");
    }
    let outcome = execute(&test.file.subject().engine, test.file.document(), cancel)?;
    if !searches_of_spirv(test.file, &outcome)?.is_empty() {
        return renewed(test, &outcome, cancel);
    }
    let file = edited(test.file, vec![new_run_line(test, &backend)?]);
    let outcome = execute(&file.subject().engine, file.document(), cancel)?;
    renewed(TestFile { file: &file, state: &TestState::default() }, &outcome, cancel)
}

fn edited(file: &File, mut edits: Vec<Edit>) -> File {
    edits.sort_by_key(|edit| edit.span);
    let subject = file.subject();
    File::new(
        subject.engine.clone(),
        Arc::new(file.document().with_edits(edits)),
        subject.config.clone(),
    )
}

/// Fails if a RUN line has FileCheck and has not got that far.
fn searches_of_spirv<'a>(
    file: &File,
    outcome: &'a TestOutcome,
) -> Result<Vec<(&'a LineOutcome, &'a Search)>, UpdateError> {
    let has_no_run_line = outcome.diagnostics.iter().all(|each| each.span == Span::default());
    if outcome.lines.is_empty() && !has_no_run_line {
        return refused(&outcome.diagnostics[0].message);
    }
    for line in outcome.lines.iter().filter(|line| line.command.contains("FileCheck")) {
        let reason = match &line.run.end {
            _ if !line.run.searches.is_empty() => continue,
            LineEnd::Passed => continue,
            LineEnd::Failed(failure) => {
                format!("{} {}; `check` says why", failure.program, failure.deed)
            }
            LineEnd::Refused(reason) | LineEnd::LacksTool(reason) => reason.clone(),
            LineEnd::NotReached => "an earlier line fails".to_owned(),
        };
        let number = file.subject().line_of(line.span);
        return refused(format!(
            "the RUN line on line {number} does not get to FileCheck: {reason}"
        ));
    }
    let mut searches = Vec::new();
    for (line, search, lines_before) in outcome.searches() {
        if lines_before == 0 && !search.is_negated && Listing::of(&search.input).is_a_module() {
            searches.push((line, search));
        }
    }
    Ok(searches)
}

/// It has the flags that the file is checked with, and follows the other RUN lines.
fn new_run_line(test: TestFile, backend: &Backend) -> Result<Edit, UpdateError> {
    if backend.compiler.program != Program::Llc {
        return refused("only llc writes SPIR-V as text");
    }
    let is_taken = test.checks().directives.iter().any(|check| check.prefix == "CHECK");
    let prefix = if is_taken { " --check-prefix=CHECK-OUTPUT" } else { "" };
    let line = format!("; RUN: {} | FileCheck %s{prefix}", listing_command(backend));
    let document = test.file.document();
    let line_break = document.text().line_break();
    Ok(match test.run_lines().last() {
        Some(last) => {
            Edit::insert(end_of_line(document.text(), last.end), format!("{line_break}{line}"))
        }
        None => Edit::insert(document.start(), format!("{line}{line_break}")),
    })
}

fn listing_command(backend: &Backend) -> String {
    format!("llc {} %s -o -", backend.flags().join(" "))
}

fn end_of_line(text: &Text, offset: u32) -> u32 {
    text.line_span(text.line(offset)).end
}

fn renewed(test: TestFile, outcome: &TestOutcome, cancel: &Cancel) -> Result<String, UpdateError> {
    let mut by_prefix: Vec<(&str, Vec<Pattern>)> = Vec::new();
    for (line, search) in searches_of_spirv(test.file, outcome)? {
        let [prefix] = &search.prefixes[..] else {
            return refused(
                "a RUN line has several prefixes, and only you know what belongs to each",
            );
        };
        let listing = Listing::of(&search.input);
        let diff = sound_diff(test.file, line, &listing, cancel)?;
        let patterns = patterns::of_output(&listing, &diff);
        match by_prefix.iter_mut().find(|(each, _)| each == prefix) {
            Some((_, shared)) => *shared = patterns::common(shared, &patterns),
            None => by_prefix.push((prefix, patterns)),
        }
    }
    if by_prefix.is_empty() {
        return refused("no RUN line gives SPIR-V to FileCheck");
    }

    let text = test.file.document().text();
    let after_run_lines = test.run_lines().last().map_or(0, |last| last.end);
    let mut edits = Vec::new();
    for (prefix, patterns) in &by_prefix {
        let blocks = patterns::blocks(patterns, prefix);
        edits.extend(replacing(text, test.checks(), prefix, &blocks, after_run_lines));
    }
    let file = edited(test.file, edits);
    let outcome = execute(&file.subject().engine, file.document(), cancel)?;
    let is_ours = |search: &Search| {
        by_prefix.iter().any(|(prefix, _)| search.prefixes.iter().any(|each| each == prefix))
    };
    if outcome
        .searches()
        .any(|(_, search, _)| is_ours(search) && !search.found.mismatches.is_empty())
    {
        return refused(
            "the new checks would not pass under each RUN line that reads them; give those their own prefixes",
        );
    }
    Ok(file.document().text().to_string())
}

/// The diff whose output the listing is. Fails if that is invalid or known to be wrong.
fn sound_diff(
    file: &File,
    line: &LineOutcome,
    listing: &Listing,
    cancel: &Cancel,
) -> Result<Diff, UpdateError> {
    let number = file.subject().line_of(line.span);
    let unknown = format!(
        "the output of the RUN line on line {number} is not what llc makes of the file, so it cannot be validated"
    );
    let Some(file) = under_run_line(file, line.span) else { return refused(unknown) };
    let ir = file.first_part().ir()?;
    ir.engine.tool(Program::SpirvVal)?;
    // A test that expects to fail has notes in place of errors.
    for report in file.reports_of_parts(Depth::Runs, cancel, |_| {})? {
        let found = &report.diagnostic;
        let is_wrong = found.silent && (found.severity == Severity::Error || report.is_from_a_run);
        let is_invalid = report.fault.is_some() && ir.verdict(cancel)?.valid_output().is_none();
        if is_wrong || is_invalid {
            let kind = if is_wrong { "wrong" } else { "invalid" };
            return refused(format!(
                "the output is {kind}: line {}: {}",
                ir.line_of(found.span),
                found.message
            ));
        }
    }
    if ir.verdict(cancel)?.valid_output().is_none() {
        return refused("the output is invalid");
    }
    let diff = views::diff::of_module(ir, None, false, cancel)?;
    if listing.is_output_of(&diff) { Ok(diff) } else { refused(unknown) }
}

/// Removes the directives with this prefix, and inserts the blocks. The first goes where the old ones
/// began, or else after the RUN lines.
fn replacing(
    text: &Text,
    checks: &Checks,
    prefix: &str,
    blocks: &[Block],
    after_run_lines: u32,
) -> Vec<Edit> {
    let start_of = |line: u32| text.line_span(line).start;
    let old: Vec<Span> = checks
        .directives
        .iter()
        .filter(|check| check.prefix == prefix)
        .map(|check| removal(text, check.span()))
        .collect();
    let first_function = blocks.iter().find_map(|block| block.function).map_or(u32::MAX, start_of);
    let is_a_line = |span: &&Span| span.start == start_of(text.line(span.start));
    let first_place = match old.first().filter(is_a_line) {
        Some(first) if first.start <= first_function => first.start,
        _ => start_of(text.line(after_run_lines) + 1).min(first_function),
    };
    let mut edits = Vec::new();
    for block in blocks {
        let lines: String =
            block.lines.iter().map(|line| format!("{line}{}", text.line_break())).collect();
        let place = block.function.map_or(first_place, start_of);
        let lacks_break = place == text.whole().end && !text.line_span(text.line(place)).is_empty();
        edits.push(Edit::insert(
            place,
            if lacks_break { format!("{}{lines}", text.line_break()) } else { lines },
        ));
    }
    edits.extend(old.into_iter().map(Edit::delete));
    edits
}

/// A directive with its `;`, and with its line if that has nothing else.
fn removal(text: &Text, directive: Span) -> Span {
    let number = text.line(directive.start);
    let line = text.line_span(number);
    let kept =
        text.slice(Span::new(line.start, directive.start)).trim_end_matches([' ', '\t', ';']).len();
    if kept == 0 {
        Span::new(line.start, text.line_span(number + 1).start)
    } else {
        Span::new(line.start + kept as u32, line.end)
    }
}

/// For a module that is miscompiled: a RUN line that fails as long as the output is this one, and the
/// directives that it reads. `None` if the backend does not print its output as text.
pub(crate) fn with_wrong_output_pinned(file: &File, cancel: &Cancel) -> Option<(String, String)> {
    let ir = file.first_part().ir().ok()?;
    let backend = ir.backend(cancel).ok().filter(|it| it.compiler.program == Program::Llc)?;
    let command = listing_command(&backend);
    let text = format!("; RUN: {command}\n{}", file.document().text());
    let document = Document::new(None, file.document().language(), &text);
    let outcome = execute(&ir.engine, &document, cancel).ok()?;
    let listing = Listing::of(&outcome.lines.first()?.run.output);
    let diff = views::diff::of_module(ir, None, false, cancel)
        .ok()
        .filter(|diff| listing.is_output_of(diff))?;

    let mut checks =
        "; This is the wrong output. Once it is mended, check for the right one.\n".to_owned();
    for block in patterns::blocks(&patterns::of_output(&listing, &diff), "WRONG") {
        checks.extend(block.lines.iter().map(|line| format!("{line}\n")));
    }
    Some((format!("; RUN: {command} | not FileCheck %s --check-prefix=WRONG\n"), checks))
}

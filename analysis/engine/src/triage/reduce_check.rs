//! A small test in which the same check fails.
//!
//! A check for something that is missing fails on an empty module too. So each step also has to keep
//! the line of the output that comes nearest, and the instruction that this comes from.

use spirv_lens_backend::testing::{Mismatch, MismatchKind};
use spirv_lens_backend::{self as backend, Candidate};
use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_lit::{Check, Checks};

use super::reduce::Reduction;
use crate::document::{Document, Language};
use crate::error::Error;
use crate::project::Engine;
use crate::testing::{CHECK_CODE, Listing, TestFile, execute, nearest_line, under_run_line};
use crate::views;

/// How the last directive of a test fails.
#[derive(PartialEq, Eq)]
struct Symptom {
    kind: MismatchKind,
    /// The opcode of the nearest line.
    nearest: Option<String>,
}

/// The check that fails first, or the one that fails on `line`.
pub(super) fn failing_check<'a>(
    test: TestFile<'a>,
    line: Option<u32>,
    cancel: &Cancel,
) -> Result<Option<&'a Diagnostic>, Error> {
    let is_chosen = |span| line.is_none_or(|line| test.file.subject().line_of(span) == line);
    if !test.checks().directives.iter().any(|check| is_chosen(check.head)) {
        return Ok(None);
    }
    let mut failures = test.outcome(cancel)?.diagnostics.iter();
    Ok(failures.find(|each| each.code == CHECK_CODE && is_chosen(each.span)))
}

pub(super) fn reduce(
    test: TestFile,
    failure: &Diagnostic,
    cancel: &Cancel,
    mut progress: impl FnMut(usize),
) -> Result<Reduction, Error> {
    let not_alone =
        || Error::NothingToReduce("that check does not fail with only its RUN line and the module");
    let subject = test.file.subject();
    let check = test.checks().at(failure.span.start).ok_or_else(not_alone)?;
    let is_its_line = |(_, search, before): &(_, &backend::testing::Search, u32)| {
        let line = subject.line_of(check.head).checked_sub(*before);
        !search.is_negated && search.found.mismatches.iter().any(|each| each.check_line == line)
    };
    let (run_line, search, _) =
        test.outcome(cancel)?.searches().find(is_its_line).ok_or_else(not_alone)?;
    let file = under_run_line(test.file, run_line.span).ok_or_else(not_alone)?;
    let ir = file.first_part().ir()?;

    let mut command = run_line.command.clone();
    if search.prefixes.len() > 1 {
        command += " --allow-unused-prefixes";
    }
    let text = subject.document().text();
    let header_of = |directives: &[&Check]| {
        let lines = directives.iter().map(|each| format!("; {}\n", text.slice(each.span())));
        format!("; RUN: {command}\n{}", lines.collect::<String>())
    };
    let fails = |header: &str, body: &str| symptom(&subject.engine, header, body, cancel);
    let mut best = Candidate { module: ir.module.clone(), anchor: None };
    let earlier = directives_up_to(test.checks(), check, &search.prefixes);
    let mut header = header_of(&earlier);
    let (wanted, nearest) = fails(&header, &best.tidy())?.ok_or_else(not_alone)?;
    let short_header = header_of(&needed_by_the_last(&earlier));
    if fails(&short_header, &best.tidy())?.is_some_and(|(symptom, _)| symptom == wanted) {
        header = short_header;
    }

    let diff = views::diff::of_module(ir, None, false, cancel)?;
    let listing = Listing::of(&search.input);
    let row =
        nearest.filter(|_| listing.is_output_of(&diff)).and_then(|line| listing.row(line, &diff));
    let origin = row.and_then(|row| diff.rows[row].line).map(|line| text.line_span(line));
    let origin = origin.map(|line| {
        let length = text.slice(line).trim_start().len() as u32;
        spirv_lens_base::Span::new(line.end - length, line.end)
    });
    let is_interesting = |candidate: &Candidate| match fails(&header, &candidate.tidy()) {
        Ok(found) => Ok(found.is_some_and(|(symptom, _)| symptom == wanted)),
        Err(Error::Backend(error)) => Err(error),
        Err(_) => Ok(false),
    };
    let ended = backend::reduce(ir.module, origin, &is_interesting, &mut |smaller| {
        progress(smaller.tidy().lines().count());
        best = smaller.clone();
    });
    let is_unfinished = match ended {
        Ok(()) => false,
        Err(backend::Error::Cancelled) => true,
        Err(error) => return Err(error.into()),
    };
    Ok(Reduction {
        text: format!("{header}\n{}", best.tidy()),
        diagnostic: failure.clone(),
        tools: vec![diff.backend],
        command: command.replace("%s", "test.ll"),
        words: Some(failure.message.clone()),
        pass: None,
        is_unfinished,
    })
}

fn directives_up_to<'a>(checks: &'a Checks, last: &Check, prefixes: &[String]) -> Vec<&'a Check> {
    let up_to_it = checks.directives.iter().take_while(|each| each.head.start <= last.head.start);
    up_to_it.filter(|each| prefixes.contains(&each.prefix)).collect()
}

/// The last directive, and those that define what it uses.
fn needed_by_the_last<'a>(directives: &[&'a Check]) -> Vec<&'a Check> {
    let mut needed: Vec<&Check> = Vec::new();
    let mut undefined: Vec<&str> = Vec::new();
    for &check in directives.iter().rev() {
        let defines = |name: &&str| {
            check.captures.iter().any(|each| each.is_definition && each.name == *name)
        };
        if needed.is_empty() || undefined.iter().any(defines) {
            undefined.retain(|name| !defines(name));
            undefined.extend(
                check.captures.iter().filter(|each| !each.is_definition).map(|each| &*each.name),
            );
            needed.push(check);
        }
    }
    needed.reverse();
    needed
}

/// With the number of the nearest line. `None` unless the last line of `header` is the first to fail.
fn symptom(
    engine: &Engine,
    header: &str,
    body: &str,
    cancel: &Cancel,
) -> Result<Option<(Symptom, Option<u32>)>, Error> {
    let document = Document::new(None, Language::Ir, &format!("{header}\n{body}"));
    let outcome = execute(engine, &document, cancel)?;
    let Some((_, search, _)) = outcome.searches().last() else { return Ok(None) };
    let is_the_last = |first: &&Mismatch| first.check_line == Some(header.lines().count() as u32);
    let Some(mismatch) = search.found.mismatches.first().filter(is_the_last) else {
        return Ok(None);
    };
    let listing = Listing::of(&search.input);
    let pattern = mismatch.filled_in(header.lines().last().unwrap_or_default());
    let line = nearest_line(&listing, &pattern, mismatch);
    let nearest = line.and_then(|line| listing.opcode_on(line)).map(str::to_owned);
    Ok(Some((Symptom { kind: mismatch.kind, nearest }, line)))
}

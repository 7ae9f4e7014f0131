//! What lit makes of a test on one machine.

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::Span;

use crate::features::Features;
use crate::pipeline::{self, Pipeline};
use crate::substitution::Substitutions;
use crate::word::Word;
use crate::{branches, shell};

/// lit takes these anywhere in a line, whatever the language's comments look like.
static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|DEFINE:|REDEFINE:|END\.)([^\r\n]*)")
        .expect("valid pattern")
});

#[derive(Debug, Default)]
pub struct Test {
    pub run_lines: Vec<RunLine>,
    /// A `REQUIRES` that does not hold.
    pub unmet_requirement: Option<Clause>,
    /// An `UNSUPPORTED` that holds.
    pub exclusion: Option<Clause>,
    /// An `XFAIL` that holds.
    pub expected_failure: Option<Clause>,
}

/// A RUN line with those that continue it.
#[derive(Debug)]
pub struct RunLine {
    /// From its first `RUN:` to the end of its last line.
    pub span: Span,
    /// With its conditions decided, and the test's own substitutions filled in.
    pub text: String,
    /// Or else, why it is no command that we can run.
    pub pipelines: Result<Vec<Pipeline>, String>,
    /// The conditions for which a part of it is left out.
    pub unmet_conditions: Vec<String>,
}

/// One of the conditions that a directive lists.
#[derive(Clone, Debug)]
pub struct Clause {
    pub span: Span,
    pub text: String,
}

/// Something for which lit refuses the whole test.
#[derive(Debug)]
pub struct Malformed {
    pub span: Span,
    pub reason: String,
}

struct Directive<'a> {
    keyword: &'a str,
    span: Span,
    text: Word,
}

impl Test {
    pub fn read(text: &str, features: &Features) -> Result<Self, Malformed> {
        let mut test = Self::default();
        let mut substitutions = Substitutions::default();
        for directive in directives(text)? {
            let malformed = |reason| Malformed { span: directive.span, reason };
            let first_that = |holds| first_clause(&directive, features, holds).map_err(malformed);
            match directive.keyword {
                "RUN:" => {
                    let decided = branches::decide(&directive.text, features).map_err(malformed)?;
                    let line = substitutions.apply(decided.line);
                    test.run_lines.push(RunLine {
                        span: directive.span,
                        text: line.text().trim().to_owned(),
                        pipelines: pipeline::read(shell::tokenize(&line)),
                        unmet_conditions: decided.unmet,
                    });
                }
                "REQUIRES:" => keep_first(&mut test.unmet_requirement, first_that(false)?),
                "UNSUPPORTED:" => keep_first(&mut test.exclusion, first_that(true)?),
                "XFAIL:" => keep_first(&mut test.expected_failure, first_that(true)?),
                _ => substitutions.define(&directive.text),
            }
        }
        Ok(test)
    }

    /// Where the RUN lines are, which is the same on each machine. Empty if lit refuses the test.
    pub fn places_of_run_lines(text: &str) -> Vec<Span> {
        let all = directives(text).unwrap_or_default();
        all.iter().filter(|each| each.keyword == "RUN:").map(|each| each.span).collect()
    }
}

fn keep_first(kept: &mut Option<Clause>, next: Option<Clause>) {
    if kept.is_none() {
        *kept = next;
    }
}

/// Each directive up to `END.`, with its continued lines joined.
fn directives(text: &str) -> Result<Vec<Directive<'_>>, Malformed> {
    let mut all: Vec<Directive> = Vec::new();
    for found in KEYWORD.captures_iter(text) {
        let (whole, [keyword, rest]) = found.extract();
        let start = found.get(0).map_or(0, |whole| whole.start());
        let span = Span::from(start..start + whole.trim_end().len());
        if keyword == "END." {
            if rest.trim().is_empty() {
                break;
            }
            continue;
        }
        let line = Word::written(rest.trim_end(), (start + keyword.len()) as u32);
        match all.iter_mut().rev().find(|earlier| earlier.keyword == keyword) {
            Some(earlier) if earlier.text.text().ends_with('\\') => {
                earlier.text.pop();
                earlier.text.push(&line);
                earlier.span.end = span.end;
            }
            _ => all.push(Directive { keyword, span, text: line }),
        }
    }
    match all.iter().find(|each| each.text.text().ends_with('\\')) {
        Some(Directive { keyword, span, .. }) => {
            let reason = format!("this ends in `\\`, and no further `{keyword}` continues it");
            Err(Malformed { span: *span, reason })
        }
        None => Ok(all),
    }
}

/// The first of the directive's conditions whose value is `wanted`.
fn first_clause(
    directive: &Directive,
    features: &Features,
    wanted: bool,
) -> Result<Option<Clause>, String> {
    let mut first = None;
    for condition in directive.text.text().split(',').map(str::trim) {
        if condition.is_empty() {
            continue;
        }
        let is_always = condition == "*" && directive.keyword == "XFAIL:";
        if (is_always || features.satisfy(condition)?) == wanted {
            keep_first(&mut first, Some(Clause { span: directive.span, text: condition.into() }));
        }
    }
    Ok(first)
}

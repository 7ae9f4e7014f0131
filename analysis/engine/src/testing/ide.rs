//! An editor's questions inside a directive of FileCheck. Each answer is `None` anywhere else.

use spirv_lens_base::{Edit, Span};
use spirv_lens_lit::{Capture, Check};

use super::state::TestFile;
use crate::ide::{self, Completion, Completions, Highlight, Hover, Kind, Occurrence, RenameError};

/// `CHECK-COUNT` and several RUN lines give one directive many matches.
const MOST_MATCHES: usize = 8;

/// What the directive has matched when the test was run.
pub(crate) fn hover(test: TestFile, offset: u32) -> Option<Hover> {
    let check = test.checks().at(offset)?;
    let subject = test.file.subject();
    let line = subject.line_of(check.head);
    let mut hover = Hover { span: check.span(), ..Hover::default() };
    let mut matched: Vec<String> = Vec::new();
    for (run_line, search, lines_before) in test.known_outcome()?.searches() {
        let matches = search.found.matches.iter();
        for found in matches.filter(|found| lines_before + found.check_line == line) {
            let fact = format!(
                "It matches line {} of the output of the RUN line on line {}.",
                found.input_line,
                subject.line_of(run_line.span)
            );
            if hover.facts.len() == MOST_MATCHES || hover.facts.contains(&fact) {
                continue;
            }
            hover.facts.push(fact);
            let text = search.input.lines().nth(found.input_line as usize - 1).unwrap_or_default();
            matched.push(text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    matched.dedup();
    hover.signature = matched.join("\n");
    if matched.is_empty() { None } else { Some(hover) }
}

fn capture_at(test: TestFile<'_>, offset: u32) -> Option<(&Check, &Capture)> {
    let check = test.checks().at(offset)?;
    Some((check, check.captures.iter().find(|capture| capture.span.touches(offset))?))
}

/// The definitions that FileCheck can have read when it comes to `check`, in order.
fn definitions_before<'a>(
    test: TestFile<'a>,
    check: &'a Check,
    offset: u32,
) -> impl DoubleEndedIterator<Item = (&'a Check, &'a Capture)> {
    test.checks()
        .read_with(check)
        .flat_map(|each| each.captures.iter().map(move |capture| (each, capture)))
        .filter(move |(_, capture)| capture.is_definition && capture.span.start <= offset)
}

/// A variable can be defined again, and the last definition holds.
pub(crate) fn definition(test: TestFile, offset: u32) -> Option<Span> {
    let (check, capture) = capture_at(test, offset)?;
    let (_, last) =
        definitions_before(test, check, offset).rfind(|(_, each)| each.name == capture.name)?;
    Some(last.span)
}

pub(crate) fn occurrences(test: TestFile, offset: u32) -> Option<Vec<Occurrence>> {
    let (check, capture) = capture_at(test, offset)?;
    let same =
        test.checks().captures_around(check).into_iter().filter(|each| each.name == capture.name);
    Some(
        same.map(|each| Occurrence {
            span: without_dollar(each),
            is_definition: each.is_definition,
        })
        .collect(),
    )
}

/// A new name keeps the `$` that makes a variable global.
fn without_dollar(capture: &Capture) -> Span {
    Span::new(capture.span.start + u32::from(capture.name.starts_with('$')), capture.span.end)
}

pub(crate) fn rename(
    test: TestFile,
    offset: u32,
    name: &str,
) -> Option<Result<Vec<Edit>, RenameError>> {
    let (check, capture) = capture_at(test, offset)?;
    let checks = test.checks();
    let name = name.trim_start_matches('$');
    let whole = if capture.name.starts_with('$') { format!("${name}") } else { name.to_owned() };
    if !Capture::is_name(name) {
        return Some(Err(RenameError::Unfit(
            "a capture's name has letters, digits and `_`, and starts with no digit",
        )));
    }
    if checks.is_on_a_command_line(&capture.name) {
        return Some(Err(RenameError::Unfit("a RUN line has this name too")));
    }
    let is_taken = checks.captures_around(check).iter().any(|each| each.name == whole)
        || checks.is_on_a_command_line(name);
    if is_taken && whole != capture.name {
        return Some(Err(RenameError::Taken(whole)));
    }
    Some(Ok(occurrences(test, offset)?.iter().map(|each| Edit::replace(each.span, name)).collect()))
}

/// Captures after `[[`, and elsewhere in a pattern opcodes.
pub(crate) fn completions(test: TestFile, offset: u32) -> Option<Completions> {
    let text = test.file.document().text();
    let line = text.line_span(text.line(offset));
    let check = test
        .checks()
        .directives
        .iter()
        .find(|check| line.covers(check.head) && check.head.end < offset)?;
    let before = text.slice(Span::new(check.head.end, offset));
    let is_in_name = |each: char| each.is_ascii_alphanumeric() || each == '_' || each == '$';
    let (before, typed) = before.split_at(before.trim_end_matches(is_in_name).len());
    let span = Span::new(offset - typed.len() as u32, offset);

    let Some((_, block)) = before.rsplit_once("[[").filter(|(_, block)| !block.contains("]]"))
    else {
        let items =
            if before.ends_with([' ', '\t', ':']) { ide::all_opcodes() } else { Vec::new() };
        return Some(Completions::new(span, typed, items));
    };
    let mut items: Vec<Completion> = Vec::new();
    for (defining, capture) in definitions_before(test, check, span.start.saturating_sub(1)).rev() {
        if capture.is_numeric == block.starts_with('#')
            && items.iter().all(|item| item.text != capture.name)
        {
            items.push(Completion::new(
                &capture.name,
                Kind::Variable,
                text.slice(defining.pattern),
            ));
        }
    }
    Some(Completions::new(span, typed, items))
}

/// The `highlights` of the module, with each comment that is a directive cut into its parts.
pub(crate) fn highlights(
    test: TestFile,
    highlights: Vec<(Span, Highlight)>,
) -> Vec<(Span, Highlight)> {
    let directives = &test.checks().directives;
    if directives.is_empty() {
        return highlights;
    }
    let mut all = Vec::new();
    for (span, class) in highlights {
        let first = directives.partition_point(|check| check.head.start < span.start);
        let inside = directives[first..].iter().take_while(|check| span.covers(check.span()));
        let mut done = span.start;
        for check in inside.filter(|_| class == Highlight::Comment) {
            let captures = check.captures.iter().map(|capture| (capture.span, Highlight::Local));
            for part in [(check.head, Highlight::Keyword)].into_iter().chain(captures) {
                all.extend([(Span::new(done, part.0.start), class), part]);
                done = part.0.end;
            }
        }
        all.push((Span::new(done, span.end), class));
    }
    all.retain(|(span, _)| !span.is_empty());
    all
}

//! Finds what looks like a check and checks nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::{
    Diagnostic, Dictionary, Edit, Fix, Severity, Span, abbreviate, closest, counted,
};

use crate::checks::{Checks, SUFFIXES, is_in_word, without_suffix};
use crate::prefixes::DEFAULT_PREFIX;

const LONGEST_NAME: usize = 60;
/// A word that is more edits away from a directive is another word.
const MOST_SLIPS: usize = 2;
/// The search for a similar name takes time for each name that is defined.
const MOST_SUGGESTIONS: usize = 20;
/// These stand before a colon in ordinary comments, and in what a test says to lit.
const NO_PREFIXES: [&str; 10] = [
    "TODO",
    "FIXME",
    "NOTE",
    "XXX",
    "XFAIL",
    "REQUIRES",
    "UNSUPPORTED",
    "DEFINE",
    "REDEFINE",
    "RUN",
];

/// What a pattern has and prose does not: a block, an opcode, or an id at its start.
static PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[\[|\{\{|^\s*(Op[A-Z]|%)").expect("valid pattern"));

pub(crate) fn find(checks: &Checks) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let spellings = spellings(checks);
    let mut unused: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
    for (span, comment) in &checks.other_comments {
        let rest = comment.trim_start_matches(is_in_word);
        let word = &comment[..comment.len() - rest.len()];
        let head = Span::new(span.start, span.start + word.len() as u32);
        let Some(pattern) = rest.strip_prefix(':') else {
            found.extend(without_colon(checks, word, head, rest));
            continue;
        };
        if !looks_like_a_directive(word, pattern) || may_be_used(checks, word) {
            continue;
        }
        match meant_for(&spellings, word) {
            Some(meant) => found.push(misspelt(word, head, meant)),
            None => unused.entry(without_suffix(word)).or_default().push(head),
        }
    }
    found.extend(unused.iter().map(|(prefix, places)| unused_prefix(prefix, places)));
    found.extend(undefined_captures(checks));
    found.sort_by_key(|diagnostic| diagnostic.span.start);
    found
}

fn looks_like_a_directive(word: &str, pattern: &str) -> bool {
    let prefix = without_suffix(word);
    let first_part = prefix.split(['-', '_']).next().unwrap_or(prefix);
    let is_like_check = closest(first_part, [DEFAULT_PREFIX]).is_some();
    let is_in_capitals =
        first_part.starts_with(char::is_alphabetic) && !first_part.contains(char::is_lowercase);
    if NO_PREFIXES.contains(&prefix) {
        false
    } else if is_in_capitals {
        is_like_check || prefix != word || PATTERN.is_match(pattern)
    } else {
        is_like_check && PATTERN.is_match(pattern)
    }
}

/// A prefix may be in a part of a command that we do not read as FileCheck's.
fn may_be_used(checks: &Checks, word: &str) -> bool {
    checks.words_of_commands.contains(word)
        || checks.words_of_commands.contains(without_suffix(word))
}

/// Each directive that FileCheck would read.
fn spellings(checks: &Checks) -> Dictionary {
    let mut seen = BTreeSet::new();
    let mut spellings = Vec::new();
    for prefix in checks.prefixes.iter().filter(|&prefix| seen.insert(prefix)) {
        spellings.push(prefix.to_owned());
        spellings.extend(SUFFIXES.map(|suffix| format!("{prefix}{suffix}")));
    }
    Dictionary::new(spellings.iter().map(String::as_str))
}

/// The directive that FileCheck would read, if `word` is a slip of the pen for one. Prefixes that
/// differ in a number or in their last part are variants, as `CHECK32` and `CHECK-A` are.
fn meant_for<'a>(spellings: &'a Dictionary, word: &str) -> Option<&'a str> {
    let meant = spellings.closest(word)?;
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).count();
    let edits = strsim::osa_distance(&word.to_lowercase(), &meant.to_lowercase());
    let is_variant = edits > MOST_SLIPS
        || digits(word) != digits(meant)
        || letters(word).abs_diff(letters(meant)) > 1
        || without_suffix(meant).rsplit('-').next().is_some_and(|last| last.len() < 4);
    if is_variant { None } else { Some(meant) }
}

fn misspelt(word: &str, head: Span, meant: &str) -> Diagnostic {
    let message = format!(
        "FileCheck passes over `{}`; did you mean `{meant}`?",
        abbreviate(word, LONGEST_NAME)
    );
    warning("test/misspelt", head, message, &format!("Write `{meant}`"), Edit::replace(head, meant))
}

/// `rest` follows the first `word` of a comment, and does not start with a colon.
fn without_colon(checks: &Checks, word: &str, head: Span, rest: &str) -> Option<Diagnostic> {
    let prefix = checks.prefix_in(word)?;
    let after_blanks = rest.trim_start();
    let stray = match after_blanks.chars().next()? {
        ':' | ';' => rest.len() - after_blanks.len() + 1,
        _ if rest.starts_with(' ') && (prefix != word || PATTERN.is_match(rest)) => 0,
        _ => return None,
    };
    let message = format!("FileCheck passes over this line: no colon follows `{word}` directly");
    let colon = Edit::replace(Span::new(head.end, head.end + stray as u32), ":");
    Some(warning("test/misspelt", head, message, &format!("Write `{word}:`"), colon))
}

/// The check may fail once it is alive, so the fix is only offered.
fn warning(code: &'static str, span: Span, message: String, title: &str, edit: Edit) -> Diagnostic {
    let mut warning = Diagnostic::new(Severity::Warning, code, span, message);
    warning.fixes.push(Fix::new(title, vec![edit], false));
    warning
}

fn unused_prefix(prefix: &str, places: &[Span]) -> Diagnostic {
    let prefix = abbreviate(prefix, LONGEST_NAME);
    let message = format!("no RUN line uses the prefix `{prefix}`");
    Diagnostic::new(Severity::Warning, "test/unused-prefix", places[0], message)
        .note(format!("FileCheck passes over {} with it", counted(places.len(), "line")))
}

fn undefined_captures(checks: &Checks) -> Vec<Diagnostic> {
    let mut defined_by_group: BTreeMap<Option<usize>, BTreeSet<&str>> = BTreeMap::new();
    for check in &checks.directives {
        let definitions = check.captures.iter().filter(|each| each.is_definition);
        let defined = defined_by_group.entry(checks.prefixes.group(&check.prefix)).or_default();
        defined.extend(definitions.map(|each| each.name.as_str()));
    }

    let mut found = Vec::new();
    for check in &checks.directives {
        let defined = &defined_by_group[&checks.prefixes.group(&check.prefix)];
        for capture in &check.captures {
            if defined.contains(&*capture.name) || checks.is_on_a_command_line(&capture.name) {
                continue;
            }
            let code = "test/undefined-capture";
            let message = format!("no check defines `{}`", abbreviate(&capture.name, LONGEST_NAME));
            let meant = if found.len() < MOST_SUGGESTIONS {
                closest(&capture.name, defined.iter())
            } else {
                None
            };
            found.push(match meant {
                Some(meant) => {
                    let edit = Edit::replace(capture.span, *meant);
                    warning(code, capture.span, message, &format!("Write `{meant}`"), edit)
                }
                None => Diagnostic::new(Severity::Warning, code, capture.span, message),
            });
        }
    }
    found
}

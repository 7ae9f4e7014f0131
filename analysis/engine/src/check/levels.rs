//! What the user has said about a rule: in `spirv-lens.toml`, or in a comment.

use spirv_lens_base::{Diagnostic, Severity};

use super::subject::Subject;
use crate::document::Document;
use crate::project::Level;

const ALLOW: &str = "spirv-lens: allow";
/// Only so much of a line's end is searched, so that a huge line is not read for each of its faults.
const LONGEST_COMMENT: usize = 1000;

/// The diagnostic with the severity that the user wants. `None` if it is turned off.
pub(crate) fn at_its_level(subject: &Subject, diagnostic: Diagnostic) -> Option<Diagnostic> {
    let severity = match subject.config.level(diagnostic.code) {
        Some(Level::Off) => return None,
        Some(Level::Note) => Severity::Note,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Error) => Severity::Error,
        None => diagnostic.severity,
    };
    if is_allowed(subject.document(), &diagnostic) {
        return None;
    }
    Some(Diagnostic { severity, ..diagnostic })
}

/// By a comment at the end of its line, or alone on the line above.
fn is_allowed(document: &Document, diagnostic: &Diagnostic) -> bool {
    let (text, line) = (document.shown_text(), document.shown_line(diagnostic.span.start));
    let comment = if document.compilation().is_some() { "//" } else { ";" };
    let own = text.line_tail(line, LONGEST_COMMENT);
    if before_allowance(&own, diagnostic.code).is_some_and(|before| before.contains(comment)) {
        return true;
    }
    let above = text.line_tail(line - 1, LONGEST_COMMENT);
    before_allowance(&above, diagnostic.code)
        .is_some_and(|before| before.trim_start().starts_with(comment))
}

/// If the line ends in `spirv-lens: allow` and a list that has `code`, the text before that.
fn before_allowance<'a>(line: &'a str, code: &str) -> Option<&'a str> {
    let (before, list) = line.rsplit_once(ALLOW)?;
    let is_listed = list.split([' ', ',', '(', ')', '\t']).any(|listed| listed == code);
    is_listed.then_some(before)
}

//! Decides `%if feature %{ … %} %else %{ … %}` for one machine.

use crate::features::Features;
use crate::word::Word;

/// A line without its conditions.
pub(crate) struct Decided {
    pub line: Word,
    /// The conditions that do not hold and have no `%else`, so that something is left out.
    pub unmet: Vec<String>,
}

/// A branch that has begun and not ended.
struct Open {
    is_taken: bool,
    /// `None` for that of an `%else`.
    condition: Option<String>,
}

pub(crate) fn decide(line: &Word, features: &Features) -> Result<Decided, String> {
    let text = line.text();
    let mut decided = Decided { line: Word::default(), unmet: Vec::new() };
    let mut open: Vec<Open> = Vec::new();
    let mut branches_skipped = 0;
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if let Some(after) = rest.strip_prefix("%if ") {
            let (condition, body) = after.split_once("%{").ok_or("`%if` lacks its `%{`")?;
            let is_taken = features.satisfy(condition)?;
            branches_skipped += usize::from(!is_taken);
            open.push(Open { is_taken, condition: Some(condition.trim().to_owned()) });
            at = text.len() - body.len();
        } else if let Some(after) = rest.strip_prefix("%}")
            && let Some(ended) = open.pop()
        {
            branches_skipped -= usize::from(!ended.is_taken);
            at = text.len() - after.len();
            let Some(condition) = ended.condition else { continue };
            if let Some(after) = after.trim_start().strip_prefix("%else") {
                let body = after.trim_start().strip_prefix("%{").ok_or("`%else` lacks its `%{`")?;
                branches_skipped += usize::from(ended.is_taken);
                open.push(Open { is_taken: !ended.is_taken, condition: None });
                at = text.len() - body.len();
            } else if !ended.is_taken && branches_skipped == 0 {
                decided.unmet.push(condition);
            }
        } else {
            let length = if rest.starts_with("%%") { 2 } else { first.len_utf8() };
            if branches_skipped == 0 {
                decided.line.push_part(line, at..at + length);
            }
            at += length;
        }
    }
    if open.is_empty() { Ok(decided) } else { Err("`%if` lacks its `%}`".to_owned()) }
}

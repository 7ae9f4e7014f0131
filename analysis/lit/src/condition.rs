//! `%if feature %{ … %} %else %{ … %}` on a RUN line.
//!
//! Which features a machine has is not known here. So a condition around whole commands keeps both
//! of its branches, and one around a part of a command is decided as if every feature were there.

use crate::shell::{Condition, Operator, Token};

/// The tokens without their conditions.
pub(crate) fn decide(tokens: Vec<Token>) -> Vec<Token> {
    let mut decided: Vec<Token> = Vec::new();
    let mut open: Vec<Branch> = Vec::new();
    let mut next = Branch::Whole;
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        let is_skipped = open.last() == Some(&Branch::Skipped);
        match token.text() {
            "%if" => {
                let is_negated = tokens.next().is_some_and(|first| first.text().starts_with('!'));
                tokens.find(|token| token.text() == "%{");
                let starts_command = decided.last().is_none_or(Token::ends_command);
                open.push(match (is_skipped, starts_command, is_negated) {
                    (true, ..) => Branch::Skipped,
                    (_, true, _) => Branch::Whole,
                    (.., true) => Branch::Skipped,
                    _ => Branch::Taken,
                });
            }
            "%}" => next = open.pop().map_or(Branch::Whole, Branch::other),
            "%else" if next == Branch::Whole => {
                decided.push(Token::Operator(Operator::Then(Condition::Always)));
            }
            "%else" => {}
            "%{" => open.push(if is_skipped { Branch::Skipped } else { next }),
            _ if is_skipped => {}
            _ => decided.push(token),
        }
    }
    decided
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    /// It has whole commands.
    Whole,
    Taken,
    Skipped,
}

impl Branch {
    fn other(self) -> Self {
        match self {
            Self::Whole => Self::Whole,
            Self::Taken => Self::Skipped,
            Self::Skipped => Self::Taken,
        }
    }
}

//! All that a test tells lit to run.

use spirv_lens_base::Span;

use crate::command::{Command, commands};
use crate::directive::{Keyword, directives};
use crate::substitution::Substitutions;
use crate::{condition, shell};

/// The RUN lines of a file.
#[derive(Debug, Default)]
pub struct Script {
    /// In the order of the file, with the test's own substitutions filled in.
    pub commands: Vec<Command>,
    /// The `XFAIL: *` by which the test fails on every machine.
    pub expected_failure: Option<Span>,
    /// Whether it has any `XFAIL`, even one that holds on some machines only.
    pub may_be_expected_to_fail: bool,
}

impl Script {
    /// `pieces` are parts of the file, each with the offset where it starts.
    pub fn new<'a>(pieces: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let mut script = Self::default();
        let mut substitutions = Substitutions::default();
        for directive in directives(pieces) {
            match directive.keyword {
                Keyword::Run => {
                    let tokens = shell::tokenize(&substitutions.apply(directive.text));
                    script.commands.extend(commands(condition::decide(tokens)));
                }
                Keyword::Define | Keyword::Redefine => substitutions.define(&directive.text),
                Keyword::ExpectFailure => {
                    script.may_be_expected_to_fail = true;
                    if directive.text.text().split(',').any(|each| each.trim() == "*") {
                        script.expected_failure = Some(directive.span);
                    }
                }
            }
        }
        script
    }

    pub fn running(&self, tool: &str) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(move |command| command.runs(tool))
    }

    /// The commands before one of this script's, and those after it.
    pub fn around(&self, command: &Command) -> (&[Command], &[Command]) {
        match self.commands.iter().position(|each| std::ptr::eq(each, command)) {
            Some(index) => (&self.commands[..index], &self.commands[index + 1..]),
            None => (&[], &[]),
        }
    }
}

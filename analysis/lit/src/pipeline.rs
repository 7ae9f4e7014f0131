//! A RUN line as pipelines of programs, with their redirections.

use spirv_lens_base::Span;

use crate::shell::{Condition, Operator, Streams, Token};
use crate::word::Word;

#[derive(Debug)]
pub struct Pipeline {
    pub condition: Condition,
    pub stages: Vec<Stage>,
}

/// One program of a pipeline.
#[derive(Debug)]
pub struct Stage {
    pub expected: Expected,
    pub program: Word,
    pub arguments: Vec<Word>,
    /// In the order in which they take effect.
    pub redirections: Vec<Redirection>,
}

/// What the `not`s before a program want of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Success,
    /// An exit status other than 0. A crash will not do.
    Failure,
    Crash,
}

#[derive(Debug)]
pub enum Redirection {
    Read(Word),
    Write {
        streams: Streams,
        file: Word,
        appends: bool,
    },
    /// `2>&1`.
    ErrorToOutput,
    /// `>&2`.
    OutputToError,
}

/// Fails with the reason if the tokens are no command, or need a real shell.
pub(crate) fn read(tokens: Vec<Token>) -> Result<Vec<Pipeline>, String> {
    let mut pipelines = Vec::new();
    let mut current = Pipeline { condition: Condition::Always, stages: Vec::new() };
    for group in tokens.split_inclusive(Token::ends_command) {
        current.stages.push(Stage::read(group)?);
        match group.last() {
            Some(Token::Operator(Operator::Pipe)) => {}
            Some(Token::Operator(Operator::Background)) => {
                return Err("`&` needs a shell".to_owned());
            }
            Some(&Token::Operator(Operator::Then(condition))) => {
                let next = Pipeline { condition, stages: Vec::new() };
                pipelines.push(std::mem::replace(&mut current, next));
            }
            _ => {
                pipelines.push(current);
                return Ok(pipelines);
            }
        }
    }
    if current.condition == Condition::Always && current.stages.is_empty() {
        return Ok(pipelines);
    }
    Err("a command is missing at its end".to_owned())
}

impl Stage {
    fn read(tokens: &[Token]) -> Result<Self, String> {
        let mut words = Vec::new();
        let mut redirections = Vec::new();
        let mut tokens = tokens.iter().filter(|token| !token.ends_command());
        while let Some(token) = tokens.next() {
            match token {
                Token::Word(word) => words.push(word.clone()),
                Token::Operator(operator) => {
                    let Some(Token::Word(file)) = tokens.next() else {
                        return Err("a redirection lacks its file".to_owned());
                    };
                    redirections.push(redirection(*operator, file.clone())?);
                }
            }
        }

        let mut words = words.into_iter().peekable();
        let mut expected = Expected::Success;
        while words.next_if(|word| matches!(word.text(), "not" | "!")).is_some() {
            let wants_crash = words.next_if(|word| word.text() == "--crash").is_some();
            expected = match (expected, wants_crash) {
                (Expected::Success, true) => Expected::Crash,
                (Expected::Success, false) => Expected::Failure,
                (Expected::Failure, false) => Expected::Success,
                _ => return Err("`not --crash` is combined with another `not`".to_owned()),
            };
        }
        let program = words.next().ok_or("a command is missing")?;
        Ok(Self { expected, program, arguments: words.collect(), redirections })
    }

    /// The program's name. Its arguments may be on other lines, or in a substitution.
    pub fn span(&self) -> Span {
        self.program.span()
    }
}

fn redirection(operator: Operator, file: Word) -> Result<Redirection, String> {
    Ok(match (operator, file.text()) {
        (Operator::Input, _) => Redirection::Read(file),
        (Operator::Write(streams), _) => Redirection::Write { streams, file, appends: false },
        (Operator::Append(streams), _) => Redirection::Write { streams, file, appends: true },
        (Operator::Duplicate(Streams::Error), "1") => Redirection::ErrorToOutput,
        (Operator::Duplicate(Streams::Output), "2") => Redirection::OutputToError,
        (Operator::Duplicate(Streams::Output), name) if name.parse::<u32>().is_err() => {
            Redirection::Write { streams: Streams::Both, file, appends: false }
        }
        _ => return Err("only `2>&1` and `>&2` join streams".to_owned()),
    })
}

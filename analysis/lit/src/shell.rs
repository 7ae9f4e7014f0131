//! Splits a RUN line into words and operators, as lit's own shell does.

use crate::word::Word;

#[derive(Debug)]
pub(crate) enum Token {
    Word(Word),
    Operator(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Pipe,
    Then(Condition),
    Background,
    Input,
    /// The next word is the file.
    Write(Streams),
    Append(Streams),
    /// The next word is the number of the stream to follow.
    Duplicate(Streams),
}

/// When a pipeline runs, after the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    OnSuccess,
    OnFailure,
}

/// What a redirection is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Streams {
    Output,
    Error,
    Both,
}

/// Of two spellings that start alike, the longer comes first.
const OPERATORS: [(&str, Operator); 16] = [
    ("&&", Operator::Then(Condition::OnSuccess)),
    ("||", Operator::Then(Condition::OnFailure)),
    (";", Operator::Then(Condition::Always)),
    ("|", Operator::Pipe),
    ("<", Operator::Input),
    ("&>", Operator::Write(Streams::Both)),
    ("&", Operator::Background),
    (">&", Operator::Duplicate(Streams::Output)),
    (">>", Operator::Append(Streams::Output)),
    (">", Operator::Write(Streams::Output)),
    ("1>&", Operator::Duplicate(Streams::Output)),
    ("1>>", Operator::Append(Streams::Output)),
    ("1>", Operator::Write(Streams::Output)),
    ("2>&", Operator::Duplicate(Streams::Error)),
    ("2>>", Operator::Append(Streams::Error)),
    ("2>", Operator::Write(Streams::Error)),
];

impl Token {
    /// Empty for an operator.
    pub fn text(&self) -> &str {
        match self {
            Self::Word(word) => word.text(),
            Self::Operator(_) => "",
        }
    }

    pub fn ends_command(&self) -> bool {
        matches!(self, Self::Operator(Operator::Pipe | Operator::Then(_) | Operator::Background))
    }
}

pub(crate) fn tokenize(line: &Word) -> Vec<Token> {
    let text = line.text();
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if first.is_whitespace() {
            at += first.len_utf8();
        } else if let Some((length, operator)) = operator_at(&text[at..]) {
            tokens.push(Token::Operator(operator));
            at += length;
        } else {
            let (word, end) = read_word(line, at);
            tokens.push(Token::Word(word));
            at = end;
        }
    }
    tokens
}

fn operator_at(text: &str) -> Option<(usize, Operator)> {
    let &(spelling, operator) =
        OPERATORS.iter().find(|(spelling, _)| text.starts_with(spelling))?;
    Some((spelling.len(), operator))
}

/// The word without its quotes and escapes, and where it ends.
fn read_word(line: &Word, start: usize) -> (Word, usize) {
    let text = line.text();
    let mut word = Word::default();
    let mut quote = None;
    let mut is_escaped = false;
    for (offset, character) in text[start..].char_indices() {
        let at = start + offset;
        let rest = &text[at + character.len_utf8()..];
        match (quote, character) {
            _ if is_escaped => is_escaped = false,
            (None, '\'' | '"') => {
                quote = Some(character);
                continue;
            }
            (Some(open), _) if open == character => {
                quote = None;
                continue;
            }
            (None, '\\') => is_escaped = true,
            (Some('"'), '\\') => is_escaped = rest.starts_with(['"', '\\']),
            (None, _) if character.is_whitespace() || "&|;<>".contains(character) => {
                return (word, at);
            }
            // The end of a condition's branch needs no space before it.
            (None, '%') if rest.starts_with('}') && at > start => return (word, at),
            _ => {}
        }
        if !is_escaped {
            word.push_part(line, at..at + character.len_utf8());
        }
        if at == start + 1 && word.text() == "%{" && !is_substitution(rest) {
            return (word, at + 1);
        }
    }
    (word, text.len())
}

/// Whether `rest`, which follows a `%{`, goes on as in `%{name}` and not as a condition's branch.
fn is_substitution(rest: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || "-_:/".contains(character);
    rest.trim_start_matches(is_in_name).starts_with('}')
}

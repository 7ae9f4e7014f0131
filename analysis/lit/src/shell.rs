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
    /// `;`, `&&`, `||` or `&`.
    Then,
    Input,
    /// Any other redirection. The next word is its file, or its stream.
    Output,
}

/// The longest spelling comes first.
const OPERATORS: [(&str, Operator); 10] = [
    ("&&", Operator::Then),
    ("||", Operator::Then),
    ("&>", Operator::Output),
    (">&", Operator::Output),
    (">>", Operator::Output),
    ("|", Operator::Pipe),
    (";", Operator::Then),
    ("&", Operator::Then),
    ("<", Operator::Input),
    (">", Operator::Output),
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
        matches!(self, Self::Operator(Operator::Pipe | Operator::Then))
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
            // The `2` of `2>&1`.
            let is_stream = matches!(word.text(), "1" | "2") && text[end..].starts_with('>');
            if !is_stream {
                tokens.push(Token::Word(word));
            }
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
            (None, _) if character.is_whitespace() || operator_at(&text[at..]).is_some() => {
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

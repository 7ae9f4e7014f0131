//! One command of a RUN line, and its flags.

use spirv_lens_base::Span;

use crate::shell::{Operator, Token};
use crate::word::Word;

/// One program with its arguments.
#[derive(Debug)]
pub struct Command {
    pub program: Word,
    /// Without redirections.
    pub arguments: Vec<Word>,
    /// The file after `<`.
    pub input: Option<Word>,
    /// The `not` before it: the test wants it to fail.
    pub negation: Option<Span>,
    /// It reads what the command before it writes.
    pub is_piped: bool,
}

/// An argument that starts with a dash.
#[derive(Debug)]
pub struct Flag<'a> {
    /// As it is written.
    pub word: &'a Word,
    /// Without its dashes.
    pub name: &'a str,
    /// What follows the `=`, or else the next argument if that is no flag.
    pub value: Option<Word>,
    /// Whether the value follows a `=`. If not, it may as well be a file to read.
    pub is_joined: bool,
}

/// The commands of a line, in order.
pub(crate) fn commands(tokens: Vec<Token>) -> Vec<Command> {
    let mut commands = Vec::new();
    let mut is_piped = false;
    for group in tokens.split_inclusive(Token::ends_command) {
        commands.extend(Command::read(group, is_piped));
        is_piped = matches!(group.last(), Some(Token::Operator(Operator::Pipe)));
    }
    commands
}

impl Command {
    fn read(tokens: &[Token], is_piped: bool) -> Option<Self> {
        let mut words = Vec::new();
        let mut input = None;
        let mut redirection = None;
        for token in tokens {
            match (token, redirection.take()) {
                (Token::Operator(operator), _) => redirection = Some(*operator),
                (Token::Word(file), Some(Operator::Input)) => input = Some(file.clone()),
                (Token::Word(_), Some(_)) => {}
                (Token::Word(word), None) => words.push(word.clone()),
            }
        }
        let start = words.iter().position(|word| !is_prefix(word.text()))?;
        let nots: Vec<&Word> = words[..start].iter().filter(|word| is_not(word.text())).collect();
        let negation = if nots.len() % 2 == 1 { Some(nots[0].span()) } else { None };
        let arguments = words.split_off(start + 1);
        Some(Self { program: words.pop()?, arguments, input, negation, is_piped })
    }

    /// `llc`, `llc-22`, `%llc_dwarf` and `/opt/llvm/bin/llc` all run llc.
    pub fn runs(&self, tool: &str) -> bool {
        let program = self.program.text();
        let name = program.rsplit('/').next().unwrap_or(program).trim_start_matches('%');
        let Some(suffix) = name.trim_end_matches(".exe").strip_prefix(tool) else { return false };
        if let Some(version) = suffix.strip_prefix('-') {
            return version.parse::<u32>().is_ok();
        }
        let is_substitution = program.starts_with('%') && suffix.starts_with('_');
        suffix.is_empty() || is_substitution
    }

    /// Whether it names this file, in whatever folder. `%s` is the test itself.
    pub fn mentions(&self, file: &str) -> bool {
        let is_it = |word: &Word| match word.text().strip_suffix(file) {
            Some(folder) => {
                folder.is_empty() || folder.ends_with('/') || folder.ends_with("%{fs-sep}")
            }
            None => false,
        };
        self.arguments.iter().chain(&self.input).any(is_it)
    }

    /// Its flags, with one dash or two. What follows `-mllvm` is a flag of its own.
    pub fn flags(&self) -> Vec<Flag<'_>> {
        let is_flag = |word: &Word| word.text().starts_with('-') && word.text() != "-";
        let mut flags = Vec::new();
        for (index, word) in self.arguments.iter().enumerate() {
            if !is_flag(word) {
                continue;
            }
            let text = word.text().trim_start_matches('-');
            flags.push(match text.split_once('=') {
                Some((name, value)) => {
                    let value = word.after(word.text().len() - value.len());
                    Flag { word, name, value: Some(value), is_joined: true }
                }
                None => {
                    let next = self.arguments.get(index + 1).filter(|next| !is_flag(next));
                    Flag { word, name: text, value: next.cloned(), is_joined: false }
                }
            });
        }
        flags
    }

    /// The last flag of this name, which is the one that the tool takes.
    pub fn flag(&self, name: &str) -> Option<Flag<'_>> {
        self.flags().into_iter().rfind(|flag| flag.name == name)
    }

    pub fn value(&self, name: &str) -> Option<Word> {
        self.flag(name)?.value
    }
}

/// Whether the word stands before a command's program, as in `not --crash env A=1 llc`.
fn is_prefix(word: &str) -> bool {
    is_not(word) || word == "env" || word.starts_with('-') || word.contains('=')
}

fn is_not(word: &str) -> bool {
    matches!(word, "not" | "!")
}

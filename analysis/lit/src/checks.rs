//! The directives that a test has for FileCheck.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::{Diagnostic, LINE_BREAKS, Span};

use crate::captures::{self, Capture};
use crate::dead;
use crate::prefixes::Prefixes;
use crate::script::Script;

pub(crate) const SUFFIXES: [&str; 6] = ["-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"];

/// A word before a colon.
static HEAD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([-\w]+)(\{LITERAL\})?:").expect("valid pattern"));

#[derive(Debug, Default)]
pub struct Checks {
    /// Those whose prefix a RUN line uses, in the order of the file.
    pub directives: Vec<Check>,
    pub(crate) prefixes: Prefixes,
    /// Each word of what the test says to lit. It may be a prefix in the other branch of an `%if`,
    /// or a variable that `-D` defines.
    pub(crate) words_of_commands: BTreeSet<String>,
    /// The comments with no directive that FileCheck reads, without their `;`.
    pub(crate) other_comments: Vec<(Span, String)>,
}

#[derive(Debug)]
pub struct Check {
    pub prefix: String,
    /// The `CHECK-NEXT` of `CHECK-NEXT: OpReturn`.
    pub head: Span,
    pub pattern: Span,
    pub captures: Vec<Capture>,
}

impl Checks {
    /// Empty if no RUN line of the script has FileCheck.
    pub fn read(text: &str, script: &Script) -> Self {
        let mut checks = Self { prefixes: Prefixes::of(script), ..Self::default() };
        if checks.prefixes.is_empty() {
            return checks;
        }
        let mut start = 0;
        for line in text.split_inclusive(LINE_BREAKS) {
            checks.read_line(line.trim_end(), start);
            start += line.len() as u32;
        }
        checks
    }

    fn read_line(&mut self, line: &str, start: u32) {
        for found in HEAD.captures_iter(line) {
            let (Some(whole), Some(word)) = (found.get(0), found.get(1)) else { continue };
            if matches!(word.as_str(), "RUN" | "DEFINE" | "REDEFINE") {
                let words = line[whole.end()..].split(|each: char| !is_in_word(each));
                self.words_of_commands.extend(words.map(str::to_owned));
            }
            if matches!(word.as_str(), "RUN" | "COM") {
                return;
            }
            let Some(prefix) = self.prefix_in(word.as_str()) else { continue };
            let pattern = line[whole.end()..].trim_start();
            let pattern_start = start + (line.len() - pattern.len()) as u32;
            let is_literal = found.get(2).is_some();
            self.directives.push(Check {
                prefix: prefix.to_owned(),
                head: Span::from(word.range()).shifted(start),
                pattern: Span::new(pattern_start, start + line.len() as u32),
                captures: if is_literal {
                    Vec::new()
                } else {
                    captures::in_pattern(pattern, pattern_start)
                },
            });
            return;
        }
        if line.trim_start().starts_with(';') {
            let comment = line.trim_start_matches([' ', '\t', ';']);
            let span = Span::from(line.len() - comment.len()..line.len()).shifted(start);
            self.other_comments.push((span, comment.to_owned()));
        }
    }

    /// The prefix of `word`, if that is a directive for one of the FileCheck commands.
    pub(crate) fn prefix_in<'a>(&self, word: &'a str) -> Option<&'a str> {
        [word, without_suffix(word)].into_iter().find(|name| self.prefixes.group(name).is_some())
    }

    /// The directives that FileCheck passes over or cannot match, though they look like checks.
    pub fn dead_directives(&self) -> Vec<Diagnostic> {
        dead::find(self)
    }

    /// The directive that `offset` is in.
    pub fn at(&self, offset: u32) -> Option<&Check> {
        let index = self.directives.partition_point(|check| check.pattern.end < offset);
        self.directives.get(index).filter(|check| check.head.start <= offset)
    }

    /// The directives that some FileCheck command reads together with this one, in order.
    pub fn read_with(&self, check: &Check) -> impl DoubleEndedIterator<Item = &Check> {
        let prefixes = self.prefixes.beside(&check.prefix);
        self.directives.iter().filter(move |each| prefixes.contains(each.prefix.as_str()))
    }

    /// The captures of each directive that can share a variable with this one, even by way of a
    /// third prefix.
    pub fn captures_around(&self, check: &Check) -> Vec<&Capture> {
        let group = self.prefixes.group(&check.prefix);
        let directives =
            self.directives.iter().filter(|each| self.prefixes.group(&each.prefix) == group);
        directives.flat_map(|each| &each.captures).collect()
    }

    /// Whether a command has the name, as `-DName=1` and `--implicit-check-not=[[Name]]` do.
    pub fn is_on_a_command_line(&self, name: &str) -> bool {
        let name = name.trim_start_matches('$');
        self.words_of_commands.contains(name)
            || self.words_of_commands.contains(&format!("-D{name}"))
    }
}

impl Check {
    pub fn span(&self) -> Span {
        Span::new(self.head.start, self.pattern.end)
    }
}

/// `CHECK` for `CHECK-NEXT` and for `CHECK-COUNT-2`.
pub(crate) fn without_suffix(word: &str) -> &str {
    if let Some((prefix, count)) = word.rsplit_once("-COUNT-")
        && count.parse::<u32>().is_ok()
    {
        return prefix;
    }
    SUFFIXES.iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word)
}

pub(crate) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '-' || character == '_'
}

//! Reads the flags of a lit test's `; RUN:` lines. Nothing in them is ever executed.

use spirv_lens_base::{RUN_MARKER, Span};

/// A word of a RUN line, without its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The first command on a RUN line that runs some tool.
#[derive(Debug)]
pub(crate) struct Invocation<'a> {
    pub program: Word<'a>,
    pub arguments: Vec<Word<'a>>,
}

/// The words of all RUN lines, with a line break after each line that does not end in a backslash.
pub(crate) struct RunLines<'a>(Vec<Word<'a>>);

impl Word<'_> {
    /// Only lit knows what its `%substitutions` stand for.
    pub fn is_literal(&self) -> bool {
        !self.text.contains('%')
    }
}

impl<'a> RunLines<'a> {
    /// `pieces` are parts of the file, each with where it starts.
    pub fn new(pieces: impl Iterator<Item = (u32, &'a str)>) -> Self {
        Self(
            pieces
                .flat_map(|(start, text)| {
                    words(text).into_iter().map(move |word| Word { span: word.span.shifted(start), ..word })
                })
                .collect(),
        )
    }

    pub fn first(&self, tool: &str) -> Option<Invocation<'a>> {
        let mut words = self.0.iter().copied().skip_while(|word| !names_tool(word.text, tool));
        let program = words.next()?;
        let ends_command = |word: &Word| matches!(word.text, "\n" | "|" | "||" | "&&" | ";" | "%}");
        Some(Invocation { program, arguments: words.take_while(|word| !ends_command(word)).collect() })
    }
}

impl<'a> Invocation<'a> {
    /// Each value of `-name=value` or `-name value`, with one dash or two.
    pub fn values(&self, name: &str) -> impl Iterator<Item = Word<'a>> {
        self.arguments.iter().enumerate().filter_map(move |(index, word)| {
            match word.text.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
                "" => self.arguments.get(index + 1).copied(),
                rest => {
                    let value = rest.strip_prefix('=')?;
                    let span = Span::new(word.span.end - value.len() as u32, word.span.end);
                    Some(unquoted(Word { text: value, span }))
                }
            }
        })
    }
}

/// `llc`, `llc-22`, `%llc_dwarf` and `/opt/llvm/bin/llc` all name llc.
fn names_tool(word: &str, tool: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word).trim_start_matches('%');
    name.strip_prefix(tool).is_some_and(|rest| match rest.strip_prefix('-') {
        Some(version) => version.parse::<u32>().is_ok(),
        None => rest.is_empty() || word.starts_with('%') && rest.starts_with('_'),
    })
}

fn words(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut read_to) = (Vec::new(), 0);
    for marker in memchr::memmem::find_iter(text.as_bytes(), RUN_MARKER) {
        if marker < read_to || !text[..marker].trim_end_matches([' ', '\t']).ends_with(';') {
            continue;
        }
        let start = marker + RUN_MARKER.len();
        let line = text[start..].lines().next().unwrap_or_default().trim_end();
        read_to = start + line.len();
        let mut at = start;
        for piece in line.trim_end_matches('\\').split([' ', '\t']) {
            words.extend(
                (!piece.is_empty()).then(|| unquoted(Word { text: piece, span: (at..at + piece.len()).into() })),
            );
            at += piece.len() + 1;
        }
        words.extend((!line.ends_with('\\')).then_some(Word { text: "\n", span: Span::at(read_to as u32) }));
    }
    words
}

fn unquoted(word: Word<'_>) -> Word<'_> {
    let inner = ['"', '\''].into_iter().find_map(|quote| word.text.strip_prefix(quote)?.strip_suffix(quote));
    inner.map_or(word, |text| Word { text, span: Span::new(word.span.start + 1, word.span.end - 1) })
}

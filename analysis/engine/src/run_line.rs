//! Reads the flags of a lit test's `; RUN:` lines. Nothing in them is ever executed.

use spirv_lens_base::{RUN_MARKER, Span};

/// A word of a RUN line, without its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// Which of several commands for one tool counts. With nothing said, the first.
#[derive(Clone, Copy)]
pub(crate) struct Pick<'a> {
    /// From 1.
    pub number: Option<usize>,
    /// The name of the part of a `split-file` test.
    pub part: Option<&'a str>,
}

/// A command on a RUN line that runs some tool.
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
                    words(text)
                        .into_iter()
                        .map(move |word| Word { span: word.span.shifted(start), ..word })
                })
                .collect(),
        )
    }

    /// Each command that runs the tool.
    pub fn invocations(&self, tool: &str) -> impl Iterator<Item = Invocation<'a>> {
        let ends_command = |word: &Word| matches!(word.text, "\n" | "|" | "||" | "&&" | ";" | "%}");
        let starts = (0..self.0.len()).filter(move |&index| names_tool(self.0[index].text, tool));
        starts.map(move |index| Invocation {
            program: self.0[index],
            arguments: self.0[index + 1..]
                .iter()
                .copied()
                .take_while(|word| !ends_command(word))
                .collect(),
        })
    }

    pub fn picked(&self, tool: &str, pick: Pick) -> Option<Invocation<'a>> {
        match pick {
            Pick { number: Some(number), .. } => self.invocations(tool).nth(number.checked_sub(1)?),
            Pick { part: Some(part), .. } => self
                .invocations(tool)
                .find(|each| each.mentions(part))
                .or_else(|| self.invocations(tool).next()),
            _ => self.invocations(tool).next(),
        }
    }

    /// The spirv-val that checks what `producer` writes: the next one, or else the first.
    pub fn validator_after(&self, producer: Option<&Invocation>) -> Option<Invocation<'a>> {
        let is_later = |each: &Invocation| {
            producer.is_some_and(|producer| producer.program.span < each.program.span)
        };
        self.invocations("spirv-val")
            .find(is_later)
            .or_else(|| self.invocations("spirv-val").next())
    }
}

impl<'a> Invocation<'a> {
    /// Whether it reads the part of a `split-file` test that has this name.
    pub fn mentions(&self, part: &str) -> bool {
        self.arguments
            .iter()
            .any(|word| word.text.strip_suffix(part).is_some_and(|folder| folder.ends_with('/')))
    }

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
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default().trim_end();
        read_to = start + line.len();
        let mut at = start;
        for piece in line.trim_end_matches('\\').split([' ', '\t']) {
            words.extend(
                (!piece.is_empty())
                    .then(|| unquoted(Word { text: piece, span: (at..at + piece.len()).into() })),
            );
            at += piece.len() + 1;
        }
        words.extend(
            (!line.ends_with('\\')).then_some(Word { text: "\n", span: Span::at(read_to as u32) }),
        );
    }
    words
}

fn unquoted(word: Word<'_>) -> Word<'_> {
    let inner = ['"', '\'']
        .into_iter()
        .find_map(|quote| word.text.strip_prefix(quote)?.strip_suffix(quote));
    inner
        .map_or(word, |text| Word { text, span: Span::new(word.span.start + 1, word.span.end - 1) })
}

//! Splits the RUN lines of a text into words.

use spirv_lens_base::{RUN_MARKER, Span};

/// A word of a RUN line, without its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The word that stands for the end of a RUN line.
pub(crate) const LINE_END: &str = "\n";

impl Word<'_> {
    /// Whether it has none of the `%substitutions` that only lit can fill in.
    pub fn is_literal(&self) -> bool {
        !self.text.contains('%')
    }

    pub(crate) fn unquoted(self) -> Self {
        for quote in ['"', '\''] {
            if let Some(rest) = self.text.strip_prefix(quote)
                && let Some(text) = rest.strip_suffix(quote)
            {
                return Self { text, span: Span::new(self.span.start + 1, self.span.end - 1) };
            }
        }
        self
    }
}

/// The words of all RUN lines in `text`. [`LINE_END`] follows each line that does not go on after a
/// backslash.
pub(crate) fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut read_to = 0;
    for marker in memchr::memmem::find_iter(text.as_bytes(), RUN_MARKER) {
        if marker < read_to {
            continue;
        }
        let starts_comment = text[..marker].trim_end_matches([' ', '\t']).ends_with(';');
        if !starts_comment {
            continue;
        }
        let start = marker + RUN_MARKER.len();
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default().trim_end();
        read_to = start + line.len();

        let mut at = start;
        for piece in line.trim_end_matches('\\').split([' ', '\t']) {
            if !piece.is_empty() {
                words.push(Word { text: piece, span: (at..at + piece.len()).into() }.unquoted());
            }
            at += piece.len() + 1;
        }
        if !line.ends_with('\\') {
            words.push(Word { text: LINE_END, span: Span::at(read_to as u32) });
        }
    }
    words
}

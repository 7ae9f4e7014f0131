//! Text that remembers where in the file each of its bytes is written.

use std::ops::Range;

use spirv_lens_base::Span;

/// A word of a command, or a whole line. After a substitution, its parts may come from several places.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    text: String,
    /// The offset in the file of each byte.
    offsets: Vec<u32>,
}

impl Word {
    /// `text` as it stands at `start`.
    pub(crate) fn written(text: &str, start: u32) -> Self {
        Self { text: text.to_owned(), offsets: (start..start + text.len() as u32).collect() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it is written. If that is in several places, the first of them.
    pub fn span(&self) -> Span {
        let Some(&start) = self.offsets.first() else { return Span::default() };
        let in_a_row = self.offsets.iter().zip(start..).take_while(|&(&at, next)| at == next);
        Span::new(start, start + in_a_row.count() as u32)
    }

    /// Whether the file has it in one piece, so that an edit of [`Self::span`] replaces it.
    pub fn is_in_one_piece(&self) -> bool {
        !self.text.is_empty() && self.span().len() as usize == self.text.len()
    }

    /// Whether it has none of the `%substitutions` that only lit's configuration can fill in.
    pub fn is_literal(&self) -> bool {
        !self.text.contains('%')
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].to_owned(), offsets: self.offsets[range].to_vec() }
    }

    /// What follows its first `length` bytes.
    pub fn after(&self, length: usize) -> Self {
        self.part(length..self.text.len())
    }

    pub(crate) fn trimmed(&self) -> Self {
        let end = self.text.trim_end().len();
        self.part(end - self.text.trim().len()..end)
    }

    pub(crate) fn pop(&mut self) {
        self.text.pop();
        self.offsets.truncate(self.text.len());
    }

    pub(crate) fn push(&mut self, other: &Self) {
        self.push_part(other, 0..other.text.len());
    }

    pub(crate) fn push_part(&mut self, other: &Self, range: Range<usize>) {
        self.text += &other.text[range.clone()];
        self.offsets.extend_from_slice(&other.offsets[range]);
    }
}

//! Parses again only the chunks around an edit.

use spirv_lens_base::Span;

use super::chunk::Chunk;
use super::{Assembly, parser};

impl Assembly {
    /// The module after the text of `replaced` has become `replacement`. Untouched chunks are
    /// shared.
    pub fn edited(&self, replaced: Span, replacement: &str) -> Self {
        self.reparsed_around(replaced, replacement).unwrap_or_else(|| {
            let mut text = self.text();
            text.replace_range(replaced.range(), replacement);
            Self::parse(&text)
        })
    }

    /// `None` if the edit changes how the text after the next chunk reads.
    fn reparsed_around(&self, replaced: Span, replacement: &str) -> Option<Self> {
        // With an untouched chunk on each side, the window starts and ends where an instruction
        // does.
        let first = (self.chunk_at(replaced.start.saturating_sub(1)).0 as usize).saturating_sub(1);
        let end = (self.chunk_at(replaced.end).0 as usize + 2).min(self.chunks.len());
        let (old, start) = (&self.chunks[first..end], self.starts()[first]);
        let mut text: String = old.iter().map(|chunk| &*chunk.text).collect();
        text.replace_range(
            Span::new(replaced.start - start, replaced.end - start).range(),
            replacement,
        );
        let (mut new, rest) = parser::parse(&text);
        if end == self.chunks.len() {
            new.push(parser::end(rest));
        } else if !rest.is_empty() || !ends_alike(new.last()?, &old[old.len() - 1]) {
            return None;
        }
        if self.has_open_string || new.iter().any(|chunk| chunk.has_open_string) {
            return None;
        }
        for chunk in &mut new {
            *chunk = old.iter().find(|same| same.text == chunk.text).unwrap_or(chunk).clone();
        }
        Some(self.spliced(first..end, &new))
    }
}

/// Whether both are inside a function or both outside, and end with the same instruction.
fn ends_alike(new: &Chunk, old: &Chunk) -> bool {
    let last = |chunk: &Chunk| {
        chunk
            .instructions
            .last()
            .map(|last| (last.opcode.map(|opcode| opcode.number), last.span.len()))
    };
    new.is_function == old.is_function && last(new) == last(old)
}

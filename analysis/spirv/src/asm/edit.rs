//! Parses again only the chunks around an edit.

use std::ops::Range;

use spirv_lens_base::Span;

use super::chunk::Chunk;
use super::module::Assembly;
use super::parser;

impl Assembly {
    /// The module after the text of `replaced` has become `replacement`. Untouched chunks are
    /// shared.
    pub fn edited(&self, replaced: Span, replacement: &str) -> Self {
        if let Some(module) = self.reparsed_around(replaced, replacement) {
            return module;
        }
        let mut text = self.text();
        text.replace_range(replaced.range(), replacement);
        Self::parse(&text)
    }

    /// `None` if the edit changes how the text after the next chunk reads.
    fn reparsed_around(&self, replaced: Span, replacement: &str) -> Option<Self> {
        let window = self.window_around(replaced);
        let (chunks, starts) = self.pieces();
        let old = &chunks[window.clone()];
        let start = starts[window.start];
        let mut text: String = old.iter().map(|chunk| &*chunk.text).collect();
        let within = Span::new(replaced.start - start, replaced.end - start);
        text.replace_range(within.range(), replacement);

        let (mut new, rest) = parser::parse(&text);
        if window.end == chunks.len() {
            new.push(parser::last_chunk(rest));
        } else if !rest.is_empty() || !ends_alike(new.last()?, old.last()?) {
            return None;
        }
        if self.has_open_string || new.iter().any(|chunk| chunk.has_open_string) {
            return None;
        }
        // Callers tell an untouched chunk by its allocation.
        for chunk in &mut new {
            if let Some(untouched) = old.iter().find(|each| each.text == chunk.text) {
                *chunk = untouched.clone();
            }
        }
        Some(self.spliced(window, &new))
    }

    /// The chunks that `replaced` touches, and one more on each side. With those, the window starts
    /// and ends where an instruction does.
    fn window_around(&self, replaced: Span) -> Range<usize> {
        let first = self.chunk_at(replaced.start.saturating_sub(1)).index();
        let last = self.chunk_at(replaced.end).index();
        first.saturating_sub(1)..(last + 2).min(self.chunks.len())
    }
}

/// Whether both are inside a function or both outside, and end with the same instruction.
fn ends_alike(new: &Chunk, old: &Chunk) -> bool {
    let ending = |chunk: &Chunk| {
        let last = chunk.instructions.last()?;
        Some((last.opcode.map(|opcode| opcode.number), last.span.len()))
    };
    new.is_function == old.is_function && ending(new) == ending(old)
}

//! Turns text into chunks. One pass finds their bounds, and then they are read in parallel.

use std::sync::Arc;

use rayon::prelude::*;
use spirv_lens_base::{Span, may_speak_to_lit};

use super::chunk::{Chunk, Key, Operand};
use super::split::{self, Piece};
use super::{lexer, reader};

/// Fewer chunks than this are not worth waking other threads for.
const CHUNKS_PER_TASK: usize = 16;

/// The chunks of `text`, and what follows the last instruction.
pub(super) fn parse(text: &str) -> (Vec<Arc<Chunk>>, &str) {
    let pieces = split::pieces(text);
    let end = pieces.last().map_or(0, |piece| piece.span.end);
    let pieces = pieces.into_par_iter().with_min_len(CHUNKS_PER_TASK);
    let chunks = pieces.map(|piece| Arc::new(read_chunk(text, &piece))).collect();
    (chunks, &text[end as usize..])
}

/// The chunk that holds only what follows the last instruction.
pub(super) fn last_chunk(text: &str) -> Arc<Chunk> {
    Arc::new(without_instructions(text))
}

fn without_instructions(text: &str) -> Chunk {
    Chunk { text: text.into(), has_run_line: may_speak_to_lit(text), ..Chunk::default() }
}

fn read_chunk(file: &str, piece: &Piece) -> Chunk {
    let text = &file[piece.span];
    let has_quotes = text.contains('"');
    let start = piece.span.start;
    let relative = |word: &Span| Span::new(word.start - start, word.end - start);

    let mut chunk = without_instructions(text);
    chunk.is_function = piece.is_function;
    chunk.instructions.reserve_exact(piece.instructions().len());
    chunk.definitions.reserve(piece.instructions().len());
    let mut words = Vec::new();
    for instruction in piece.instructions() {
        words.clear();
        words.extend(instruction.iter().map(relative));
        if has_quotes && words.iter().any(|&word| lexer::has_open_string(&text[word])) {
            chunk.has_open_string = true;
        }
        reader::read_instruction(text, &words, &mut chunk);
    }
    chunk.operands.shrink_to_fit();
    chunk.imports = imports(&chunk);
    chunk
}

fn imports(chunk: &Chunk) -> Vec<Key> {
    let used = chunk.operands.iter().filter_map(Operand::id);
    let mut imports: Vec<Key> = used.filter(|&id| !chunk.defines(id)).collect();
    imports.sort_unstable();
    imports.dedup();
    imports.shrink_to_fit();
    imports
}

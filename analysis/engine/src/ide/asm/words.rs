//! The instructions and the words at a place in the text.

use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{Assembly, ChunkId, Inst, Operand};
use spirv_lens_spirv::grammar::Opcode;

use crate::check::Asm;

/// An instruction whose operands are being typed.
pub(super) struct Unfinished<'a> {
    pub instruction: Inst<'a>,
    pub opcode: &'static Opcode,
    /// How many of its arguments stand before the cursor.
    pub given: usize,
}

/// The instruction at `offset`, and each of its words.
pub fn enclosing(asm: Asm, offset: u32) -> Vec<Span> {
    let Some(instruction) = asm.module.instruction_before(offset) else { return Vec::new() };
    let words = instruction.words().iter().map(|word| instruction.span_of(word));
    words.chain([instruction.opcode_span(), instruction.span()]).collect()
}

/// The result or the argument at `offset`. The opcode is no word.
pub(super) fn word_at(instruction: Inst<'_>, offset: u32) -> Option<&Operand> {
    instruction.words().iter().find(|word| instruction.span_of(word).touches(offset))
}

/// The one whose opcode is before `offset`, on the same line.
pub(super) fn unfinished_at(asm: Asm<'_>, offset: u32) -> Option<Unfinished<'_>> {
    let instruction = asm.module.instruction_before(offset)?;
    let text = asm.document().text();
    let opcode_end = instruction.opcode_span().end;
    if offset <= opcode_end || text.line(opcode_end) != text.line(offset) {
        return None;
    }
    let given =
        instruction.arguments().partition_point(|word| instruction.span_of(word).end < offset);
    Some(Unfinished { instruction, opcode: instruction.opcode()?, given })
}

/// Those that `span` meets.
pub(super) fn instructions_in(module: &Assembly, span: Span) -> impl Iterator<Item = Inst<'_>> {
    let first = module.chunk_at(span.start);
    let last = module.chunk_at(span.end);
    (first.0..=last.0)
        .flat_map(|chunk| module.instructions_of(ChunkId(chunk)))
        .filter(move |instruction| instruction.span().meets(span))
}

//! A file of assembly, as a list of chunks.

use std::ops::{Index, Range};
use std::sync::Arc;

use spirv_lens_base::SpirvVersion;

use super::chunk::{Chunk, ChunkId, Key, SyntaxError};
use super::instruction::Inst;
use super::lexer::BYTE_ORDER_MARK;
use super::owners::Owners;
use super::parser;

/// A parsed file. Cloning it shares the chunks.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The last has no instructions.
    pub(super) chunks: Vec<Arc<Chunk>>,
    /// Where each chunk's text starts in the file.
    starts: Vec<u32>,
    owners: Owners,
    has_raw_words: bool,
    pub(super) has_open_string: bool,
    with_run_lines: Vec<ChunkId>,
}

impl Assembly {
    /// Never fails: each chunk keeps its syntax errors.
    pub fn parse(text: &str) -> Self {
        let (mut chunks, rest) = parser::parse(text);
        chunks.push(parser::last_chunk(rest));
        let owners = Owners::new(&chunks);
        Self::new(chunks, owners)
    }

    /// The module with `new` in place of the chunks `old`.
    pub(super) fn spliced(&self, old: Range<usize>, new: &[Arc<Chunk>]) -> Self {
        let chunks = [&self.chunks[..old.start], new, &self.chunks[old.end..]].concat();
        let owners = self.owners.updated(&self.chunks, &chunks, old);
        Self::new(chunks, owners)
    }

    fn new(chunks: Vec<Arc<Chunk>>, owners: Owners) -> Self {
        let mut module = Self {
            starts: Vec::with_capacity(chunks.len()),
            chunks,
            owners,
            has_raw_words: false,
            has_open_string: false,
            with_run_lines: Vec::new(),
        };
        let mut start = 0;
        for (index, chunk) in module.chunks.iter().enumerate() {
            module.starts.push(start);
            start += chunk.text.len() as u32;
            module.has_raw_words |= chunk.has_raw_words;
            module.has_open_string |= chunk.has_open_string;
            if chunk.has_run_line {
                module.with_run_lines.push(ChunkId(index as u32));
            }
        }
        module
    }

    /// The first instruction whose result is `id`.
    pub fn definition(&self, id: Key) -> Option<Inst<'_>> {
        let chunk = self.owners.get(id)?;
        Some(self.instruction(chunk, self[chunk].definitions[&id]))
    }

    pub fn text(&self) -> String {
        self.chunks.iter().map(|chunk| &*chunk.text).collect()
    }

    /// The chunks, and where each starts. One that an edit has not touched is the same allocation
    /// in both versions.
    pub fn pieces(&self) -> (&[Arc<Chunk>], &[u32]) {
        (&self.chunks, &self.starts)
    }

    /// Where the chunk's text starts in the file.
    pub(super) fn start_of(&self, chunk: ChunkId) -> u32 {
        self.starts[chunk.index()]
    }

    pub fn chunk_ids(&self) -> impl DoubleEndedIterator<Item = ChunkId> + use<> {
        (0..self.chunks.len() as u32).map(ChunkId)
    }

    /// The chunk whose text, with the comments before it, holds the byte at `offset`.
    pub fn chunk_at(&self, offset: u32) -> ChunkId {
        ChunkId(self.starts.partition_point(|&start| start <= offset) as u32 - 1)
    }

    pub fn instruction(&self, chunk: ChunkId, index: u32) -> Inst<'_> {
        Inst::new(self, chunk, index)
    }

    pub fn instructions_of(
        &self,
        chunk: ChunkId,
    ) -> impl DoubleEndedIterator<Item = Inst<'_>> + ExactSizeIterator + Clone {
        (0..self[chunk].instructions.len() as u32).map(move |index| self.instruction(chunk, index))
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Inst<'_>> {
        self.chunk_ids().flat_map(|chunk| self.instructions_of(chunk))
    }

    /// The instructions outside the functions.
    pub fn header(&self) -> impl DoubleEndedIterator<Item = Inst<'_>> {
        self.chunk_ids()
            .filter(|&chunk| !self[chunk].is_function)
            .flat_map(|chunk| self.instructions_of(chunk))
    }

    /// Each `OpFunction`.
    pub fn functions(&self) -> impl Iterator<Item = Inst<'_>> {
        self.chunk_ids()
            .filter(|&chunk| self[chunk].is_function)
            .map(|chunk| self.instruction(chunk, 0))
    }

    /// The instructions that use or define `id`.
    pub fn mentions(&self, id: Key) -> impl Iterator<Item = Inst<'_>> {
        let chunks = self.chunk_ids().filter(move |&chunk| self[chunk].mentions(id));
        chunks
            .flat_map(|chunk| self.instructions_of(chunk))
            .filter(move |each| each.words().iter().any(|word| word.id() == Some(id)))
    }

    /// The last instruction that starts at or before `offset`.
    pub fn instruction_before(&self, offset: u32) -> Option<Inst<'_>> {
        let chunk = self.chunk_at(offset);
        let within = offset - self.start_of(chunk);
        match self[chunk].instructions.partition_point(|each| each.span.start <= within) {
            0 => self.instructions_of(chunk.previous()?).next_back(),
            started => Some(self.instruction(chunk, started as u32 - 1)),
        }
    }

    /// Whether some instruction is given as raw words, and so may define an id or declare anything.
    pub fn has_raw_words(&self) -> bool {
        self.has_raw_words
    }

    /// The version in the comment `; Version: 1.4` that spirv-dis writes before the first
    /// instruction.
    #[doc(hidden)]
    pub fn header_version(&self) -> Option<SpirvVersion> {
        let first = &self[ChunkId(0)];
        let comments = &first.text[..first.instructions.first()?.span.start as usize];
        comments.split(['\n', '\r']).find_map(|line| {
            let comment = line.trim_start_matches([BYTE_ORDER_MARK, ' ', '\t', ';']);
            SpirvVersion::parse(comment.strip_prefix("Version:")?.trim())
        })
    }

    /// The syntax errors of a chunk, with spans of the file.
    pub fn errors_of(&self, chunk: ChunkId) -> impl Iterator<Item = SyntaxError> {
        let start = self.start_of(chunk);
        self[chunk]
            .errors
            .iter()
            .map(move |error| SyntaxError { span: error.span.shifted(start), ..error.clone() })
    }

    /// The texts of the chunks that have a lit command in a comment, each with where it starts.
    pub fn texts_with_run_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        self.with_run_lines.iter().map(|&id| (self.start_of(id), &*self[id].text))
    }
}

impl Index<ChunkId> for Assembly {
    type Output = Chunk;

    fn index(&self, id: ChunkId) -> &Chunk {
        &self.chunks[id.index()]
    }
}

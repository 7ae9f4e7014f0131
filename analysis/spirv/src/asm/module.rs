use std::ops::{Index, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;

use super::chunk::{Chunk, Key, SyntaxError};
use super::{Inst, parser};

/// A parsed file. Cloning it shares the chunks.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The last has no instructions.
    pub(super) chunks: Vec<Arc<Chunk>>,
    /// Where each chunk's text starts in the file.
    starts: Vec<u32>,
    /// The first chunk that defines each id, as it was when the map was last built, and what has
    /// changed since.
    owners: Arc<FxHashMap<Key, ChunkId>>,
    moved: FxHashMap<Key, Option<ChunkId>>,
    has_raw_words: bool,
    pub(super) has_open_string: bool,
    with_run_lines: Vec<ChunkId>,
}

/// The position of a chunk in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkId(pub u32);

/// With more changes than this, building the map of ids again is cheaper than carrying them along.
const MOST_MOVED: usize = 500;

impl Assembly {
    pub fn parse(text: &str) -> Self {
        let (mut chunks, rest) = parser::parse(text);
        chunks.push(parser::end(rest));
        Self::assemble(chunks, None)
    }

    fn assemble(chunks: Vec<Arc<Chunk>>, owners: Option<Arc<FxHashMap<Key, ChunkId>>>) -> Self {
        let ids = || (0..chunks.len() as u32).map(ChunkId).zip(&chunks);
        let owners = owners.unwrap_or_else(|| {
            let mut owners = FxHashMap::default();
            owners.reserve(chunks.iter().map(|chunk| chunk.definitions.len()).sum());
            ids().rev().for_each(|(id, chunk)| {
                owners.extend(chunk.definitions.keys().map(|&key| (key, id)))
            });
            Arc::new(owners)
        });
        let (mut starts, mut start, mut with_run_lines) =
            (Vec::with_capacity(chunks.len()), 0, Vec::new());
        let (mut has_raw_words, mut has_open_string) = (false, false);
        for (id, chunk) in ids() {
            starts.push(start);
            start += chunk.text.len() as u32;
            with_run_lines.extend(chunk.has_run_line.then_some(id));
            (has_raw_words, has_open_string) =
                (has_raw_words || chunk.has_raw_words, has_open_string || chunk.has_open_string);
        }
        Self {
            chunks,
            starts,
            owners,
            moved: FxHashMap::default(),
            has_raw_words,
            has_open_string,
            with_run_lines,
        }
    }

    /// The module with `new` in place of the chunks `old`.
    pub(super) fn spliced(&self, old: Range<usize>, new: &[Arc<Chunk>]) -> Self {
        let chunks = [&self.chunks[..old.start], new, &self.chunks[old.end..]].concat();
        let pairs =
            self.chunks[old.clone()].iter().zip(new).filter(|(old, new)| !Arc::ptr_eq(old, new));
        let only_in = |a: &Chunk, b: &Chunk| {
            a.definitions.keys().copied().filter(|&key| !b.defines(key)).collect::<Vec<_>>()
        };
        let changed: Vec<Key> =
            pairs.flat_map(|(old, new)| [only_in(old, new), only_in(new, old)].concat()).collect();
        if old.len() != new.len() || changed.len() + self.moved.len() > MOST_MOVED {
            return Self::assemble(chunks, None);
        }
        let mut moved = self.moved.clone();
        for key in changed {
            // An id that was first defined before the change, or nowhere, is not looked for in the
            // chunks after it.
            let was = self.owner(key).map(|id| id.0 as usize);
            let end =
                if was.is_some_and(|was| old.contains(&was)) { chunks.len() } else { old.end };
            let found = (old.start..end).find(|&index| chunks[index].defines(key));
            let kept = was.filter(|was| !old.contains(was));
            moved.insert(
                key,
                found.into_iter().chain(kept).min().map(|index| ChunkId(index as u32)),
            );
        }
        Self { moved, ..Self::assemble(chunks, Some(self.owners.clone())) }
    }

    fn owner(&self, id: Key) -> Option<ChunkId> {
        let moved =
            Some(&self.moved).filter(|moved| !moved.is_empty()).and_then(|moved| moved.get(&id));
        moved.copied().unwrap_or_else(|| self.owners.get(&id).copied())
    }

    /// The first instruction whose result is `id`.
    pub fn definition(&self, id: Key) -> Option<Inst<'_>> {
        let chunk = self.owner(id)?;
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

    pub(super) fn starts(&self) -> &[u32] {
        &self.starts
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
        let within = offset - self.starts[chunk.0 as usize];
        match self[chunk]
            .instructions
            .partition_point(|each| each.span.start <= within)
            .checked_sub(1)
        {
            Some(index) => Some(self.instruction(chunk, index as u32)),
            None => self.instructions_of(ChunkId(chunk.0.checked_sub(1)?)).next_back(),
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
            let comment = line.trim_start_matches(['\u{FEFF}', ' ', '\t', ';']);
            SpirvVersion::parse(comment.strip_prefix("Version:")?.trim())
        })
    }

    /// The syntax errors of a chunk, with spans of the file.
    pub fn errors_of(&self, chunk: ChunkId) -> impl Iterator<Item = SyntaxError> {
        let start = self.starts[chunk.0 as usize];
        self[chunk]
            .errors
            .iter()
            .map(move |error| SyntaxError { span: error.span.shifted(start), ..error.clone() })
    }

    /// The texts of the chunks that have a lit command in a comment, each with where it starts.
    pub fn texts_with_run_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        self.with_run_lines.iter().map(|&id| (self.starts[id.0 as usize], &*self[id].text))
    }
}

impl Index<ChunkId> for Assembly {
    type Output = Chunk;

    fn index(&self, id: ChunkId) -> &Chunk {
        &self.chunks[id.0 as usize]
    }
}

//! Which chunk defines each id. An edit keeps the big table, and notes only what has moved.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chunk::{Chunk, ChunkId, Key};

/// With more changes than this, building the table again is cheaper than carrying them along.
const MOST_MOVED: usize = 500;

/// The owner of an id is the first chunk that defines it.
#[derive(Clone, Debug)]
pub(super) struct Owners {
    /// As they were when the table was last built.
    built: Arc<FxHashMap<Key, ChunkId>>,
    /// What has changed since. `None` is an id that is no longer defined.
    moved: FxHashMap<Key, Option<ChunkId>>,
}

impl Owners {
    pub fn new(chunks: &[Arc<Chunk>]) -> Self {
        let mut built = FxHashMap::default();
        built.reserve(chunks.iter().map(|chunk| chunk.definitions.len()).sum());
        // Backwards, so that an earlier definition overwrites a later one.
        for (index, chunk) in chunks.iter().enumerate().rev() {
            built.extend(chunk.definitions.keys().map(|&id| (id, ChunkId(index as u32))));
        }
        Self { built: Arc::new(built), moved: FxHashMap::default() }
    }

    pub fn get(&self, id: Key) -> Option<ChunkId> {
        match self.moved.get(&id) {
            Some(&owner) => owner,
            None => self.built.get(&id).copied(),
        }
    }

    /// The owners in `new`, which differs from `old` only in the chunks that were at `edited`.
    pub fn updated(&self, old: &[Arc<Chunk>], new: &[Arc<Chunk>], edited: Range<usize>) -> Self {
        // With another number of chunks, all those after the edit have other positions.
        if old.len() != new.len() {
            return Self::new(new);
        }
        let mut changed = Vec::new();
        for (before, after) in old[edited.clone()].iter().zip(&new[edited.clone()]) {
            if !Arc::ptr_eq(before, after) {
                changed.extend(before.definitions.keys().filter(|&&id| !after.defines(id)));
                changed.extend(after.definitions.keys().filter(|&&id| !before.defines(id)));
            }
        }
        if changed.len() + self.moved.len() > MOST_MOVED {
            return Self::new(new);
        }
        let mut owners = self.clone();
        for id in changed {
            let owner = self.owner_after_edit(id, new, edited.clone());
            owners.moved.insert(id, owner);
        }
        owners
    }

    /// Searches no more chunks than the owner before the edit leaves in doubt.
    fn owner_after_edit(
        &self,
        id: Key,
        chunks: &[Arc<Chunk>],
        edited: Range<usize>,
    ) -> Option<ChunkId> {
        let first_in = |mut range: Range<usize>| {
            let index = range.find(|&index| chunks[index].defines(id))?;
            Some(ChunkId(index as u32))
        };
        match self.get(id) {
            Some(owner) if owner.index() < edited.start => Some(owner),
            Some(owner) if owner.index() < edited.end => first_in(edited.start..chunks.len()),
            later_or_none => first_in(edited).or(later_or_none),
        }
    }
}

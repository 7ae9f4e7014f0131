//! Which chunks a change to a module can affect.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, ChunkId, Key};

use crate::check::incremental::Reach;
use crate::document::Change;

/// A change that still spreads after this many passes over the module is taken to affect all of it.
const MOST_PASSES: usize = 8;

pub(super) fn reach(change: &Change, old: &Assembly, new: &Assembly) -> Reach {
    let is_same = |chunk: u32| is_same_function(old, new, ChunkId(chunk));
    if change.is_in_place() && change.added().all(is_same) {
        Reach::Bodies
    } else {
        Reach::Declarations
    }
}

/// Whether the chunk starts with the same `OpFunction` in both, or is only comments in both.
fn is_same_function(old: &Assembly, new: &Assembly, chunk: ChunkId) -> bool {
    match (old.instructions_of(chunk).next(), new.instructions_of(chunk).next()) {
        (Some(old), Some(new)) => {
            old.in_function() && new.in_function() && old.text() == new.text()
        }
        (None, None) => true,
        _ => false,
    }
}

/// The new chunks, and each that mentions an id whose definition has changed, directly or through
/// others.
pub(super) fn chunks(change: &Change, old: &Assembly, new: &Assembly) -> BTreeSet<u32> {
    let mut ids = changed_ids(change, old, new);
    let mut affected: BTreeSet<u32> = change.added().collect();
    for _ in 0..MOST_PASSES {
        let count = ids.len();
        for chunk in new.chunk_ids() {
            if new[chunk].mentions_any(&ids) {
                affected.insert(chunk.0);
                spread(new, chunk, &mut ids);
            }
        }
        if ids.len() == count {
            return affected;
        }
    }
    new.chunk_ids().map(|chunk| chunk.0).collect()
}

/// The chunks beside a change. Whether an instruction outside functions is in the right section
/// depends on them.
pub(super) fn neighbours(change: &Change, new: &Assembly) -> Vec<u32> {
    let count = new.chunk_ids().count() as u32;
    let mut chunks = Vec::new();
    for changed in change.added().chain(change.removed()) {
        chunks.extend(changed.saturating_sub(1)..count.min(changed + 2));
    }
    chunks
}

#[derive(PartialEq, Eq, Hash)]
struct Definition<'a> {
    id: Key,
    text: &'a str,
    in_function: bool,
}

fn changed_ids(change: &Change, old: &Assembly, new: &Assembly) -> FxHashSet<Key> {
    let before = definitions(old, change.removed());
    let after = definitions(new, change.added());
    if change.is_contiguous() {
        return before.symmetric_difference(&after).map(|each| each.id).collect();
    }
    // A definition with the same text may have moved past a chunk that uses it.
    before.union(&after).map(|each| each.id).collect()
}

fn definitions(module: &Assembly, chunks: impl Iterator<Item = u32>) -> FxHashSet<Definition<'_>> {
    let mut definitions = FxHashSet::default();
    for each in chunks.flat_map(|chunk| module.instructions_of(ChunkId(chunk))) {
        if let Some(id) = each.key() {
            definitions.insert(Definition {
                id,
                text: each.text(),
                in_function: each.in_function(),
            });
        }
    }
    definitions
}

/// Adds to the changed `ids` those that the chunk defines from them and that other chunks can use.
fn spread(module: &Assembly, chunk: ChunkId, ids: &mut FxHashSet<Key>) {
    for instruction in module.instructions_of(chunk) {
        let is_in_body = instruction.in_function() && !instruction.is(Op::Function);
        if is_in_body {
            break;
        }
        let mut used = instruction.arguments().iter().filter_map(|word| word.id());
        if used.any(|id| ids.contains(&id)) {
            ids.extend(instruction.key());
        }
    }
}

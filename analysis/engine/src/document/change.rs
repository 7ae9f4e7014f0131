//! How two versions of a file differ, in the pieces that each is parsed into: items of IR, or
//! chunks of assembly.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;

/// The pieces of one version, and where each starts. An unchanged piece is the same allocation in
/// both versions.
pub(crate) type Pieces<'a, Piece> = (&'a [Arc<Piece>], &'a [u32]);

pub(crate) struct Change<'a> {
    old: Version<'a>,
    new: Version<'a>,
}

struct Version<'a> {
    starts: &'a [u32],
    /// The pieces between those that both versions start with and those that both end with.
    middle: Range<u32>,
    /// For each piece in the middle that the other version has too, its index there.
    shared: FxHashMap<u32, u32>,
}

impl<'a> Change<'a> {
    pub fn between<Piece>(
        (old_pieces, old_starts): Pieces<'a, Piece>,
        (new_pieces, new_starts): Pieces<'a, Piece>,
    ) -> Self {
        let is_same = |(old, new): &(&Arc<Piece>, &Arc<Piece>)| Arc::ptr_eq(old, new);
        let prefix = old_pieces.iter().zip(new_pieces).take_while(is_same).count();
        let from_end = old_pieces[prefix..].iter().rev().zip(new_pieces[prefix..].iter().rev());
        let suffix = from_end.take_while(is_same).count();

        let version = |starts: &'a [u32], count: usize| Version {
            starts,
            middle: prefix as u32..(count - suffix) as u32,
            shared: FxHashMap::default(),
        };
        let mut old = version(old_starts, old_pieces.len());
        let mut new = version(new_starts, new_pieces.len());

        let mut new_indices = FxHashMap::default();
        for index in new.middle.clone() {
            new_indices.insert(Arc::as_ptr(&new_pieces[index as usize]), index);
        }
        for index in old.middle.clone() {
            if let Some(&new_index) = new_indices.get(&Arc::as_ptr(&old_pieces[index as usize])) {
                old.shared.insert(index, new_index);
                new.shared.insert(new_index, index);
            }
        }
        Self { old, new }
    }

    /// Where an old piece is now, if it is unchanged.
    pub fn follow(&self, index: u32) -> Option<u32> {
        self.old.index_in(&self.new, index)
    }

    /// Where an unchanged piece was.
    pub fn origin(&self, index: u32) -> Option<u32> {
        self.new.index_in(&self.old, index)
    }

    /// Where an old span is now. `None` if one of its ends is in a piece that has changed.
    pub fn follow_span(&self, span: Span) -> Option<Span> {
        Some(Span::new(self.follow_offset(span.start)?, self.follow_offset(span.end)?))
    }

    fn follow_offset(&self, offset: u32) -> Option<u32> {
        let old_index = self.old.starts.partition_point(|&start| start <= offset) - 1;
        let new_index = self.follow(old_index as u32)? as usize;
        Some(self.new.starts[new_index] + offset - self.old.starts[old_index])
    }

    pub fn removed(&self) -> impl Iterator<Item = u32> {
        self.old.own_pieces()
    }

    pub fn added(&self) -> impl Iterator<Item = u32> {
        self.new.own_pieces()
    }

    /// Whether each changed piece has taken the place of one old piece.
    pub fn is_in_place(&self) -> bool {
        self.old.middle == self.new.middle && self.old.shared.iter().all(|(old, new)| old == new)
    }

    /// Whether no unchanged piece lies between two changed ones.
    pub fn is_contiguous(&self) -> bool {
        self.old.shared.is_empty()
    }
}

impl Version<'_> {
    fn index_in(&self, other: &Self, index: u32) -> Option<u32> {
        if index < self.middle.start {
            Some(index)
        } else if index >= self.middle.end {
            Some(index - self.middle.end + other.middle.end)
        } else {
            self.shared.get(&index).copied()
        }
    }

    /// Those that the other version does not have.
    fn own_pieces(&self) -> impl Iterator<Item = u32> {
        self.middle.clone().filter(|index| !self.shared.contains_key(index))
    }
}

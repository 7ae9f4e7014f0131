//! How two versions of a file differ, in the pieces that each is parsed into: items of IR, or
//! chunks of assembly.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_rules::Finding;

/// The pieces of one version, and where each starts. An unchanged piece is the same allocation in
/// both versions.
pub(crate) type Pieces<'a, Piece> = (&'a [Arc<Piece>], &'a [u32]);

pub(crate) struct Change<'a> {
    old_starts: &'a [u32],
    new_starts: &'a [u32],
    /// The pieces between those that both start with and those that both end with.
    old_middle: Range<u32>,
    new_middle: Range<u32>,
    /// The pieces in the middle that both have, from old to new and back.
    kept: FxHashMap<u32, u32>,
    origins: FxHashMap<u32, u32>,
}

impl<'a> Change<'a> {
    pub fn between<Piece>(
        (old, old_starts): Pieces<'a, Piece>,
        (new, new_starts): Pieces<'a, Piece>,
    ) -> Self {
        let is_same = |(old, new): &(&Arc<Piece>, &Arc<Piece>)| Arc::ptr_eq(old, new);
        let start = old.iter().zip(new).take_while(is_same).count();
        let end =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
        let [old_middle, new_middle] =
            [old, new].map(|pieces| start as u32..(pieces.len() - end) as u32);
        let in_new: FxHashMap<_, _> =
            new_middle.clone().map(|index| (Arc::as_ptr(&new[index as usize]), index)).collect();
        let kept: FxHashMap<_, _> = old_middle
            .clone()
            .filter_map(|index| Some((index, *in_new.get(&Arc::as_ptr(&old[index as usize]))?)))
            .collect();
        Self {
            old_starts,
            new_starts,
            old_middle,
            new_middle,
            origins: kept.iter().map(|(&old, &new)| (new, old)).collect(),
            kept,
        }
    }

    /// Where an old piece is now, if it is unchanged.
    pub fn follow(&self, index: u32) -> Option<u32> {
        across(index, &self.old_middle, &self.new_middle, &self.kept)
    }

    /// Where an unchanged piece was.
    pub fn origin(&self, index: u32) -> Option<u32> {
        across(index, &self.new_middle, &self.old_middle, &self.origins)
    }

    /// The findings with their spans where they are now. `None` if one points into a piece that has
    /// changed.
    pub fn follow_findings(&self, findings: &[Finding]) -> Option<Vec<Finding>> {
        let follow = |offset: u32| {
            let index = self.old_starts.partition_point(|&start| start <= offset) - 1;
            Some(
                self.new_starts[self.follow(index as u32)? as usize] + offset
                    - self.old_starts[index],
            )
        };
        let mut findings = findings.to_vec();
        for span in findings.iter_mut().flat_map(Finding::spans_mut) {
            *span = Span::new(follow(span.start)?, follow(span.end)?);
        }
        Some(findings)
    }

    pub fn removed(&self) -> impl Iterator<Item = u32> {
        self.old_middle.clone().filter(|index| !self.kept.contains_key(index))
    }

    pub fn added(&self) -> impl Iterator<Item = u32> {
        self.new_middle.clone().filter(|index| !self.origins.contains_key(index))
    }

    /// Whether each changed piece has taken the place of one old piece.
    pub fn is_in_place(&self) -> bool {
        self.old_middle == self.new_middle && self.kept.iter().all(|(old, new)| old == new)
    }

    /// Whether no unchanged piece lies between two changed ones.
    pub fn is_contiguous(&self) -> bool {
        self.kept.is_empty()
    }
}

fn across(
    index: u32,
    from: &Range<u32>,
    to: &Range<u32>,
    middle: &FxHashMap<u32, u32>,
) -> Option<u32> {
    match index {
        _ if index < from.start => Some(index),
        _ if index >= from.end => Some(index - from.end + to.end),
        _ => middle.get(&index).copied(),
    }
}

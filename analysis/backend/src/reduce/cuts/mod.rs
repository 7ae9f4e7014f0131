//! The kinds of cut. Each is a function that lists all such cuts for a candidate.

mod blocks;
mod details;
mod items;
mod values;

use super::candidate::Candidate;
use super::cut::Cut;

pub(super) type FindCuts = fn(&Candidate) -> Vec<Cut>;

/// The coarse ones first.
pub(super) const KINDS: [FindCuts; 11] = [
    items::bodies,
    items::whole_items,
    details::details,
    values::unneeded_instructions,
    blocks::straightenings,
    values::promotions,
    blocks::shortcuts,
    blocks::merges,
    values::bypasses,
    values::unused_parameters,
    values::constants,
];

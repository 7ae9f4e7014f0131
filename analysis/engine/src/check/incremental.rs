//! Runs the rules of either language, and after an edit only where it can have changed a finding.
//!
//! A module is a list of pieces: items of IR, or chunks of assembly. A piece is *stale* if it has to
//! be checked again. The findings of the others are only moved to where their text is now.

use std::collections::BTreeSet;

use rayon::prelude::*;
use spirv_lens_rules::Finding;

use crate::document::Change;

/// Fewer pieces than this are not worth waking other threads for.
const PIECES_PER_TASK: usize = 16;

/// What a language's rules need to know of a module, and how an edit changes that.
pub(crate) trait Facts: Sized + Sync {
    type Module;
    /// What the findings depend on besides the text.
    type Setting;

    /// Whether a finding about the whole module can change with a function's body, even if it does
    /// not point into it and the function's summary stays the same.
    const MODULE_FINDINGS_READ_BODIES: bool;

    /// With each piece still to be summarised.
    fn new(module: &Self::Module, setting: Self::Setting) -> Self;

    fn piece_count(&self) -> u32;

    /// How the module that these facts are of has become `module`.
    fn change_to<'a>(&'a self, module: &'a Self::Module) -> Change<'a>;

    fn reach(&self, change: &Change, module: &Self::Module) -> Reach;

    /// The facts that still hold for `module`. `None` if all has to be worked out again.
    fn carried_to(
        &self,
        change: &Change,
        reach: Reach,
        module: &Self::Module,
        setting: &Self::Setting,
    ) -> Option<Self>;

    /// The pieces of `module` that are new, or depend on what has changed.
    fn affected(&self, change: &Change, reach: Reach, module: &Self::Module) -> BTreeSet<u32>;

    /// Summarises the `stale` pieces, and adds those that this makes stale too. Tells whether any
    /// summary has changed.
    fn summarise(&mut self, stale: &mut BTreeSet<u32>, reach: Reach) -> bool;

    fn check_piece(&self, piece: u32) -> Vec<Finding>;

    fn check_module(&self) -> Vec<Finding>;

    /// Leaves one finding for each fault.
    fn deduplicate(&self, findings: Vec<Finding>) -> Vec<Finding>;
}

/// What an edit has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Nothing but comments and the bodies of functions.
    Bodies,
    Declarations,
}

/// The built-in tier's result for one version of a module.
#[derive(Debug)]
pub(crate) struct Checked<F> {
    pub facts: F,
    /// All of them, one for each fault.
    pub findings: Vec<Finding>,
    /// How many pieces had to be checked for this version.
    pub pieces_checked: usize,
    /// Of the pieces that have any, in order.
    by_piece: Vec<(u32, Vec<Finding>)>,
    of_module: Vec<Finding>,
}

/// What is known before any rule runs.
struct Start<F> {
    facts: F,
    reach: Reach,
    stale: BTreeSet<u32>,
    by_piece: Vec<(u32, Vec<Finding>)>,
    /// They hold unless a summary changes.
    of_module: Option<Vec<Finding>>,
}

impl<F: Facts> Checked<F> {
    /// `earlier` may be for any text and any setting: it only saves work.
    pub fn new(module: &F::Module, setting: F::Setting, earlier: Option<&Self>) -> Self {
        let carried = earlier.and_then(|earlier| earlier.carried_to(module, &setting));
        let Start { mut facts, reach, mut stale, mut by_piece, of_module } =
            carried.unwrap_or_else(|| Start::afresh(module, setting));

        let summaries_changed = facts.summarise(&mut stale, reach);

        by_piece.retain(|(piece, _)| !stale.contains(piece));
        by_piece.extend(check_pieces(&facts, &stale));
        by_piece.sort_by_key(|&(piece, _)| piece);

        let of_module = match of_module {
            Some(carried) if !summaries_changed => carried,
            _ => facts.check_module(),
        };

        let of_pieces = by_piece.iter().flat_map(|(_, findings)| findings);
        let findings = facts.deduplicate(of_pieces.chain(&of_module).cloned().collect());
        tracing::debug!("the rules checked {} of {} pieces", stale.len(), facts.piece_count());
        Self { facts, findings, pieces_checked: stale.len(), by_piece, of_module }
    }

    fn carried_to(&self, module: &F::Module, setting: &F::Setting) -> Option<Start<F>> {
        let change = self.facts.change_to(module);
        let reach = self.facts.reach(&change, module);
        let facts = self.facts.carried_to(&change, reach, module, setting)?;
        let mut stale = self.facts.affected(&change, reach, module);

        // A fix or a suggestion can depend on a declaration that its piece does not mention, so no
        // finding outlives a change of one.
        let carry = |findings: &[Finding]| match reach {
            Reach::Bodies => follow(&change, findings),
            Reach::Declarations => None,
        };
        let mut by_piece = Vec::new();
        for (old_piece, findings) in &self.by_piece {
            let Some(piece) = change.follow(*old_piece) else { continue };
            if let Some(moved) = carry(findings) {
                by_piece.push((piece, moved));
            } else {
                stale.insert(piece);
            }
        }
        let may_have_changed = F::MODULE_FINDINGS_READ_BODIES && !self.of_module.is_empty();
        let of_module = if may_have_changed { None } else { carry(&self.of_module) };
        Some(Start { facts, reach, stale, by_piece, of_module })
    }
}

impl<F: Facts> Start<F> {
    fn afresh(module: &F::Module, setting: F::Setting) -> Self {
        let facts = F::new(module, setting);
        let stale = (0..facts.piece_count()).collect();
        Self { facts, reach: Reach::Declarations, stale, by_piece: Vec::new(), of_module: None }
    }
}

fn check_pieces(facts: &impl Facts, pieces: &BTreeSet<u32>) -> Vec<(u32, Vec<Finding>)> {
    in_parallel(pieces, |piece| {
        let findings = facts.check_piece(piece);
        if findings.is_empty() { None } else { Some(findings) }
    })
}

/// Each piece for which `work` has a result, with that result.
pub(super) fn in_parallel<T: Send>(
    pieces: &BTreeSet<u32>,
    work: impl Fn(u32) -> Option<T> + Sync,
) -> Vec<(u32, T)> {
    let pieces: Vec<u32> = pieces.iter().copied().collect();
    let tasks = pieces.into_par_iter().with_min_len(PIECES_PER_TASK);
    tasks.filter_map(|piece| Some((piece, work(piece)?))).collect()
}

/// The findings with their spans where they are now. `None` if one points into a changed piece.
fn follow(change: &Change, findings: &[Finding]) -> Option<Vec<Finding>> {
    let mut findings = findings.to_vec();
    for span in findings.iter_mut().flat_map(Finding::spans_mut) {
        *span = change.follow_span(*span)?;
    }
    Some(findings)
}

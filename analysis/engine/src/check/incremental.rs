//! Runs the rules of either language, and after an edit only where it can have changed a finding.
//!
//! A module is a list of pieces: items of IR, or chunks of assembly. A piece is *stale* if it has to
//! be checked again. The findings of the others are only moved to where their text is now.

use std::collections::BTreeSet;
use std::sync::OnceLock;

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

/// The built-in tier's result for one version of a module. Hover needs only the facts, so the rules
/// run when their findings are first asked for.
#[derive(Debug)]
pub(crate) struct Checked<F> {
    pub facts: F,
    /// Before any rule has run for this version.
    carried: Known,
    /// After that, with one finding for each fault.
    complete: OnceLock<(Known, Vec<Finding>)>,
}

/// What the rules have found so far.
#[derive(Debug, Default)]
struct Known {
    stale: BTreeSet<u32>,
    /// Of the pieces that have any, in order. That of a stale piece does not count.
    by_piece: Vec<(u32, Vec<Finding>)>,
    of_module: Option<Vec<Finding>>,
}

/// What is known before the facts are brought up to date.
struct Start<F> {
    facts: F,
    reach: Reach,
    /// The pieces to summarise again.
    changed: BTreeSet<u32>,
    known: Known,
}

impl<F: Facts> Checked<F> {
    /// `earlier` may be for any text and any setting: it only saves work.
    pub fn new(module: &F::Module, setting: F::Setting, earlier: Option<&Self>) -> Self {
        let carried = earlier.and_then(|earlier| earlier.carried_to(module, &setting));
        let Start { mut facts, reach, mut changed, mut known } =
            carried.unwrap_or_else(|| Start::afresh(module, setting));
        let summaries_changed = facts.summarise(&mut changed, reach);
        if summaries_changed {
            known.of_module = None;
        }
        known.stale.append(&mut changed);
        Self { facts, carried: known, complete: OnceLock::new() }
    }

    /// All of them, one for each fault.
    pub fn findings(&self) -> &Vec<Finding> {
        &self.complete.get_or_init(|| self.run_rules()).1
    }

    /// How many pieces have to be checked for this version.
    pub fn pieces_checked(&self) -> usize {
        self.carried.stale.len()
    }

    fn run_rules(&self) -> (Known, Vec<Finding>) {
        let Known { stale, by_piece, of_module } = &self.carried;
        let mut by_piece: Vec<_> =
            by_piece.iter().filter(|(piece, _)| !stale.contains(piece)).cloned().collect();
        by_piece.extend(check_pieces(&self.facts, stale));
        by_piece.sort_by_key(|&(piece, _)| piece);
        let of_module = of_module.clone().unwrap_or_else(|| self.facts.check_module());

        let of_pieces = by_piece.iter().flat_map(|(_, findings)| findings);
        let findings = self.facts.deduplicate(of_pieces.chain(&of_module).cloned().collect());
        tracing::debug!("the rules checked {} of {} pieces", stale.len(), self.facts.piece_count());
        (Known { stale: BTreeSet::new(), by_piece, of_module: Some(of_module) }, findings)
    }

    /// Little work may be left to the next version. Much is finished here, or each version that is
    /// typed meanwhile would start all of it again.
    fn known_to_pass_on(&self) -> &Known {
        if self.complete.get().is_none() && self.carried.stale.len() <= PIECES_PER_TASK {
            return &self.carried;
        }
        &self.complete.get_or_init(|| self.run_rules()).0
    }

    fn carried_to(&self, module: &F::Module, setting: &F::Setting) -> Option<Start<F>> {
        let change = self.facts.change_to(module);
        let reach = self.facts.reach(&change, module);
        let facts = self.facts.carried_to(&change, reach, module, setting)?;
        let changed = self.facts.affected(&change, reach, module);

        // A fix or a suggestion can depend on a declaration that its piece does not mention, so no
        // finding outlives a change of one.
        let carry = |findings: &[Finding]| match reach {
            Reach::Bodies => follow(&change, findings),
            Reach::Declarations => None,
        };
        let old = self.known_to_pass_on();
        let stale = old.stale.iter().filter_map(|&piece| change.follow(piece)).collect();
        let mut known = Known { stale, ..Known::default() };
        for (old_piece, findings) in &old.by_piece {
            let Some(piece) = change.follow(*old_piece) else { continue };
            if let Some(moved) = carry(findings) {
                known.by_piece.push((piece, moved));
            } else {
                known.stale.insert(piece);
            }
        }
        if let Some(findings) = &old.of_module
            && (findings.is_empty() || !F::MODULE_FINDINGS_READ_BODIES)
        {
            known.of_module = carry(findings);
        }
        Some(Start { facts, reach, changed, known })
    }
}

impl<F: Facts> Start<F> {
    fn afresh(module: &F::Module, setting: F::Setting) -> Self {
        let facts = F::new(module, setting);
        let changed = (0..facts.piece_count()).collect();
        Self { facts, reach: Reach::Declarations, changed, known: Known::default() }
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
    let tasks =
        pieces.into_par_iter().with_min_len(PIECES_PER_TASK).with_max_len(2 * PIECES_PER_TASK);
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

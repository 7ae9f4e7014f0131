//! Finds the branch at which the two sides go different ways.
//!
//! The backend adds, merges and inverts branches, so those cannot be paired. Instead each block gets
//! a landmark: one instruction that both sides have. The two go the same way for as long as they
//! pass the same landmarks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counterparts::Counterparts;
use crate::code::{Place, Role};
use crate::machine::EventId;

pub(super) struct Landmarks {
    in_the_ir: FxHashSet<Place>,
    /// Each with its place in the IR.
    in_the_spirv: FxHashMap<Place, Place>,
    /// Whether the SPIR-V's run has ended early, so that missing landmarks say nothing.
    is_cut_short: bool,
}

impl Landmarks {
    pub fn new(sides: &Counterparts, is_cut_short: bool) -> Self {
        let stands_still = |role: Role| matches!(role, Role::Plain | Role::Store);
        let mut blocks = FxHashMap::default();
        for site in sides.ir.program.tables.sites.iter().filter(|site| stands_still(site.role)) {
            blocks.extend(site.block.map(|block| (site.place, block)));
        }
        // A store is moved least, and otherwise the last instruction of a block will do.
        let mut chosen: FxHashMap<u32, (Role, Place, Place)> = FxHashMap::default();
        for site in &sides.spirv.program.tables.sites {
            let has_effect =
                site.role == Role::Store || (site.role == Role::Plain && !site.outputs.is_empty());
            if has_effect
                && let Some(link) = sides.link(site.place).filter(|link| link.is_exact)
                && let Some(block) = blocks.get(&link.place)
                && chosen
                    .get(block)
                    .is_none_or(|&(role, ..)| role != Role::Store || site.role == Role::Store)
            {
                chosen.insert(*block, (site.role, site.place, link.place));
            }
        }
        Self {
            in_the_ir: chosen.values().map(|&(_, _, ir)| ir).collect(),
            in_the_spirv: chosen.values().map(|&(_, spirv, ir)| (spirv, ir)).collect(),
            is_cut_short,
        }
    }

    /// The IR's first branch in this invocation after which the SPIR-V is elsewhere.
    pub fn parting(&self, sides: &Counterparts, invocation: u32) -> Option<EventId> {
        let (ir, spirv) = (&sides.ir, &sides.spirv);
        let of_spirv = spirv.trace.events().filter(|(_, event)| event.invocation == invocation);
        let mut theirs =
            of_spirv.filter_map(|(_, event)| self.in_the_spirv.get(&spirv.place(event)).copied());
        // The first branch since the last landmark that both have passed.
        let mut suspect = None;
        for (id, event) in ir.trace.events().filter(|(_, event)| event.invocation == invocation) {
            let place = ir.place(event);
            if self.in_the_ir.contains(&place) {
                match theirs.next() {
                    Some(other) if other == place => suspect = None,
                    None if self.is_cut_short => return None,
                    _ => return suspect,
                }
            }
            if ir.role(event) == Role::Branch {
                let is_wrong = |condition: EventId| sides.is_wrong(condition) == Some(true);
                if ir.trace.inputs(event).iter().any(|condition| is_wrong(condition.event)) {
                    return Some(id);
                }
                suspect = suspect.or(Some(id));
            }
        }
        theirs.next().and(suspect)
    }
}

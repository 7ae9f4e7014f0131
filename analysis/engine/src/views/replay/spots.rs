//! Which line or row shows which instruction.

use rustc_hash::FxHashMap;
use spirv_lens_execute::{Place, Side};

/// Where an instruction is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spot {
    /// A line of the document, from 1.
    Line(u32),
    /// An instruction of the backend's output, by its index there.
    Row(usize),
}

#[derive(Default)]
pub(super) struct Spots {
    of_place: FxHashMap<Place, Spot>,
    /// A function's first line has several: its parameters.
    places: FxHashMap<Spot, Vec<Place>>,
}

impl Spots {
    pub fn add(&mut self, place: Place, spot: Spot) {
        if self.of_place.insert(place, spot).is_none() {
            self.places.entry(spot).or_default().push(place);
        }
    }

    pub fn of(&self, place: Place) -> Option<Spot> {
        self.of_place.get(&place).copied()
    }

    pub fn places(&self, spot: Spot) -> &[Place] {
        self.places.get(&spot).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> impl Iterator<Item = Spot> {
        self.places.keys().copied()
    }
}

pub(super) fn side_of(place: Place) -> Side {
    if matches!(place, Place::Spirv(_)) { Side::Spirv } else { Side::Ir }
}

pub(super) fn other_side(side: Side) -> Side {
    if side == Side::Ir { Side::Spirv } else { Side::Ir }
}

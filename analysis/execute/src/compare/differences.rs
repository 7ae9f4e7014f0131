//! Lists where the outcomes of the two sides differ.

use super::{Difference, Location, Open, Pair, Symptom};
use crate::arithmetic::{float, mask};
use crate::code::{Flaw, FlawKind, Key, Scalar};
use crate::input::Input;
use crate::machine::{Cell, ObjectId, Outcome, Pointer};

/// If so many are all within what the IR leaves open, the others are taken to be so too.
const MOST_DIFFERENCES: usize = 512;

/// How a flaw on the SPIR-V's side bears on a value.
enum Bearing {
    None,
    /// A device may compute anything, and nobody is to blame.
    Unspecified,
    /// A device may compute anything, but also the right value.
    Open(Open),
    /// No device would have the right value. If the bits happen to be right, that is `Some`.
    Garbage(Option<Open>),
}

pub(super) struct Outcomes<'a> {
    pub pair: &'a Pair,
    pub input: &'a mut Input,
    pub ir: &'a mut Outcome,
    pub spirv: &'a mut Outcome,
}

impl Location {
    pub(super) fn pointer(self) -> Pointer {
        Pointer { object: ObjectId::of_buffer(self.buffer), offset: self.offset as i64 }
    }

    /// Without the bits that an integer of an odd width leaves over in its bytes.
    pub(super) fn read(self, outcome: &mut Outcome, input: &mut Input) -> Option<Cell> {
        let cell = outcome.memory.peek(self.pointer(), self.scalar, input)?;
        Some(Cell { bits: cell.bits & mask(self.scalar.bits() as u8), ..cell })
    }
}

/// All NaNs are equal.
pub(super) fn is_same(scalar: Scalar, a: u64, b: u64) -> bool {
    let is_nan =
        |bits: u64| matches!(scalar, Scalar::Float(format) if float::to_f64(format, bits).is_nan());
    a == b || (is_nan(a) && is_nan(b))
}

impl Outcomes<'_> {
    /// The IR has to have run to its end. Those that are not open come first.
    pub fn differences(&mut self) -> Vec<Difference> {
        let record = &self.spirv.record;
        let doubt = self.bearing(record.doubt);
        if let Bearing::Unspecified = doubt {
            return Vec::new();
        }
        let race = record.race.map(|site| self.pair.spirv.site(site).place);
        let mut differences = Vec::new();
        if let Some(stop) = &record.stop {
            differences.extend(self.difference(Symptom::Stops(stop.clone()), true, Flaw::NONE));
            return differences;
        }
        if let Some(place) = race.filter(|_| record.barriers < self.ir.record.barriers) {
            differences.extend(self.difference(Symptom::MissesBarrier(place), true, Flaw::NONE));
        }
        self.compare_printed(&mut differences);
        for buffer in 0..self.input.buffers().len() as u32 {
            self.compare_buffer(buffer, &mut differences);
        }
        let open = match doubt {
            Bearing::Open(open) | Bearing::Garbage(Some(open)) => Some(open),
            _ => race.map(|place| Open { what: "a data race that the IR does not have", place }),
        };
        differences.extend(open.map(|open| Difference { symptom: None, open: Some(open) }));
        differences.sort_by_key(|difference| difference.open.is_some());
        differences
    }

    fn compare_printed(&self, differences: &mut Vec<Difference>) {
        let (ir, spirv) = (&self.ir.record.printed, &self.spirv.record.printed);
        for call in 0..ir.len().max(spirv.len()).min(MOST_DIFFERENCES) {
            let [(ir, ir_flaw), (spirv, flaw)] = [ir, spirv].map(|all| {
                all.get(call)
                    .map(|printed| (printed.text.clone(), printed.flaw))
                    .unwrap_or_default()
            });
            if ir_flaw.is_none() && (ir != spirv || !flaw.is_none()) {
                let differs = ir != spirv;
                differences.extend(self.difference(
                    Symptom::Prints { call, ir, spirv },
                    differs,
                    flaw,
                ));
            }
        }
    }

    fn compare_buffer(&mut self, buffer: u32, differences: &mut Vec<Difference>) {
        let is_global = matches!(self.input.buffers()[buffer as usize].key, Key::Global(_));
        if is_global && !(self.ir.memory.has(buffer) && self.spirv.memory.has(buffer)) {
            return;
        }
        if self.ir.memory.has_same_writes(&self.spirv.memory, buffer) {
            return;
        }
        let written = [&self.ir, &self.spirv].map(|outcome| outcome.memory.written_offsets(buffer));
        let [Some(mut offsets), Some(of_spirv)] = written else { return };
        if offsets != of_spirv {
            offsets.extend(of_spirv);
            offsets.sort_unstable();
        }
        let mut compared_to = 0;
        for offset in offsets {
            if offset < compared_to || differences.len() >= MOST_DIFFERENCES {
                continue;
            }
            let location = self.scalar_around(buffer, offset);
            compared_to = location.offset + location.scalar.bytes();
            differences.extend(self.compare_scalar(location));
        }
    }

    /// The IR says which scalar a byte is a part of. One that only the SPIR-V has written is taken
    /// alone, unless the IR has left its neighbours alone too.
    fn scalar_around(&mut self, buffer: u32, offset: u64) -> Location {
        let at = |offset: u64| Location { buffer, offset, scalar: Scalar::I8 };
        if let Some((offset, scalar)) = self.ir.memory.written_scalar(at(offset).pointer()) {
            return Location { buffer, offset, scalar };
        }
        if let Some((start, scalar)) = self.spirv.memory.written_scalar(at(offset).pointer())
            && (start..start + scalar.bytes())
                .all(|byte| self.ir.memory.written_scalar(at(byte).pointer()).is_none())
        {
            return Location { buffer, offset: start, scalar };
        }
        at(offset)
    }

    fn compare_scalar(&mut self, location: Location) -> Option<Difference> {
        let (ir, spirv) =
            (location.read(self.ir, self.input)?, location.read(self.spirv, self.input)?);
        let mut differs = !is_same(location.scalar, ir.bits, spirv.bits);
        if let Scalar::Float(format) = location.scalar
            && self.pair.ir.is_shader
        {
            // Vulkan need not keep the sign of a zero, or compute an infinity.
            let [wanted, got] = [ir.bits, spirv.bits].map(|bits| float::to_f64(format, bits));
            if !wanted.is_finite() {
                return None;
            }
            differs = wanted != got;
        }
        if !ir.flaw.is_none() || (!differs && spirv.flaw.is_none()) {
            return None;
        }
        let is_garbage =
            matches!(spirv.flaw.kind(), Some(FlawKind::Uninitialized | FlawKind::Undefined));
        self.difference(
            Symptom::Value { location, ir: ir.bits, spirv: spirv.bits, is_garbage },
            differs,
            spirv.flaw,
        )
    }

    /// `flaw` is that of the SPIR-V's value, and `differs` tells of the bits that it has here.
    fn difference(&self, symptom: Symptom, differs: bool, flaw: Flaw) -> Option<Difference> {
        let open = match self.bearing(flaw.max(self.spirv.record.doubt)) {
            Bearing::Unspecified => return None,
            Bearing::Open(open) => Some(open),
            Bearing::None | Bearing::Garbage(_) if differs => None,
            Bearing::Garbage(open) => Some(open?),
            Bearing::None => return None,
        };
        Some(Difference { symptom: Some(symptom), open })
    }

    fn bearing(&self, flaw: Flaw) -> Bearing {
        let Some(kind) = flaw.kind() else { return Bearing::None };
        let open =
            Open { what: kind.description(), place: self.pair.spirv.site(flaw.site()).place };
        match kind {
            FlawKind::NotFinite => Bearing::Unspecified,
            // `freeze poison` becomes `OpUndef`.
            FlawKind::Undefined if self.ir.record.has_frozen => Bearing::Open(open),
            FlawKind::Uninitialized | FlawKind::Undefined | FlawKind::WildAddress => {
                Bearing::Garbage(None)
            }
            FlawKind::IndexOutOfRange => Bearing::Garbage(Some(open)),
            _ => Bearing::Open(open),
        }
    }
}

//! Makes an input small: few invocations, and values that are zero or near it.

use std::mem::discriminant;

use spirv_lens_base::Cancel;

use super::judge::Judge;
use super::{Finding, Pair};
use crate::arithmetic::{float, mask};
use crate::code::Scalar;
use crate::input::{Input, Launch};

/// The steps that it may take.
const BUDGET: u64 = 30_000_000;

struct Shrinker<'a> {
    judge: Judge<'a>,
    best: Finding,
}

/// A value of the input, by its buffer and its offset.
type Spot = (usize, u64);

pub fn shrink(pair: &Pair, mut finding: Finding, cancel: &Cancel) -> Finding {
    // From here on, what has not been read so far is zero.
    finding.input.maker = None;
    let judge = Judge { fuses: finding.fuses, ..Judge::new(pair, finding.limits, cancel) };
    let mut shrinker = Shrinker { judge, best: finding };
    shrinker.fewer_invocations();
    shrinker.zero(&shrinker.spots());
    shrinker.simpler_values();
    shrinker.fewer_invocations();
    shrinker.best
}

impl Shrinker<'_> {
    /// Keeps the changed input if it still differs in the same way.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> bool {
        if self.judge.spent > BUDGET || self.judge.cancel.is_cancelled() {
            return false;
        }
        let mut input = self.best.input.clone();
        change(&mut input);
        // A zero that is still read comes back by itself.
        for buffer in input.buffers_mut() {
            buffer.data.retain(|_, datum| datum.bits != 0 || datum.scalar.is_pointer());
        }
        let Ok(Some(difference)) = self.judge.trial(&mut input).result else { return false };
        let known = &self.best.difference;
        let is_same = difference.open == known.open
            && difference.symptom.as_ref().map(discriminant)
                == known.symptom.as_ref().map(discriminant);
        if is_same {
            self.best =
                Finding { input, difference, fuses: self.judge.fuses, limits: self.judge.limits };
        }
        is_same
    }

    fn fewer_invocations(&mut self) {
        let plain = Launch::default();
        if self.best.input.launch.subgroup_size != plain.subgroup_size {
            self.attempt(|input| input.launch.subgroup_size = plain.subgroup_size);
        }
        for size in [[1, 1, 1], [2, 1, 1], [4, 1, 1]] {
            let is_smaller = |than: [u32; 3]| size[0] < than.iter().product();
            if is_smaller(self.best.input.launch.groups) {
                self.attempt(|input| input.launch.groups = size);
            }
            if self.judge.pair.ir.group_size.is_none()
                && is_smaller(self.best.input.launch.group_size)
            {
                self.attempt(|input| input.launch.group_size = size);
            }
        }
    }

    /// The numbers that are not zero.
    fn spots(&self) -> Vec<Spot> {
        let mut spots = Vec::new();
        for (index, buffer) in self.best.input.buffers().iter().enumerate() {
            let numbers = buffer
                .data
                .iter()
                .filter(|(_, datum)| datum.bits != 0 && !datum.scalar.is_pointer());
            spots.extend(numbers.map(|(&offset, _)| (index, offset)));
        }
        spots
    }

    /// Zeroes them all, or else as many as it can of each half.
    fn zero(&mut self, spots: &[Spot]) {
        let remove = |input: &mut Input| {
            for (buffer, offset) in spots {
                input.buffers_mut()[*buffer].data.remove(offset);
            }
        };
        if !self.attempt(remove) && spots.len() > 1 {
            let (first, second) = spots.split_at(spots.len() / 2);
            self.zero(second);
            self.zero(first);
        }
    }

    fn simpler_values(&mut self) {
        for (buffer, offset) in self.spots() {
            let datum = self.best.input.buffers()[buffer].data[&offset];
            for bits in
                simpler(datum.scalar, datum.bits).into_iter().take_while(|&bits| bits != datum.bits)
            {
                let change = |input: &mut Input| {
                    input.buffers_mut()[buffer]
                        .data
                        .entry(offset)
                        .and_modify(|datum| datum.bits = bits);
                };
                if self.attempt(change) {
                    break;
                }
            }
        }
    }
}

/// Values to try instead, the simplest first.
fn simpler(scalar: Scalar, bits: u64) -> Vec<u64> {
    if let Scalar::Float(format) = scalar {
        let value = float::to_f64(format, bits);
        let values = [1.0, -1.0, 2.0, 0.5, value.round(), (value * 4.0).round() / 4.0];
        return values.map(|value| float::from_f64(format, value)).to_vec();
    }
    let top_bit = 1 << bits.max(1).ilog2();
    let mut values = vec![1, 2, mask(scalar.bits() as u8)];
    values.extend([3, 16, 256, 4096].into_iter().filter(|&value| value < top_bit));
    values.push(top_bit);
    values
}

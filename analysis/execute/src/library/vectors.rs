//! Operations that move lanes, or cut them anew.

use crate::code::{Builder, FlawKind, IntOp, Lane, Lowered, Scalar, Unmodelled, Value};

impl Builder<'_> {
    /// The same bits as other scalars. The first lane has the lowest.
    pub fn reinterpret(&self, value: &[Lane], scalars: &[Scalar]) -> Lowered<Value> {
        let given: u64 = value.iter().map(|lane| u64::from(lane.bits())).sum();
        let wanted: u64 = scalars.iter().map(|scalar| u64::from(scalar.bits())).sum();
        if given != wanted {
            return Err(Unmodelled::malformed());
        }
        let mut result = Vec::with_capacity(scalars.len());
        // The lane that is being taken apart, and how many of its bits are used up.
        let (mut source, mut used) = (0, 0);
        for &scalar in scalars {
            if used == 0 && value[source].scalar == scalar {
                result.push(value[source]);
                source += 1;
                continue;
            }
            let mut bits: Option<Lane> = None;
            let mut missing = scalar.bits();
            while missing > 0 {
                let lane = self.bits_of(value[source]);
                let taken = missing.min(lane.bits() - used);
                let shifted =
                    if used == 0 { lane } else { self.int_with(IntOp::LShr, lane, used.into()) };
                let piece = self.unsigned(shifted, Scalar::Int(taken));
                bits = Some(bits.map_or(piece, |low| self.joined(piece, low)));
                missing -= taken;
                used += taken;
                if used == lane.bits() {
                    (source, used) = (source + 1, 0);
                }
            }
            result.extend(bits.map(|bits| self.with_bits(bits, scalar)));
        }
        Ok(result)
    }

    /// The lane of a vector, which must have one, at an index that has no sign.
    pub fn lane_at(&self, vector: &[Lane], index: Lane) -> Lane {
        if let Some(&lane) = self.known(index).and_then(|index| vector.get(index as usize)) {
            return lane;
        }
        let mut chosen = self.undefined(vector[0].scalar, FlawKind::IndexOutOfRange);
        for (position, &lane) in vector.iter().enumerate() {
            chosen = self.select(self.is_at(index, position), lane, chosen);
        }
        chosen
    }

    pub fn with_lane_at(&self, vector: &[Lane], index: Lane, new: Lane) -> Value {
        let mut result = vector.to_vec();
        if let Some(lane) = self.known(index).and_then(|index| result.get_mut(index as usize)) {
            *lane = new;
            return result;
        }
        let is_outside = self.is_past(index, vector.len() as u64);
        for (position, lane) in result.iter_mut().enumerate() {
            let chosen = self.select(self.is_at(index, position), new, *lane);
            *lane = self.flawed_if(is_outside, FlawKind::IndexOutOfRange, chosen);
        }
        result
    }

    fn is_at(&self, index: Lane, position: usize) -> Lane {
        self.int_with(IntOp::Equal, self.as_long(index), position as i64)
    }

    /// Whether an index that has no sign is `length` or more.
    pub fn is_past(&self, index: Lane, length: u64) -> Lane {
        let index = self.as_long(index);
        self.int(IntOp::ULessOrEqual, self.constant(index.scalar, length), index)
    }

    fn as_long(&self, index: Lane) -> Lane {
        self.unsigned(index, Scalar::Int(index.bits().max(64)))
    }

    /// Combines all lanes from the first on. There must be one.
    pub fn reduce(&self, op: IntOp, vector: &[Lane]) -> Lane {
        vector[1..].iter().fold(vector[0], |so_far, &lane| self.int(op, so_far, lane))
    }
}

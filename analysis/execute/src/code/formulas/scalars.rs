//! Operations on a scalar of any type.

use crate::code::{Builder, Conversion, FlawKind, Lane, Op, Rounding, Scalar};

impl Builder<'_> {
    /// By its value: to the nearest float, or toward zero to an integer.
    pub fn convert(&self, a: Lane, to: Scalar, is_signed: bool) -> Lane {
        let rounding = if to.is_float() { Rounding::NearestEven } else { Rounding::TowardZero };
        self.convert_by(a, Conversion { from: a.scalar, to, is_signed, rounding, saturates: false })
    }

    pub fn convert_by(&self, a: Lane, conversion: Conversion) -> Lane {
        let result = self.fresh(conversion.to);
        self.emit(Op::Convert { conversion, to: result.register, from: a.register });
        result
    }

    /// The integer with the same bits.
    pub fn bits_of(&self, a: Lane) -> Lane {
        let integer = Scalar::Int(a.bits());
        if a.scalar.is_pointer() { self.convert(a, integer, false) } else { a.seen_as(integer) }
    }

    /// The opposite of [`Self::bits_of`].
    pub fn with_bits(&self, bits: Lane, scalar: Scalar) -> Lane {
        match scalar {
            _ if bits.scalar != Scalar::Int(scalar.bits()) => self.mistake(scalar),
            Scalar::Pointer(_) => self.convert(bits, scalar, false),
            _ => bits.seen_as(scalar),
        }
    }

    pub fn select(&self, condition: Lane, a: Lane, b: Lane) -> Lane {
        if a.scalar != b.scalar || condition.scalar != Scalar::BOOL {
            return self.mistake(a.scalar);
        }
        let result = self.fresh(a.scalar);
        for ((to, a), b) in result.registers().zip(a.registers()).zip(b.registers()) {
            self.emit(Op::Select { to, condition: condition.register, a, b });
        }
        result
    }

    /// `a`, with a flaw where the condition holds.
    pub fn flawed_if(&self, condition: Lane, kind: FlawKind, a: Lane) -> Lane {
        let result = self.fresh(a.scalar);
        for (to, from) in result.registers().zip(a.registers()) {
            self.emit(Op::Taint { kind, to, from, condition: condition.register });
        }
        result
    }

    pub fn freeze(&self, a: Lane) -> Lane {
        let result = self.fresh(a.scalar);
        for (word, to) in self.words_of(a).into_iter().zip(result.registers()) {
            self.emit(Op::Freeze { width: word.bits() as u8, to, from: word.register });
        }
        result
    }

    /// The lane itself, or the parts of an integer of over 64 bits, low ones first.
    pub(super) fn words_of(&self, a: Lane) -> Vec<Lane> {
        if a.bits() <= 64 {
            return vec![a];
        }
        let mut words = Vec::new();
        for (index, register) in (0..).zip(a.registers()) {
            words.push(Lane { register, scalar: Scalar::Int((a.bits() - 64 * index).min(64)) });
        }
        words
    }
}

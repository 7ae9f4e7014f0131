//! Operations on integers.

use crate::code::{Builder, IntOp, Lane, Op, Promises, Scalar};

impl Builder<'_> {
    pub fn int(&self, op: IntOp, a: Lane, b: Lane) -> Lane {
        self.int_promising(op, Promises::empty(), a, b)
    }

    pub fn int_promising(&self, op: IntOp, promises: Promises, a: Lane, b: Lane) -> Lane {
        let scalar = if op.is_comparison() { Scalar::BOOL } else { a.scalar };
        let (Scalar::Int(width), true) = (a.scalar, a.scalar == b.scalar) else {
            return self.mistake(scalar);
        };
        let result = self.fresh(scalar);
        let (to, a, b) = (result.register, a.register, b.register);
        self.emit(match width {
            ..=64 => Op::Int { op, width: width as u8, promises, to, a, b },
            _ => Op::Wide { op, width, promises, to, a, b },
        });
        result
    }

    /// With a constant as the second operand.
    pub fn int_with(&self, op: IntOp, a: Lane, b: i64) -> Lane {
        self.int(op, a, self.number(a.scalar, b))
    }

    /// One of the operations that have one operand.
    pub fn int_of(&self, op: IntOp, a: Lane) -> Lane {
        self.int(op, a, a)
    }

    /// An integer of any width, or the float with that value.
    pub fn number(&self, scalar: Scalar, value: i64) -> Lane {
        if scalar.is_float() {
            return self.real(scalar, value as f64);
        }
        let mut words = vec![(value >> 63).cast_unsigned(); scalar.registers() as usize];
        words[0] = value.cast_unsigned();
        self.wide_constant(scalar, &words)
    }

    pub fn not(&self, a: Lane) -> Lane {
        self.int_with(IntOp::Xor, a, -1)
    }

    pub fn is_negative(&self, a: Lane) -> Lane {
        self.int_with(IntOp::SLess, a, 0)
    }

    pub fn is_zero(&self, a: Lane) -> Lane {
        self.int_with(IntOp::Equal, a, 0)
    }

    pub fn is_nonzero(&self, a: Lane) -> Lane {
        self.int_with(IntOp::NotEqual, a, 0)
    }

    /// Truncates or extends an integer.
    pub fn resize(&self, a: Lane, scalar: Scalar, is_signed: bool) -> Lane {
        let (Scalar::Int(width), Scalar::Int(new_width)) = (a.scalar, scalar) else {
            return self.mistake(scalar);
        };
        if width == new_width {
            return a;
        }
        if width.max(new_width) > 64 {
            return self.convert(a, scalar, is_signed);
        }
        if new_width > width && !is_signed {
            return a.seen_as(scalar);
        }
        let result = self.fresh(scalar);
        let (width, new_width) = (width as u8, new_width as u8);
        self.emit(Op::Resize { width, new_width, to: result.register, from: a.register });
        result
    }

    pub fn unsigned(&self, a: Lane, scalar: Scalar) -> Lane {
        self.resize(a, scalar, false)
    }
}

//! Operations on floats.

use crate::arithmetic::float;
use crate::code::{Builder, Classes, FloatOp, Freedom, Lane, Math, Op, Relations, Scalar};

impl Builder<'_> {
    pub fn real(&self, scalar: Scalar, value: f64) -> Lane {
        let Scalar::Float(format) = scalar else { return self.mistake(scalar) };
        self.constant(scalar, float::from_f64(format, value))
    }

    pub fn float(&self, op: FloatOp, a: Lane, b: Lane) -> Lane {
        self.float3(op, [a, b, b])
    }

    pub fn float3(&self, op: FloatOp, operands: [Lane; 3]) -> Lane {
        let scalar = operands[0].scalar;
        let is_uniform = operands.iter().all(|operand| operand.scalar == scalar);
        let (Scalar::Float(format), true) = (scalar, is_uniform) else {
            return self.mistake(scalar);
        };
        let mut freedom = self.freedom.get();
        match op {
            FloatOp::MulAdd => self.tables().may_fuse = true,
            FloatOp::Fma => self.tables().fuses = true,
            // They pick an operand, and either of two zeros.
            FloatOp::MinNumber | FloatOp::MaxNumber => {
                freedom = (freedom - Freedom::INEXACT) | Freedom::ZERO_SIGN
            }
            FloatOp::Minimum | FloatOp::Maximum => freedom -= Freedom::INEXACT,
            _ => {}
        }
        let result = self.fresh(scalar);
        let operands = operands.map(|operand| operand.register);
        self.emit(Op::Float { op, format, freedom, to: result.register, operands });
        result
    }

    /// With a constant as the second operand.
    pub fn float_with(&self, op: FloatOp, a: Lane, b: f64) -> Lane {
        self.float(op, a, self.real(a.scalar, b))
    }

    /// A function that has one right result, such as `floor`.
    pub fn exact(&self, function: Math, a: Lane, b: Lane) -> Lane {
        self.math(function, self.freedom.get() - Freedom::INEXACT, a, b)
    }

    /// A function that an implementation may approximate, such as `sin`.
    pub fn inexact(&self, function: Math, a: Lane, b: Lane) -> Lane {
        self.math(function, self.freedom.get() | Freedom::INEXACT, a, b)
    }

    fn math(&self, function: Math, freedom: Freedom, a: Lane, b: Lane) -> Lane {
        let (Scalar::Float(format), true) = (a.scalar, a.scalar == b.scalar) else {
            return self.mistake(a.scalar);
        };
        let result = self.fresh(a.scalar);
        let operands = [a.register, b.register];
        self.emit(Op::Math { function, format, freedom, to: result.register, operands });
        result
    }

    /// Writes a formula that an implementation may compute in another way.
    pub fn loosely<T>(&self, formula: impl FnOnce() -> T) -> T {
        let before = self.freedom.get();
        self.freedom.set(before | Freedom::INEXACT | Freedom::ZERO_SIGN);
        let result = formula();
        self.freedom.set(before);
        result
    }

    pub fn compare(&self, relations: Relations, a: Lane, b: Lane) -> Lane {
        let (Scalar::Float(format), true) = (a.scalar, a.scalar == b.scalar) else {
            return self.mistake(Scalar::BOOL);
        };
        let result = self.fresh(Scalar::BOOL);
        let (freedom, operands) = (self.freedom.get(), [a.register, b.register]);
        self.emit(Op::FloatCompare { relations, format, freedom, to: result.register, operands });
        result
    }

    pub fn compare_with(&self, relations: Relations, a: Lane, b: f64) -> Lane {
        self.compare(relations, a, self.real(a.scalar, b))
    }

    pub fn is_in(&self, classes: Classes, a: Lane) -> Lane {
        let Scalar::Float(format) = a.scalar else { return self.mistake(Scalar::BOOL) };
        let result = self.fresh(Scalar::BOOL);
        self.emit(Op::FloatClass { classes, format, to: result.register, from: a.register });
        result
    }
}

//! Functions of integers that are made of several operations.

use crate::code::IntOp::*;
use crate::code::{Builder, FlawKind, IntOp, Lane, Scalar};

impl Builder<'_> {
    pub fn int_abs(&self, x: Lane) -> Lane {
        self.select(self.is_negative(x), self.negated(x), x)
    }

    pub fn negated(&self, x: Lane) -> Lane {
        self.int(Sub, self.number(x.scalar, 0), x)
    }

    pub fn least(&self, is_signed: bool, x: Lane, y: Lane) -> Lane {
        self.int(if is_signed { SMin } else { UMin }, x, y)
    }

    pub fn greatest(&self, is_signed: bool, x: Lane, y: Lane) -> Lane {
        self.int(if is_signed { SMax } else { UMax }, x, y)
    }

    pub fn less(&self, is_signed: bool, x: Lane, y: Lane) -> Lane {
        self.int(if is_signed { SLess } else { ULess }, x, y)
    }

    /// It is undefined if the bounds are the wrong way round.
    pub fn int_clamp(&self, is_signed: bool, [x, low, high]: [Lane; 3]) -> Lane {
        let clamped = self.least(is_signed, self.greatest(is_signed, x, low), high);
        self.flawed_if(self.less(is_signed, high, low), FlawKind::OutsideDomain, clamped)
    }

    /// -1, 0 or 1.
    pub fn order(&self, is_signed: bool, x: Lane, y: Lane, scalar: Scalar) -> Lane {
        let is = |a: Lane, b: Lane| self.unsigned(self.less(is_signed, a, b), scalar);
        self.int(Sub, is(y, x), is(x, y))
    }

    /// The result of an addition, a subtraction or a multiplication, as a signed number of a type
    /// in which it cannot wrap.
    pub fn unbounded(&self, op: IntOp, is_signed: bool, x: Lane, y: Lane) -> Lane {
        let width = if op == Mul { x.bits().saturating_mul(2) } else { x.bits() };
        let wide = Scalar::Int(width.saturating_add(2));
        self.int(op, self.resize(x, wide, is_signed), self.resize(y, wide, is_signed))
    }

    /// The result, and whether it has wrapped.
    pub fn with_overflow(&self, op: IntOp, is_signed: bool, x: Lane, y: Lane) -> (Lane, Lane) {
        let exact = self.unbounded(op, is_signed, x, y);
        let result = self.unsigned(exact, x.scalar);
        (result, self.int(NotEqual, exact, self.resize(result, exact.scalar, is_signed)))
    }

    pub fn saturating(&self, op: IntOp, is_signed: bool, x: Lane, y: Lane) -> Lane {
        self.saturated(self.unbounded(op, is_signed, x, y), true, x.scalar, is_signed)
    }

    /// The number of the type `to` that is nearest to `x`.
    pub fn saturated(&self, x: Lane, is_signed: bool, to: Scalar, to_signed: bool) -> Lane {
        let wide = Scalar::Int(x.bits().max(to.bits()).saturating_add(1));
        let ones = self.unsigned(self.number(Scalar::Int(to.bits()), -1), wide);
        let greatest = if to_signed { self.int_with(LShr, ones, 1) } else { ones };
        let least = if to_signed { self.not(greatest) } else { self.number(wide, 0) };
        self.unsigned(self.int_clamp(true, [self.resize(x, wide, is_signed), least, greatest]), to)
    }

    /// The upper half of the product.
    pub fn high_product(&self, is_signed: bool, x: Lane, y: Lane) -> Lane {
        let product = self.unbounded(Mul, is_signed, x, y);
        self.unsigned(self.int_with(AShr, product, x.bits().into()), x.scalar)
    }

    /// `high` and `low` side by side, as one integer.
    pub fn joined(&self, high: Lane, low: Lane) -> Lane {
        let wide = Scalar::Int(high.bits().saturating_add(low.bits()));
        self.int(
            Or,
            self.int_with(Shl, self.unsigned(high, wide), low.bits().into()),
            self.unsigned(low, wide),
        )
    }

    /// Shifts the two as one, by the amount modulo their width, and keeps the half that it shifts to.
    pub fn funnel_shift(&self, goes_left: bool, [high, low, amount]: [Lane; 3]) -> Lane {
        let both = self.joined(high, low);
        let width = self.number(both.scalar, high.bits().into());
        let amount = self.int(URem, self.unsigned(amount, both.scalar), width);
        let right = if goes_left { self.int(Sub, width, amount) } else { amount };
        self.unsigned(self.int(LShr, both, right), high.scalar)
    }

    /// The index of the lowest bit that is set, or -1.
    pub fn lowest_bit(&self, x: Lane, scalar: Scalar) -> Lane {
        self.select(
            self.is_zero(x),
            self.number(scalar, -1),
            self.unsigned(self.int_of(TrailingZeros, x), scalar),
        )
    }

    /// The index of the highest bit that is set, or that differs from the sign. -1 if there is none.
    pub fn highest_bit(&self, is_signed: bool, x: Lane, scalar: Scalar) -> Lane {
        let x = if is_signed { self.select(self.is_negative(x), self.not(x), x) } else { x };
        let zeros = self.unsigned(self.int_of(LeadingZeros, x), scalar);
        self.int(Sub, self.number(scalar, i64::from(x.bits()) - 1), zeros)
    }

    /// A shift whose amount may have another width.
    pub fn shift(&self, op: IntOp, x: Lane, amount: Lane) -> Lane {
        let amount = if amount.bits() > x.bits() {
            self.saturated(amount, false, x.scalar, false)
        } else {
            amount
        };
        self.int(op, x, self.unsigned(amount, x.scalar))
    }

    /// The low `count` bits, which may be all.
    pub fn low_bits(&self, count: Lane, scalar: Scalar) -> Lane {
        let is_part = self.int_with(ULess, self.unsigned(count, Scalar::I64), scalar.bits().into());
        let ones = self.number(scalar, -1);
        self.select(is_part, self.not(self.shift(Shl, ones, count)), ones)
    }

    pub fn bit_field(&self, is_signed: bool, [base, offset, count]: [Lane; 3]) -> Lane {
        let mask = self.low_bits(count, base.scalar);
        let mut field = self.int(And, self.shift(LShr, base, offset), mask);
        if is_signed {
            let sign = self.int(Xor, mask, self.int_with(LShr, mask, 1));
            field = self.int(Sub, self.int(Xor, field, sign), sign);
        }
        let field = self.select(self.is_zero(count), self.number(base.scalar, 0), field);
        self.within_width(field, offset, count)
    }

    pub fn with_bit_field(&self, [base, insert, offset, count]: [Lane; 4]) -> Lane {
        let mask = self.shift(Shl, self.low_bits(count, base.scalar), offset);
        let merged = self.bit_select(base, self.shift(Shl, insert, offset), mask);
        self.within_width(self.select(self.is_zero(count), base, merged), offset, count)
    }

    fn within_width(&self, result: Lane, offset: Lane, count: Lane) -> Lane {
        let end = self.unbounded(
            Add,
            false,
            self.unsigned(offset, Scalar::I64),
            self.unsigned(count, Scalar::I64),
        );
        let is_outside = self.int(SLess, self.number(end.scalar, result.bits().into()), end);
        self.flawed_if(is_outside, FlawKind::ShiftTooFar, result)
    }

    /// The bits of `y` where the mask is set, and else those of `x`.
    pub fn bit_select(&self, x: Lane, y: Lane, mask: Lane) -> Lane {
        self.int(Or, self.int(And, x, self.not(mask)), self.int(And, y, mask))
    }

    /// The sum of the products, of operands that are first extended to the result's type.
    pub fn int_dot(&self, x: &[Lane], y: &[Lane], signs: [bool; 2], scalar: Scalar) -> Lane {
        let mut sum = self.number(scalar, 0);
        for (&x, &y) in x.iter().zip(y) {
            let product =
                self.int(Mul, self.resize(x, scalar, signs[0]), self.resize(y, scalar, signs[1]));
            sum = self.int(Add, sum, product);
        }
        sum
    }
}

//! Integers of over 64 bits, as words with the low one first.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::code::{FlawKind, IntOp, Promises};

pub(crate) fn from_words(words: &[u64], width: u16, is_signed: bool) -> BigInt {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let unsigned = BigInt::from_bytes_le(num_bigint::Sign::Plus, &bytes);
    wrap(&unsigned, width, is_signed)
}

pub(crate) fn to_words(value: &BigInt, width: u16) -> Vec<u64> {
    let (_, mut words) = wrap(value, width, false).to_u64_digits();
    words.resize(usize::from(width).div_ceil(64), 0);
    words
}

/// The number of that width which has the same low bits.
pub(crate) fn wrap(value: &BigInt, width: u16, is_signed: bool) -> BigInt {
    let modulus = BigInt::one() << width;
    let unsigned: BigInt = value & (&modulus - 1);
    if is_signed && unsigned.bit(u64::from(width) - 1) { unsigned - modulus } else { unsigned }
}

/// The result, and its flaw if it has one.
pub(crate) fn evaluate(
    op: IntOp,
    width: u16,
    promises: Promises,
    a: &[u64],
    b: &[u64],
) -> (BigInt, Option<FlawKind>) {
    use IntOp::*;
    let is_signed = matches!(op, SDiv | SRem | AShr | SMin | SMax | SLess | SLessOrEqual);
    let is_shift = matches!(op, Shl | LShr | AShr);
    let operands = |is_signed: bool| {
        (from_words(a, width, is_signed), from_words(b, width, is_signed && !is_shift))
    };
    let (x, y) = operands(is_signed);
    if is_shift && y >= width.into() {
        return (BigInt::zero(), Some(FlawKind::ShiftTooFar));
    }
    if matches!(op, UDiv | SDiv | URem | SRem) {
        let overflows = || wrap(&(&x / &y), width, is_signed) != &x / &y;
        if y.is_zero() || overflows() {
            return (BigInt::zero(), Some(FlawKind::Division));
        }
    }

    let wraps = |is_signed: bool| {
        let (x, y) = operands(is_signed);
        let exact = unbounded(op, width, &x, &y);
        wrap(&exact, width, is_signed) != exact
    };
    let result = unbounded(op, width, &x, &y);
    let is_broken = |promise: Promises| match promise {
        Promises::NO_UNSIGNED_WRAP => wraps(false),
        Promises::NO_SIGNED_WRAP => wraps(true),
        Promises::EXACT => unbounded(if is_shift { Shl } else { Mul }, width, &result, &y) != x,
        Promises::DISJOINT => !(&x & &y).is_zero(),
        _ => {
            let (x, y) = operands(true);
            x.is_negative() != y.is_negative()
        }
    };
    let flaw = promises.iter().any(is_broken).then_some(FlawKind::BrokenPromise);
    (result, flaw)
}

/// The result in mathematics, where nothing wraps.
fn unbounded(op: IntOp, width: u16, x: &BigInt, y: &BigInt) -> BigInt {
    let amount = || y.to_u16().unwrap_or(0);
    let truth = |is: bool| BigInt::from(u8::from(is));
    let width = u64::from(width);
    match op {
        IntOp::Add => x + y,
        IntOp::Sub => x - y,
        IntOp::Mul => x * y,
        IntOp::UDiv | IntOp::SDiv => x / y,
        IntOp::URem | IntOp::SRem => x % y,
        IntOp::Shl => x << amount(),
        IntOp::LShr | IntOp::AShr => x >> amount(),
        IntOp::And => x & y,
        IntOp::Or => x | y,
        IntOp::Xor => x ^ y,
        IntOp::UMin | IntOp::SMin => x.min(y).clone(),
        IntOp::UMax | IntOp::SMax => x.max(y).clone(),
        IntOp::Equal => truth(x == y),
        IntOp::NotEqual => truth(x != y),
        IntOp::ULess | IntOp::SLess => truth(x < y),
        IntOp::ULessOrEqual | IntOp::SLessOrEqual => truth(x <= y),
        IntOp::CountOnes => x.magnitude().count_ones().into(),
        IntOp::LeadingZeros => (width - x.bits()).into(),
        IntOp::TrailingZeros => x.trailing_zeros().unwrap_or(width).into(),
        IntOp::Reverse => {
            let mut reversed = BigInt::zero();
            for bit in 0..width {
                reversed.set_bit(width - 1 - bit, x.bit(bit));
            }
            reversed
        }
    }
}

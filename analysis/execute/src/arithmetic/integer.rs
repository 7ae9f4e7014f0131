//! Integers of up to 64 bits.

use super::{mask, sign_extend};
use crate::code::{FlawKind, IntOp, Promises};

/// The result, and its flaw if it has one.
#[inline(always)]
pub(crate) fn evaluate_promising(
    op: IntOp,
    width: u8,
    promises: Promises,
    a: u64,
    b: u64,
) -> (u64, Option<FlawKind>) {
    let (bits, flaw) = evaluate(op, width, a, b);
    if flaw.is_none() && !promises.is_empty() && !keeps(promises, op, width, [a, b, bits]) {
        return (bits, Some(FlawKind::BrokenPromise));
    }
    (bits, flaw)
}

/// The same for an operation that promises nothing.
#[inline(always)]
pub(crate) fn evaluate(op: IntOp, width: u8, a: u64, b: u64) -> (u64, Option<FlawKind>) {
    let signed = |bits: u64| sign_extend(bits, width);
    let overflows = || signed(b) == -1 && a == 1 << (width - 1);
    let bits = match op {
        IntOp::Add => a.wrapping_add(b),
        IntOp::Sub => a.wrapping_sub(b),
        IntOp::Mul => a.wrapping_mul(b),
        IntOp::UDiv | IntOp::URem | IntOp::SDiv | IntOp::SRem if b == 0 => {
            return (0, Some(FlawKind::Division));
        }
        IntOp::SDiv | IntOp::SRem if overflows() => return (0, Some(FlawKind::Division)),
        IntOp::UDiv => a / b,
        IntOp::URem => a % b,
        IntOp::SDiv => (signed(a) / signed(b)).cast_unsigned(),
        IntOp::SRem => (signed(a) % signed(b)).cast_unsigned(),
        IntOp::Shl | IntOp::LShr | IntOp::AShr if b >= width.into() => {
            return (shifted_modulo(op, width, a, b), Some(FlawKind::ShiftTooFar));
        }
        IntOp::Shl => a << b,
        IntOp::LShr => a >> b,
        IntOp::AShr => (signed(a) >> b).cast_unsigned(),
        IntOp::And => a & b,
        IntOp::Or => a | b,
        IntOp::Xor => a ^ b,
        IntOp::UMin => a.min(b),
        IntOp::UMax => a.max(b),
        IntOp::SMin => signed(a).min(signed(b)).cast_unsigned(),
        IntOp::SMax => signed(a).max(signed(b)).cast_unsigned(),
        IntOp::Equal => (a == b).into(),
        IntOp::NotEqual => (a != b).into(),
        IntOp::ULess => (a < b).into(),
        IntOp::ULessOrEqual => (a <= b).into(),
        IntOp::SLess => (signed(a) < signed(b)).into(),
        IntOp::SLessOrEqual => (signed(a) <= signed(b)).into(),
        IntOp::CountOnes => a.count_ones().into(),
        IntOp::LeadingZeros => (a.leading_zeros() - (64 - u32::from(width))).into(),
        IntOp::TrailingZeros => a.trailing_zeros().min(width.into()).into(),
        IntOp::Reverse => a.reverse_bits() >> (64 - width),
    };
    (bits & mask(width), None)
}

/// Takes the low `width` bits, extends their sign, and keeps `new_width` bits.
#[inline(always)]
pub(crate) fn resize(bits: u64, width: u8, new_width: u8) -> u64 {
    sign_extend(bits, width).cast_unsigned() & mask(new_width)
}

/// What most devices make of a shift that goes too far.
#[cold]
fn shifted_modulo(op: IntOp, width: u8, a: u64, b: u64) -> u64 {
    let (bits, _) = evaluate(op, width, a, b % u64::from(width));
    bits
}

/// Whether an operation that has given `result` without a flaw has kept its promises.
#[inline(always)]
fn keeps(promises: Promises, op: IntOp, width: u8, [a, b, result]: [u64; 3]) -> bool {
    let signed = |bits: u64| i128::from(sign_extend(bits, width));
    let (is_same_unsigned, is_same_signed) = match op {
        IntOp::Add => (result >= a, signed(a) + signed(b) == signed(result)),
        IntOp::Sub => (a >= b, signed(a) - signed(b) == signed(result)),
        IntOp::Mul => (
            u128::from(a) * u128::from(b) == result.into(),
            signed(a) * signed(b) == signed(result),
        ),
        IntOp::Shl => (result >> b == a, signed(result) >> b == signed(a)),
        IntOp::LShr | IntOp::AShr => return (result << b) & mask(width) == a,
        IntOp::UDiv | IntOp::SDiv => return result.wrapping_mul(b) & mask(width) == a,
        IntOp::Or => return a & b == 0,
        _ if op.is_comparison() => return (signed(a) < 0) == (signed(b) < 0),
        _ => return true,
    };
    (is_same_unsigned || !promises.contains(Promises::NO_UNSIGNED_WRAP))
        && (is_same_signed || !promises.contains(Promises::NO_SIGNED_WRAP))
}

//! Floats of all formats, as their bits.
//!
//! They are computed as doubles. For the four basic operations and the square root, rounding that
//! again gives the correctly rounded result, since a double has over twice the digits of the others.

use half::{bf16, f16};

use crate::code::{Classes, FloatOp, Format, Relations};

#[inline(always)]
pub(crate) fn to_f64(format: Format, bits: u64) -> f64 {
    match format {
        Format::Half => f16::from_bits(bits as u16).to_f64_const(),
        Format::BFloat => bf16::from_bits(bits as u16).to_f64_const(),
        Format::Single => f32::from_bits(bits as u32).into(),
        Format::Double => f64::from_bits(bits),
    }
}

/// Rounds to the nearest. Each NaN becomes the same one, since processors differ in theirs.
#[inline(always)]
pub(crate) fn from_f64(format: Format, value: f64) -> u64 {
    match format {
        _ if value.is_nan() => quiet_nan(format),
        Format::Single => (value as f32).to_bits().into(),
        Format::Double => value.to_bits(),
        Format::Half => f16::from_f32_const(rounded_to_odd(value)).to_bits().into(),
        Format::BFloat => bf16::from_f32_const(rounded_to_odd(value)).to_bits().into(),
    }
}

/// Of the two floats around an inexact value, the one whose last bit is set. That bit stands for
/// what was lost, so rounding again to a much narrower format gives the right result.
fn rounded_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value || nearest.to_bits() % 2 == 1 {
        return nearest;
    }
    if f64::from(nearest) < value { nearest.next_up() } else { nearest.next_down() }
}

#[inline(always)]
pub(crate) fn is_finite(format: Format, bits: u64) -> bool {
    bits & infinity(format) != infinity(format)
}

fn quiet_nan(format: Format) -> u64 {
    infinity(format) | 1 << (format.fraction_bits() - 1)
}

#[inline(always)]
pub(crate) fn infinity(format: Format) -> u64 {
    match format {
        Format::Half => f16::INFINITY.to_bits().into(),
        Format::BFloat => bf16::INFINITY.to_bits().into(),
        Format::Single => f32::INFINITY.to_bits().into(),
        Format::Double => f64::INFINITY.to_bits(),
    }
}

#[inline(always)]
pub(crate) fn evaluate(op: FloatOp, format: Format, fuses: bool, [a, b, c]: [f64; 3]) -> f64 {
    match op {
        FloatOp::Add => a + b,
        FloatOp::Sub => a - b,
        FloatOp::Mul => a * b,
        FloatOp::Div => a / b,
        FloatOp::MulAdd if !fuses => to_f64(format, from_f64(format, a * b)) + c,
        FloatOp::Fma | FloatOp::MulAdd if format == Format::Single => {
            libm::fmaf(a as f32, b as f32, c as f32).into()
        }
        FloatOp::Fma | FloatOp::MulAdd => libm::fma(a, b, c),
        FloatOp::MinNumber | FloatOp::MaxNumber if a.is_nan() => b,
        FloatOp::MinNumber | FloatOp::MaxNumber if b.is_nan() => a,
        FloatOp::Minimum | FloatOp::Maximum if a.is_nan() || b.is_nan() => f64::NAN,
        FloatOp::MinNumber | FloatOp::Minimum => std::cmp::min_by(a, b, f64::total_cmp),
        FloatOp::MaxNumber | FloatOp::Maximum => std::cmp::max_by(a, b, f64::total_cmp),
        FloatOp::Same => a,
    }
}

#[inline]
pub(crate) fn relation(a: f64, b: f64) -> Relations {
    match a.partial_cmp(&b) {
        Some(std::cmp::Ordering::Less) => Relations::LESS,
        Some(std::cmp::Ordering::Equal) => Relations::EQUAL,
        Some(std::cmp::Ordering::Greater) => Relations::GREATER,
        None => Relations::UNORDERED,
    }
}

pub(crate) fn class(format: Format, bits: u64) -> Classes {
    let magnitude = bits & !format.sign_bit();
    let (negative, positive) = match magnitude {
        0 => (Classes::NEGATIVE_ZERO, Classes::POSITIVE_ZERO),
        _ if magnitude < 1 << format.fraction_bits() => {
            (Classes::NEGATIVE_SUBNORMAL, Classes::POSITIVE_SUBNORMAL)
        }
        _ if magnitude < infinity(format) => (Classes::NEGATIVE_NORMAL, Classes::POSITIVE_NORMAL),
        _ if magnitude == infinity(format) => {
            (Classes::NEGATIVE_INFINITY, Classes::POSITIVE_INFINITY)
        }
        _ if magnitude < quiet_nan(format) => return Classes::SIGNALLING_NAN,
        _ => return Classes::QUIET_NAN,
    };
    if magnitude == bits { positive } else { negative }
}

//! Conversions between integers and floats, with each mode of rounding.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::{float, mask, sign_extend, wide};
use crate::code::{Conversion, FlawKind, Format, Rounding, Scalar};

/// The cases that need no large numbers, which are nearly all.
#[inline]
pub(crate) fn quickly(conversion: Conversion, bits: u64) -> Option<u64> {
    let Conversion { from, to, is_signed, rounding, .. } = conversion;
    match (from, to, rounding) {
        (Scalar::Float(from), Scalar::Float(to), Rounding::NearestEven) => {
            Some(float::from_f64(to, float::to_f64(from, bits)))
        }
        (Scalar::Int(width @ ..=64), Scalar::Float(to), Rounding::NearestEven) => {
            let value = if is_signed { sign_extend(bits, width as u8) as f64 } else { bits as f64 };
            // A double has lost bits of a larger integer, and rounding twice can be wrong.
            let is_exact = value.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64;
            if is_exact || to == Format::Double { Some(float::from_f64(to, value)) } else { None }
        }
        (Scalar::Float(from), Scalar::Int(width @ ..=64), Rounding::TowardZero) => {
            let value = float::to_f64(from, bits);
            let limit = (1_u64 << (width - 1)) as f64;
            let fits = value < limit && if is_signed { value >= -limit } else { value > -1.0 };
            if fits { Some((value as i64).cast_unsigned() & mask(width as u8)) } else { None }
        }
        (Scalar::Pointer(64), Scalar::Int(width @ ..=64), _) => Some(bits & mask(width as u8)),
        (Scalar::Int(..=64), Scalar::Pointer(64), _) => Some(bits),
        _ => None,
    }
}

/// The words of the result, and its flaw if it has one. A pointer counts as an integer.
pub(crate) fn convert(conversion: Conversion, words: &[u64]) -> (Vec<u64>, Option<FlawKind>) {
    let Conversion { from, to, is_signed, rounding, .. } = conversion;
    let integer = || wide::from_words(words, from.bits(), is_signed);
    match (from, to) {
        (Scalar::Float(from), Scalar::Float(to)) => {
            (vec![round_float(float::to_f64(from, words[0]), to, rounding)], None)
        }
        (Scalar::Float(from), _) => to_integer(float::to_f64(from, words[0]), conversion),
        (_, Scalar::Float(to)) => (vec![to_float(&integer(), to, rounding)], None),
        _ => (wide::to_words(&integer(), to.bits()), None),
    }
}

fn to_integer(value: f64, conversion: Conversion) -> (Vec<u64>, Option<FlawKind>) {
    let width = conversion.to.bits();
    let rounded = match conversion.rounding {
        Rounding::NearestEven => value.round_ties_even(),
        Rounding::TowardZero => value.trunc(),
        Rounding::Up => value.ceil(),
        Rounding::Down => value.floor(),
    };
    let (least, greatest): (BigInt, BigInt) = if conversion.is_signed {
        (-(BigInt::one() << (width - 1)), (BigInt::one() << (width - 1)) - 1)
    } else {
        (BigInt::zero(), (BigInt::one() << width) - 1)
    };
    let exact = BigInt::from_f64(rounded);
    let nearest = match &exact {
        Some(exact) => exact.clone().clamp(least, greatest),
        None if value.is_nan() => BigInt::zero(),
        None if value < 0.0 => least,
        None => greatest,
    };
    let is_defined = conversion.saturates || exact.as_ref() == Some(&nearest);
    let flaw = if is_defined { None } else { Some(FlawKind::ConversionOutOfRange) };
    (wide::to_words(&nearest, width), flaw)
}

fn to_float(value: &BigInt, format: Format, rounding: Rounding) -> u64 {
    // The top 100 bits fit a quad. One more bit tells whether any of the rest is set.
    let dropped = value.bits().saturating_sub(100);
    let is_cut = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let top = (value.magnitude() >> dropped).to_u128().unwrap_or(0) | u128::from(is_cut);
    // No format reaches 2 to the power of 2,000.
    let magnitude = Quad::from_u128(top).value.scalbn(dropped.min(2000) as i32);
    narrow(if value.is_negative() { -magnitude } else { magnitude }, format, rounding)
}

fn round_float(value: f64, format: Format, rounding: Rounding) -> u64 {
    if value.is_nan() {
        return float::from_f64(format, value);
    }
    let exact: Quad = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
    narrow(exact, format, rounding)
}

fn narrow(value: Quad, format: Format, rounding: Rounding) -> u64 {
    fn bits<F: Float>(value: impl FloatConvert<F>, round: Round) -> u64 {
        value.convert_r(round, &mut false).value.to_bits() as u64
    }
    let round = match rounding {
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
    };
    match format {
        Format::Half => bits::<Half>(value, round),
        Format::BFloat => bits::<BFloat>(value, round),
        Format::Single => bits::<Single>(value, round),
        Format::Double => bits::<Double>(value, round),
    }
}

//! Floating-point constants, in each spelling of LLVM 20 to 23.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float as Format, FloatConvert};

use crate::FloatKind;

/// A floating-point constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub kind: FloatKind,
    /// What a `bitcast` to an integer of the same width gives.
    pub bits: u128,
}

impl Float {
    /// `None` for a spelling that is not for this type, as in `float 0xH3C00`.
    pub(super) fn parse(text: &str, kind: FloatKind) -> Option<Self> {
        let bits = if let Some(digits) = text.strip_prefix("f0x") {
            hexadecimal(digits)?
        } else if let Some(rest) = text.strip_prefix("0x")
            && !rest.contains('.')
        {
            bit_pattern(rest, kind)?
        } else {
            match kind {
                FloatKind::Half => number::<Half>(text)?,
                FloatKind::BFloat => number::<BFloat>(text)?,
                FloatKind::Float => number::<Single>(text)?,
                FloatKind::Double => number::<Double>(text)?,
                FloatKind::X86Fp80 => number::<X87DoubleExtended>(text)?,
                FloatKind::Fp128 => number::<Quad>(text)?,
                FloatKind::PpcFp128 => number::<DoubleDouble>(text)?,
            }
        };
        let fits = bits.unbounded_shr(kind.bits()) == 0;
        fits.then_some(Self { kind, bits })
    }
}

/// Reads `1.5e3`, `0x1.8p3`, `-inf`, `+qnan`, `+nan(0x1)` or `+snan(0x1)`. A number is rounded to
/// the nearest that the format has.
fn number<F: Format>(text: &str) -> Option<u128> {
    let unsigned = text.trim_start_matches(['+', '-']);
    let magnitude = match unsigned.split_once("(0x") {
        Some(("nan", payload)) => F::qnan(Some(hexadecimal(payload.strip_suffix(')')?)?)),
        Some((_, payload)) => F::snan(Some(hexadecimal(payload.strip_suffix(')')?)?)),
        None if unsigned == "qnan" => F::qnan(None),
        None if unsigned == "inf" => F::INFINITY,
        None => return text.parse().ok().map(F::to_bits),
    };
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    Some(value.to_bits())
}

/// Reads what follows `0x`: a letter that names the type and then its bits, or the bits of a
/// `double`.
fn bit_pattern(text: &str, kind: FloatKind) -> Option<u128> {
    match (kind, text.split_at_checked(1)?) {
        (FloatKind::Half, ("H", digits)) | (FloatKind::BFloat, ("R", digits)) => {
            hexadecimal(digits)
        }
        (FloatKind::X86Fp80, ("K", digits)) => {
            let (sign_and_exponent, significand) = digits.split_at(digits.len().min(4));
            join_words(sign_and_exponent, significand)
        }
        (FloatKind::Fp128, ("L", digits)) | (FloatKind::PpcFp128, ("M", digits)) => {
            // The low word is written first.
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            join_words(high, low)
        }
        (FloatKind::Half, _) => narrowed::<Half>(text),
        (FloatKind::BFloat, _) => narrowed::<BFloat>(text),
        (FloatKind::Float, _) => narrowed::<Single>(text),
        (FloatKind::Double, _) => hexadecimal(text),
        _ => None,
    }
}

/// The bits in the format `F` of the `double` whose bits are `digits`.
fn narrowed<F: Format>(digits: &str) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let bits = u128::from(u64::from_str_radix(digits, 16).ok()?);
    let double = Double::from_bits(bits);
    if double.is_signaling() {
        // A conversion would make it a quiet NaN. LLVM keeps it signalling.
        let magnitude = F::snan(Some(bits >> (Double::PRECISION - F::PRECISION)));
        let value = if double.is_negative() { -magnitude } else { magnitude };
        return Some(value.to_bits());
    }
    let mut loses_info = false;
    Some(double.convert(&mut loses_info).value.to_bits())
}

/// The number whose two 64-bit words have these digits. A word with no digits is zero.
fn join_words(high: &str, low: &str) -> Option<u128> {
    let word = |digits: &str| match digits {
        "" => Some(0),
        _ => u64::from_str_radix(digits, 16).ok().map(u128::from),
    };
    Some(word(high)? << u64::BITS | word(low)?)
}

fn hexadecimal(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok()
}

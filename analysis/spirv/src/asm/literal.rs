//! Literals as spirv-as reads them. Numbers are as in C, with hexadecimal and octal forms.

use std::borrow::Cow;

use super::instruction::Inst;
use crate::grammar::Op;
use crate::number::{FloatFormat, Number, NumberType};

/// The value of an integer literal, such as `-12`, `0x1F` or `017`.
pub fn integer(word: &str) -> Option<i128> {
    let unsigned = without_sign(word);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', _, ..] => (&unsigned[1..], 8),
        _ => (unsigned, 10),
    };
    // Rust would read a second sign.
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if word.starts_with('-') { -magnitude } else { magnitude })
}

/// Whether the word starts as a number does.
pub(super) fn is_number(word: &str) -> bool {
    matches!(without_sign(word).as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn without_sign(word: &str) -> &str {
    word.strip_prefix(['-', '+']).unwrap_or(word)
}

fn hexadecimal_digits(word: &str) -> Option<&str> {
    word.strip_prefix("0x").or(word.strip_prefix("0X"))
}

/// Why `word` is no literal of the type `ty`.
pub fn misfit(word: &str, ty: Inst) -> Option<String> {
    let width = ty.integer(0)?;
    match ty.op()? {
        Op::TypeFloat => float_misfit(word, ty, width),
        Op::TypeInt if (1..=64).contains(&width) => integer_misfit(word, ty, width),
        _ => None,
    }
}

fn float_misfit(word: &str, ty: Inst, width: u64) -> Option<String> {
    let Ok(value) = word.parse::<f64>() else {
        // A hexadecimal float is never too large: that is how infinity is written.
        let is_hexadecimal = word.to_lowercase().contains("0x");
        return if is_hexadecimal { None } else { Some("is not a number".to_owned()) };
    };
    let has_encoding = ty.operands().len() > 1;
    let first_too_large = match width {
        16 if !has_encoding => 65536.0,
        32 => f64::from(f32::MAX) * (1.0 + f64::from(f32::EPSILON) / 2.0),
        _ => f64::INFINITY,
    };
    if value.abs() >= first_too_large {
        return Some(format!("is too large for a float of {width} bits"));
    }
    None
}

fn integer_misfit(word: &str, ty: Inst, width: u64) -> Option<String> {
    let Some(value) = integer(word) else { return Some("is not an integer".to_owned()) };
    let is_signed = ty.integer(1) == Some(1);
    let count = 1i128 << width;
    // A hexadecimal literal gives the bits, so it may fill the sign bit.
    let has_sign_bit = is_signed && hexadecimal_digits(word).is_none();
    let range = if has_sign_bit { -count / 2..count / 2 } else { 0..count };
    if range.contains(&value) {
        return None;
    }
    let kind = if is_signed { "a signed" } else { "an unsigned" };
    Some(format!("does not fit {kind} integer of {width} bits"))
}

/// The value of `word` as a literal of the type `ty`.
pub(super) fn number(word: &str, ty: NumberType) -> Option<Number> {
    let Some(format) = ty.float_format() else {
        return Some(ty.number(integer(word)? as u64));
    };
    let unsigned = without_sign(word);
    let magnitude = match (hexadecimal_digits(unsigned), ty) {
        (Some(digits), _) => Scaled::from_hexadecimal(digits)?.truncated_to(format),
        (None, NumberType::Double) => unsigned.parse::<f64>().ok()?.to_bits(),
        (None, NumberType::Float) => unsigned.parse::<f32>().ok()?.to_bits().into(),
        // spirv-as reads a narrower float as one of 32 bits, and rounds that toward zero.
        (None, _) => Scaled::from_float(unsigned.parse().ok()?).truncated_to(format),
    };
    let sign = if word.starts_with('-') { format.sign_mask() } else { 0 };
    Some(ty.number(sign | magnitude))
}

/// The number `mantissa × 2^exponent`.
struct Scaled {
    mantissa: u128,
    exponent: i64,
}

impl Scaled {
    /// Reads what follows the `0x` of `0x1.8p+3`.
    fn from_hexadecimal(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        Some(Self { mantissa, exponent })
    }

    fn from_float(value: f32) -> Self {
        // As a double, each float but zero is normal, and so has the implicit leading bit.
        if value == 0.0 {
            return Self { mantissa: 0, exponent: 0 };
        }
        let double = FloatFormat::DOUBLE;
        let bits = f64::from(value).to_bits();
        let mantissa = bits & double.fraction_mask() | 1 << double.fraction_bits;
        let exponent = (bits >> double.fraction_bits).cast_signed() - double.largest_exponent();
        Self { mantissa: mantissa.into(), exponent: exponent - i64::from(double.fraction_bits) }
    }

    /// The bits of the float, rounded toward zero. An exponent of one past the largest gives
    /// infinity or a NaN, and any higher one gives infinity.
    fn truncated_to(self, format: FloatFormat) -> u64 {
        let Some(highest_bit) = self.mantissa.checked_ilog2() else { return 0 };
        let exponent = self.exponent + i64::from(highest_bit);
        if exponent > format.largest_exponent() + 1 {
            return format.exponent_mask();
        }
        // A subnormal number has the smallest exponent, and leading zeros in its fraction.
        let smallest = 1 - format.largest_exponent();
        let lowest_bit = exponent.max(smallest) - i64::from(format.fraction_bits);
        let shift = u32::try_from(lowest_bit.abs_diff(self.exponent)).unwrap_or(u32::MAX);
        let significand = if lowest_bit > self.exponent {
            self.mantissa.unbounded_shr(shift)
        } else {
            self.mantissa << shift
        };
        let biased = (exponent + format.largest_exponent()).max(0).cast_unsigned();
        biased << format.fraction_bits | significand as u64 & format.fraction_mask()
    }
}

/// The value of the text between a string's quotes. A backslash stands for the character after it.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut value = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => value.extend(characters.next()),
            other => value.push(other),
        }
    }
    value.into()
}

//! Numbers as spirv-as reads them: as C does, with hexadecimal and octal forms.

use super::Inst;
use crate::Op;

pub fn integer(word: &str) -> Option<i128> {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', _, ..] => (&unsigned[1..], 8),
        _ => (unsigned, 10),
    };
    let magnitude =
        i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if word.starts_with('-') { -magnitude } else { magnitude })
}

pub(super) fn is_number(word: &str) -> bool {
    matches!(
        word.strip_prefix(['-', '+']).unwrap_or(word).as_bytes(),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]
    )
}

/// Why `word` is no literal of the type `ty`.
pub fn misfit(word: &str, ty: Inst) -> Option<String> {
    let width = ty.integer(0)?;
    if ty.is(Op::TypeFloat) {
        let value =
            word.parse::<f64>().ok().or_else(|| word.to_lowercase().contains("0x").then_some(0.0));
        let most = match (width, ty.operands().len()) {
            (16, 1) => 65536.0,
            (32, _) => f64::from(f32::MAX) * (1.0 + f64::from(f32::EPSILON) / 2.0),
            _ => f64::INFINITY,
        };
        return match value {
            Some(value) => {
                (value.abs() >= most).then(|| format!("is too large for a float of {width} bits"))
            }
            None => Some("is not a number".to_owned()),
        };
    }
    let width = Some(width).filter(|width| ty.is(Op::TypeInt) && (1..=64).contains(width))?;
    let Some(value) = integer(word) else { return Some("is not an integer".to_owned()) };
    // A hexadecimal literal gives the bits, so it may fill the sign bit.
    let is_signed = ty.integer(1) == Some(1);
    let has_sign_bit = is_signed && !word.starts_with("0x") && !word.starts_with("0X");
    let range = if is_signed { -(1i128 << (width - 1)) } else { 0 }
        ..1i128 << (width - u64::from(has_sign_bit));
    (!range.contains(&value)).then(|| {
        format!(
            "does not fit {} integer of {width} bits",
            if is_signed { "a signed" } else { "an unsigned" }
        )
    })
}

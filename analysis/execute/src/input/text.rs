//! Values as people write them: `1,-2,0x10,0.5,nan`, and `0*100` for a hundred zeros.
//! A list may start with a type, as in `i8:1,2`, which wins over that of its buffer.

use crate::arithmetic::{float, mask, sign_extend};
use crate::code::{Field, Format, Scalar, Shape};

/// The most bytes that a list may stand for.
const LARGEST: u64 = 1 << 26;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error("`{text}` is no value of the type `{scalar}`")]
    NotOfType { text: String, scalar: Scalar },
    #[error("`{0}` is no count: write a repeated value as in `0*100`")]
    NoCount(String),
    #[error(
        "`{0}` is no type of a list: those are i8, i16, i32, i64, half, bfloat, float and double"
    )]
    NoType(String),
    #[error("the values take over {} MiB", LARGEST >> 20)]
    TooMany,
}

/// The bytes of as many elements as the list has values for. The last is filled with zeros.
pub fn parse_values(list: &str, element: &Shape) -> Result<Vec<u8>, ValueError> {
    let element = match stated_type(list)? {
        Some(scalar) => Shape::of(scalar),
        None => Shape { fields: element.words(), size: element.size },
    };
    let mut bytes = Vec::new();
    let mut index = 0;
    for (text, count) in entries(list)? {
        if count > LARGEST {
            return Err(ValueError::TooMany);
        }
        for _ in 0..count {
            let Field { offset, scalar } = element.repeated(index);
            let bits = parse(text, scalar);
            let bits =
                bits.ok_or_else(|| ValueError::NotOfType { text: text.to_owned(), scalar })?;
            let end = (offset + scalar.bytes()).next_multiple_of(element.size);
            if end > LARGEST {
                return Err(ValueError::TooMany);
            }
            bytes.resize(bytes.len().max(end as usize), 0);
            let size = scalar.bytes() as usize;
            bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
            index += 1;
        }
    }
    Ok(bytes)
}

/// The type that the list starts with, if it does.
pub fn stated_type(list: &str) -> Result<Option<Scalar>, ValueError> {
    let Some((name, _)) = list.split_once(':') else { return Ok(None) };
    let floats = [Format::Half, Format::BFloat, Format::Single, Format::Double].map(Scalar::Float);
    let mut types = [8, 16, 32, 64].map(Scalar::Int).into_iter().chain(floats);
    match types.find(|scalar| scalar.to_string() == name.trim()) {
        Some(scalar) => Ok(Some(scalar)),
        None => Err(ValueError::NoType(name.to_owned())),
    }
}

/// How many values the list stands for.
pub fn count_values(list: &str) -> Result<u64, ValueError> {
    Ok(entries(list)?.into_iter().fold(0, |sum, (_, count)| sum.saturating_add(count)))
}

/// Each value, and how often it is repeated.
fn entries(list: &str) -> Result<Vec<(&str, u64)>, ValueError> {
    let mut entries = Vec::new();
    let values = list.split_once(':').map_or(list, |(_, values)| values);
    for entry in values.split_terminator(',') {
        let (text, count) = entry.split_once('*').unwrap_or((entry, "1"));
        let count = count.trim().parse().map_err(|_| ValueError::NoCount(count.to_owned()))?;
        entries.push((text.trim(), count));
    }
    Ok(entries)
}

/// A hexadecimal number gives the bits, also of a float.
fn parse(text: &str, scalar: Scalar) -> Option<u64> {
    let width = scalar.bits() as u8;
    let integer = match (text.strip_prefix("0x"), scalar) {
        (Some(digits), _) => i128::from(u64::from_str_radix(digits, 16).ok()?),
        (None, Scalar::Float(Format::Single)) => {
            return Some(text.parse::<f32>().ok()?.to_bits().into());
        }
        (None, Scalar::Float(format)) => return Some(float::from_f64(format, text.parse().ok()?)),
        (None, _) if text == "true" => 1,
        (None, _) if text == "false" || text == "null" => 0,
        (None, _) => text.parse().ok()?,
    };
    let fits = (-(1 << (width - 1))..1 << width).contains(&integer);
    fits.then(|| integer as u64 & mask(width))
}

/// One value of up to 64 bits. An integer has a sign, unless it looks more like a pattern of bits.
pub fn spell(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Int(1) => (bits & 1 == 1).to_string(),
        Scalar::Int(width) => {
            let width = width.min(64) as u8;
            let value = sign_extend(bits, width);
            if value.unsigned_abs() < 1 << 20 {
                value.to_string()
            } else {
                format!("{:#x}", bits & mask(width))
            }
        }
        Scalar::Float(Format::Double) => format!("{:?}", f64::from_bits(bits)),
        Scalar::Float(format) => format!("{:?}", float::to_f64(format, bits) as f32),
        Scalar::Pointer(_) if bits == 0 => "null".to_owned(),
        Scalar::Pointer(_) => format!("{bits:#x}"),
    }
}

/// The same, but each integer is in decimal.
pub fn spell_number(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Int(width @ 2..) => sign_extend(bits, width.min(64) as u8).to_string(),
        _ => spell(scalar, bits),
    }
}

/// The value that starts these bytes. Those that are missing are 0.
pub fn spell_bytes(scalar: Scalar, bytes: &[u8]) -> String {
    spell(scalar, little_endian(scalar, bytes))
}

fn little_endian(scalar: Scalar, bytes: &[u8]) -> u64 {
    bytes.iter().take(scalar.bytes() as usize).rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// The list that [`parse_values`] reads as these bytes, with zeros up to the end of an element. If
/// the padding holds something, it is a list of bytes.
pub fn spell_values(bytes: &[u8], element: &Shape) -> String {
    let list = spell_fields(bytes, element);
    if parse_values(&list, element).is_ok_and(|parsed| parsed.starts_with(bytes)) {
        return list;
    }
    format!("{}:{}", Scalar::I8, spell_fields(bytes, &Shape::of(Scalar::I8)))
}

fn spell_fields(bytes: &[u8], element: &Shape) -> String {
    let element = Shape { fields: element.words(), size: element.size };
    let mut runs: Vec<(String, usize)> = Vec::new();
    for index in 0.. {
        let Field { offset, scalar } = element.repeated(index);
        let Some(rest) = bytes.get(offset as usize..).filter(|rest| !rest.is_empty()) else {
            break;
        };
        let bits = little_endian(scalar, rest);
        let mut text = spell(scalar, bits);
        if parse(&text, scalar) != Some(bits) {
            text = format!("{bits:#x}");
        }
        match runs.last_mut() {
            Some((last, count)) if *last == text => *count += 1,
            _ => runs.push((text, 1)),
        }
    }
    let entry = |(text, count): (String, usize)| match count {
        ..=3 => vec![text; count].join(","),
        _ => format!("{text}*{count}"),
    };
    runs.into_iter().map(entry).collect::<Vec<_>>().join(",")
}

//! Names and strings, with their quotes and escapes.

use std::fmt::{self, Write};

use smol_str::SmolStr;

/// A name without its sigil, quotes or escapes. `%0` is a number; `%"0"` is text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Name {
    Number(u32),
    Text(SmolStr),
}

impl Name {
    /// Reads a name as it is written after its sigil.
    pub fn parse(written: &str) -> Self {
        if written.starts_with('"') {
            Self::Text(unquote(written))
        } else if written.starts_with(|first: char| first.is_ascii_digit())
            && let Ok(number) = written.parse()
        {
            Self::Number(number)
        } else {
            Self::text(written)
        }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// The text of a name that is not a number.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Text(text) => Some(text),
        }
    }

    /// The name with no quotes or escapes.
    pub fn bare(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.to_string(),
        }
    }
}

/// Spells the name as LLVM prints it after the sigil.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) if needs_no_quotes(text) => f.write_str(text),
            Self::Text(text) => write_quoted(f, text),
        }
    }
}

fn needs_no_quotes(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.bytes().all(is_plain)
}

/// The contents of a string token, with `\\` and `\XX` decoded.
pub(crate) fn unquote(quoted: &str) -> SmolStr {
    let inner = &quoted[1..quoted.len() - 1];
    if !inner.contains('\\') {
        return inner.into();
    }
    String::from_utf8_lossy(&unquote_bytes(quoted)).into()
}

/// The same as bytes, which need not be UTF-8.
pub(crate) fn unquote_bytes(quoted: &str) -> Vec<u8> {
    let mut rest = &quoted.as_bytes()[1..quoted.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, after) = match rest {
            [] => return bytes,
            [b'\\', b'\\', after @ ..] => (b'\\', after),
            [b'\\', high, low, after @ ..] if let Some(byte) = hex_byte(*high, *low) => {
                (byte, after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

fn hex_byte(high: u8, low: u8) -> Option<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    Some((digit(high)? * 16 + digit(low)?) as u8)
}

/// LLVM escapes every byte past ASCII, and this does not. LLVM reads them unescaped too, and that
/// is how people know their names.
pub(crate) fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        if character == '\\' {
            f.write_str("\\\\")?;
        } else if character == '"' || character.is_control() {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                write!(f, "\\{byte:02X}")?;
            }
        } else {
            f.write_char(character)?;
        }
    }
    f.write_char('"')
}

//! Splits assembly into words. A word ends at white space or a `;`, unless that is inside quotes.

use spirv_lens_base::Span;

use super::literal;

pub(super) const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The words of `text`, without comments. A string with no closing quote ends with its line.
pub fn words(text: &str) -> impl Iterator<Item = Span> + Clone {
    let bytes = text.as_bytes();
    let mut at = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
    std::iter::from_fn(move || {
        let start = word_start(bytes, at)?;
        at = word_end(bytes, start);
        Some(Span::from(start..at))
    })
}

/// Skips white space and comments. `None` if nothing else is left.
fn word_start(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match *bytes.get(at)? {
            b';' => at = line_end(bytes, at),
            byte if is_space(byte) => at += 1,
            _ => return Some(at),
        }
    }
}

fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while !ends_word(bytes, at) {
        if bytes[at] == b'"' {
            at = string_end(bytes, at).unwrap_or_else(|| line_end(bytes, at));
        } else {
            at += 1;
        }
    }
    at
}

fn ends_word(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_none_or(|&byte| is_space(byte) || byte == b';')
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |end| from + end)
}

/// Just after the quote that closes the one at `open`.
///
/// A string may span lines. But a quote on a later line that a word follows opens another string,
/// so this one is open.
fn string_end(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            break;
        }
        // A backslash, and the character that it escapes.
        at += 2;
    }
    let end = at + 1;
    let opens_another = !ends_word(bytes, end) && line_end(bytes, open) < end;
    if opens_another { None } else { Some(end) }
}

/// Whether a string in the word has no closing quote.
pub(super) fn has_open_string(word: &str) -> bool {
    let mut rest = word.as_bytes();
    while let Some(open) = memchr::memchr(b'"', rest) {
        let Some(end) = string_end(rest, open) else { return true };
        rest = &rest[end..];
    }
    false
}

pub(super) fn is_opcode(word: &str) -> bool {
    matches!(word.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}

/// Whether a text of unknown language starts as assembly does.
pub fn is_assembly(text: &str) -> bool {
    let start: Vec<&str> = words(text).take(3).map(|span| &text[span]).collect();
    match start[..] {
        [_, "=", opcode] => is_opcode(opcode),
        [first, ..] => is_opcode(first) || is_raw_word(first),
        [] => false,
    }
}

/// As in `!0x00020011`. In IR, such a word at the start of a file has a `=` after it.
fn is_raw_word(word: &str) -> bool {
    word.strip_prefix('!').and_then(literal::integer).is_some()
}

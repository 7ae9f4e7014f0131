//! Splits assembly into words. A word ends at white space or a `;`, unless that is inside quotes.

use spirv_lens_base::Span;

/// The words of `text`, without comments. A string with no closing quote ends with its line.
pub fn words(text: &str) -> impl Iterator<Item = Span> + Clone {
    let (bytes, mut at) = (text.as_bytes(), if text.starts_with('\u{FEFF}') { 3 } else { 0 });
    std::iter::from_fn(move || {
        loop {
            match bytes.get(at)? {
                b';' => at = line_end(bytes, at),
                byte if is_space(*byte) => at += 1,
                _ => break,
            }
        }
        let start = at;
        while let Some(&byte) = bytes.get(at).filter(|&&byte| !is_space(byte) && byte != b';') {
            at = if byte == b'"' {
                string_end(bytes, at).unwrap_or_else(|| line_end(bytes, at))
            } else {
                at + 1
            };
        }
        Some(Span::from(start..at))
    })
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
pub(super) fn string_end(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
        if bytes[at - 1] == b'"' {
            let ends_word = bytes.get(at).is_none_or(|&next| is_space(next) || next == b';');
            return (ends_word || !bytes[open..at].contains(&b'\n')).then_some(at);
        }
        at += 1;
    }
}

pub(super) fn is_opcode(word: &str) -> bool {
    matches!(word.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}

/// Whether a text of unknown language starts as assembly does.
pub fn is_assembly(text: &str) -> bool {
    let start: Vec<&str> = words(text).take(3).map(|span| &text[span]).collect();
    matches!(start[..], [opcode, ..] | [_, "=", opcode] if is_opcode(opcode))
}

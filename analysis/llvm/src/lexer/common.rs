//! Reads the tokens that nearly all of a module is made of, at twice the speed of the whole grammar.

use super::TokenKind;

const BLANK: u8 = 1;
const DIGIT: u8 = 2;
/// A letter or `_`.
const LETTER: u8 = 4;
/// What a name or a label may have besides letters and digits.
const SIGN: u8 = 8;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' => BLANK,
            b'0'..=b'9' => DIGIT,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => LETTER,
            b'-' | b'$' | b'.' => SIGN,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub(super) fn after_blanks(text: &[u8], start: usize) -> usize {
    after(BLANK, text, start)
}

/// The token at `start`, with its end. `None` if it takes the whole grammar to tell.
#[inline(always)]
pub(super) fn token(text: &[u8], start: usize) -> Option<(TokenKind, usize)> {
    let next = start + 1;
    let kind = match *text.get(start)? {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => return word(text, start),
        b'0'..=b'9' => return plain(TokenKind::Integer, text, after(DIGIT, text, next)),
        b'%' => return name(TokenKind::Local, text, next),
        b'@' => return name(TokenKind::Global, text, next),
        b'!' if is(DIGIT, text, next) => {
            return Some((TokenKind::MetadataId, after(DIGIT, text, next)));
        }
        b'=' => TokenKind::Equals,
        b',' => TokenKind::Comma,
        b'(' => TokenKind::OpenParen,
        b')' => TokenKind::CloseParen,
        b'[' => TokenKind::OpenBracket,
        b']' => TokenKind::CloseBracket,
        b'<' => TokenKind::OpenAngle,
        b'>' => TokenKind::CloseAngle,
        _ => return None,
    };
    Some((kind, next))
}

#[inline]
fn word(text: &[u8], start: usize) -> Option<(TokenKind, usize)> {
    // `u0x1F` and `f0x3C00` are numbers.
    if text.get(start + 1) == Some(&b'0') {
        return None;
    }
    plain(TokenKind::Word, text, after(LETTER | DIGIT, text, start + 1))
}

/// A word or an integer, unless it is only the start of a label, a float or `c"text"`.
#[inline]
fn plain(kind: TokenKind, text: &[u8], end: usize) -> Option<(TokenKind, usize)> {
    let goes_on = is(LETTER | SIGN, text, end) || matches!(text.get(end), Some(b':' | b'"'));
    if goes_on { None } else { Some((kind, end)) }
}

#[inline(always)]
fn name(kind: TokenKind, text: &[u8], start: usize) -> Option<(TokenKind, usize)> {
    let classes = if is(DIGIT, text, start) { DIGIT } else { LETTER | DIGIT | SIGN };
    let end = after(classes, text, start);
    if end > start { Some((kind, end)) } else { None }
}

#[inline]
fn is(classes: u8, text: &[u8], at: usize) -> bool {
    text.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & classes != 0)
}

#[inline]
fn after(classes: u8, text: &[u8], mut at: usize) -> usize {
    while is(classes, text, at) {
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use logos::Logos;

    use super::*;

    #[test]
    fn each_token_is_that_of_the_whole_grammar() {
        let alphabet = b"acfusx019_.-$:\"%@!#=,()<e+ \\";
        let mut random = fastrand::Rng::with_seed(1);
        let mut count = 0;
        for _ in 0..200_000 {
            let letter = |_| char::from(*random.choice(alphabet).unwrap());
            let text: String = (0..6).map(letter).collect();
            let Some((kind, end)) = token(text.as_bytes(), 0) else { continue };
            let mut whole = TokenKind::lexer(&text);
            assert_eq!((whole.next(), whole.span()), (Some(Ok(kind)), 0..end), "{text}");
            count += 1;
        }
        assert!(count > 50_000);
    }
}

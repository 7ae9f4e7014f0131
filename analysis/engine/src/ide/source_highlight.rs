//! Colours a line of OpenCL C, HLSL or another language of C's family.

use spirv_lens_backend::frontend::{TokenKind, tokens};
use spirv_lens_base::Span;

use super::highlight::Highlight;

const CONTROL: &str = "break case continue default discard do else for goto if return switch while";
const KEYWORDS: &str = "auto cbuffer class const constant constexpr enum extern generic global \
    groupshared in inline inout kernel local namespace out private restrict sizeof static struct \
    template typedef typename union using volatile";
/// Each may have a length after it, as `float4` has.
const TYPES: &str = "bool char double float half int long short signed size_t uchar uint ulong \
    unsigned ushort vector void";

/// A comment that starts on an earlier line is not seen.
pub fn highlight_source(line: &str) -> Vec<(Span, Highlight)> {
    let mut highlights = Vec::new();
    for token in tokens(line) {
        let highlight = match token.kind {
            TokenKind::Comment => Highlight::Comment,
            TokenKind::String => Highlight::String,
            TokenKind::Number => Highlight::Literal,
            TokenKind::Word => of_word(token.text),
            TokenKind::Mark => continue,
        };
        highlights.push((token.span, highlight));
    }
    highlights
}

fn of_word(word: &str) -> Highlight {
    let has = |list: &str, word: &str| list.split(' ').any(|each| each == word);
    if has(CONTROL, word) {
        Highlight::Opcode
    } else if has(KEYWORDS, word.trim_start_matches("__")) {
        Highlight::Keyword
    } else if has(TYPES, word.trim_end_matches(|each: char| each.is_ascii_digit())) {
        Highlight::Type
    } else {
        Highlight::Local
    }
}

//! Classifies the words of one line, for any front end to colour.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Opcode, TokenKind, is_type_keyword, tokenize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Opcode,
    Type,
    Keyword,
    Local,
    Global,
    Label,
    Literal,
    Metadata,
}

/// The parts of a line of IR that have a class, in order.
pub fn highlight_ir(line: &str) -> Vec<(Span, Highlight)> {
    let classify = |kind: TokenKind, text: &str| match kind {
        TokenKind::Word if Opcode::from_keyword(text).is_some() || matches!(text, "define" | "declare") => {
            Some(Highlight::Opcode)
        }
        TokenKind::Word if is_type_keyword(text) || text == "addrspace" => Some(Highlight::Type),
        TokenKind::Word => Some(Highlight::Keyword),
        TokenKind::Local => Some(Highlight::Local),
        TokenKind::Global | TokenKind::Comdat => Some(Highlight::Global),
        TokenKind::Label => Some(Highlight::Label),
        TokenKind::Integer | TokenKind::Float | TokenKind::String | TokenKind::Bytes => Some(Highlight::Literal),
        TokenKind::MetadataId | TokenKind::MetadataName | TokenKind::AttributeGroup | TokenKind::DebugRecord => {
            Some(Highlight::Metadata)
        }
        _ => None,
    };
    tokenize(line).filter_map(|token| Some((token.span, classify(token.kind, &line[token.span])?))).collect()
}

/// The parts of a line of SPIR-V assembly that have a class, in order.
pub fn highlight_spirv(line: &str) -> Vec<(Span, Highlight)> {
    let (mut parts, mut at, mut in_string) = (Vec::new(), 0, false);
    for word in line.split(' ') {
        let class = match word.as_bytes() {
            _ if in_string => Some(Highlight::Literal),
            [b'%', ..] => Some(Highlight::Local),
            [b'O', b'p', b'A'..=b'Z', ..] => Some(Highlight::Opcode),
            [b'"' | b'-' | b'!' | b'0'..=b'9', ..] => Some(Highlight::Literal),
            [] | [b'='] => None,
            _ => Some(Highlight::Keyword),
        };
        in_string ^= (word.matches('"').count() - word.matches("\\\"").count()) % 2 == 1;
        parts.extend(class.map(|class| (Span::from(at..at + word.len()), class)));
        at += word.len() + 1;
    }
    parts
}

//! Classifies the words of one line, for any front end to colour.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Opcode, TokenKind, is_type_keyword, tokenize};
use spirv_lens_spirv::asm::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Opcode,
    Type,
    Keyword,
    Enumerant,
    Local,
    Parameter,
    Global,
    Function,
    Label,
    Literal,
    String,
    Metadata,
    Comment,
}

/// The parts of a line of IR that have a class, in order.
pub fn highlight_ir(line: &str) -> Vec<(Span, Highlight)> {
    let classify = |kind: TokenKind, text: &str| match kind {
        TokenKind::Word
            if Opcode::from_keyword(text).is_some() || matches!(text, "define" | "declare") =>
        {
            Some(Highlight::Opcode)
        }
        TokenKind::Word if is_type_keyword(text) || text == "addrspace" => Some(Highlight::Type),
        TokenKind::Word => Some(Highlight::Keyword),
        TokenKind::Local => Some(Highlight::Local),
        TokenKind::Global | TokenKind::Comdat => Some(Highlight::Global),
        TokenKind::Label => Some(Highlight::Label),
        TokenKind::Integer | TokenKind::Float => Some(Highlight::Literal),
        TokenKind::String | TokenKind::Bytes => Some(Highlight::String),
        TokenKind::MetadataId
        | TokenKind::MetadataName
        | TokenKind::AttributeGroup
        | TokenKind::DebugRecord => Some(Highlight::Metadata),
        _ => None,
    };
    with_comments(
        line,
        tokenize(line).map(|token| (token.span, classify(token.kind, &line[token.span]))),
    )
}

/// The parts of a line of SPIR-V assembly that have a class, in order.
pub fn highlight_spirv(line: &str) -> Vec<(Span, Highlight)> {
    let classify = |word: &str| match word.as_bytes() {
        [b'%', ..] => Some(Highlight::Local),
        [b'O', b'p', b'A'..=b'Z', ..] => Some(Highlight::Opcode),
        [b'"', ..] => Some(Highlight::String),
        [b'-' | b'!' | b'0'..=b'9', ..] => Some(Highlight::Literal),
        [b'='] => None,
        _ => Some(Highlight::Enumerant),
    };
    with_comments(line, words(line).map(|word| (word, classify(&line[word]))))
}

/// What stands between the words is white space and comments.
fn with_comments(
    text: &str,
    words: impl Iterator<Item = (Span, Option<Highlight>)>,
) -> Vec<(Span, Highlight)> {
    let (mut parts, mut end) = (Vec::new(), 0);
    for (span, class) in words.chain([(Span::at(text.len() as u32), None)]) {
        let gap = text[Span::new(end, span.start)].trim_start();
        parts.extend((!gap.is_empty()).then(|| {
            (
                Span::new(0, gap.trim_end().len() as u32).shifted(span.start - gap.len() as u32),
                Highlight::Comment,
            )
        }));
        parts.extend(class.map(|class| (span, class)));
        end = span.end;
    }
    parts
}

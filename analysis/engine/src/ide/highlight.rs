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
    let tokens = tokenize(line).map(|token| (token.span, ir_class(token.kind, &line[token.span])));
    with_comments(line, tokens)
}

/// The parts of a line of SPIR-V assembly that have a class, in order.
pub fn highlight_spirv(line: &str) -> Vec<(Span, Highlight)> {
    with_comments(line, words(line).map(|word| (word, spirv_class(&line[word]))))
}

/// Machine IR reads as assembly does, with its generic opcodes as further opcodes.
#[doc(hidden)]
pub fn highlight_machine_ir(line: &str) -> Vec<(Span, Highlight)> {
    let mut parts = highlight_spirv(line);
    for (word, class) in &mut parts {
        if line[*word].starts_with("G_") {
            *class = Highlight::Opcode;
        }
    }
    parts
}

fn ir_class(kind: TokenKind, text: &str) -> Option<Highlight> {
    Some(match kind {
        TokenKind::Word => ir_word_class(text),
        TokenKind::Local => Highlight::Local,
        TokenKind::Global | TokenKind::Comdat => Highlight::Global,
        TokenKind::Label => Highlight::Label,
        TokenKind::Integer | TokenKind::Float => Highlight::Literal,
        TokenKind::String | TokenKind::Bytes => Highlight::String,
        TokenKind::MetadataId
        | TokenKind::MetadataName
        | TokenKind::AttributeGroup
        | TokenKind::DebugRecord => Highlight::Metadata,
        _ => return None,
    })
}

fn ir_word_class(word: &str) -> Highlight {
    if Opcode::from_keyword(word).is_some() || matches!(word, "define" | "declare") {
        Highlight::Opcode
    } else if is_type_keyword(word) || word == "addrspace" {
        Highlight::Type
    } else {
        Highlight::Keyword
    }
}

fn spirv_class(word: &str) -> Option<Highlight> {
    Some(match word.as_bytes() {
        [b'%', ..] => Highlight::Local,
        [b'O', b'p', b'A'..=b'Z', ..] => Highlight::Opcode,
        [b'"', ..] => Highlight::String,
        [b'-' | b'!' | b'0'..=b'9', ..] => Highlight::Literal,
        [b'='] => return None,
        _ => Highlight::Enumerant,
    })
}

/// The words that have a class, and the comments between them.
fn with_comments(
    text: &str,
    words: impl Iterator<Item = (Span, Option<Highlight>)>,
) -> Vec<(Span, Highlight)> {
    let mut parts = Vec::new();
    let mut end = 0;
    for (word, class) in words {
        parts.extend(comment_in(text, Span::new(end, word.start)));
        if let Some(class) = class {
            parts.push((word, class));
        }
        end = word.end;
    }
    parts.extend(comment_in(text, Span::new(end, text.len() as u32)));
    parts
}

/// Whatever is not white space in a gap between words is a comment.
fn comment_in(text: &str, gap: Span) -> Option<(Span, Highlight)> {
    let rest = text[gap].trim_start();
    if rest.is_empty() {
        return None;
    }
    let start = gap.end - rest.len() as u32;
    Some((Span::new(start, start + rest.trim_end().len() as u32), Highlight::Comment))
}

//! The variables in a pattern of FileCheck: `[[Name:regex]]`, `[[#Name:]]` and their uses.

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::Span;

/// A name in a numeric block, with what tells it from a number, a format, `@LINE` and a function.
static OPERAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[%@$]?[#.\w]+\s*[(:]?").expect("valid pattern"));

/// One place where a variable is named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    /// With the `$` of a global one.
    pub name: String,
    pub span: Span,
    pub is_definition: bool,
    pub is_numeric: bool,
}

/// `start` is where `pattern` is in the file.
pub(crate) fn in_pattern(pattern: &str, start: u32) -> Vec<Capture> {
    let mut captures = Vec::new();
    let mut at = 0;
    while let Some(first) = pattern[at..].chars().next() {
        let rest = &pattern[at..];
        if rest.starts_with("{{") {
            at += rest.find("}}").map_or(rest.len(), |end| end + 2);
        } else if rest.starts_with("[[") && !rest.starts_with("[[[") {
            let Some(length) = length_of_block(&rest[2..]) else { break };
            let block_start = start + at as u32 + 2;
            match rest[2..2 + length].strip_prefix('#') {
                Some(numeric) => captures.extend(in_numeric_block(numeric, block_start + 1)),
                None => captures.extend(in_text_block(&rest[2..2 + length], block_start)),
            }
            at += length + 4;
        } else {
            at += first.len_utf8();
        }
    }
    captures
}

/// Up to the `]]` that is outside the brackets of a regular expression.
fn length_of_block(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b']' if depth == 0 && text[at..].starts_with("]]") => return Some(at),
            b']' => depth = depth.checked_sub(1)?,
            b'[' => depth += 1,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    None
}

fn in_text_block(block: &str, start: u32) -> Option<Capture> {
    let name = block.split(':').next()?;
    Capture::new(name, start, name.len() < block.len(), false)
}

fn in_numeric_block(block: &str, start: u32) -> Vec<Capture> {
    let mut captures = Vec::new();
    for operand in OPERAND.find_iter(block) {
        let text = operand.as_str();
        if !text.ends_with('(') {
            let name = text.trim_end_matches(':').trim_end();
            let start = start + operand.start() as u32;
            captures.extend(Capture::new(name, start, text.ends_with(':'), true));
        }
    }
    captures
}

impl Capture {
    fn new(name: &str, start: u32, is_definition: bool, is_numeric: bool) -> Option<Self> {
        let span = Span::new(start, start + name.len() as u32);
        Self::is_name(name).then(|| Self { name: name.to_owned(), span, is_definition, is_numeric })
    }

    pub fn is_name(text: &str) -> bool {
        let name = text.strip_prefix('$').unwrap_or(text);
        name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }
}

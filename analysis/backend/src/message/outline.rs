//! Recognises an instruction of the user's in what LLVM has printed.

use spirv_lens_llvm::{Name, Opcode, TokenKind, tokenize};

/// The opcode and the names in an instruction: `add`, `sum`, `a` and `b` for
/// `%sum = add i32 %a, %b`. LLVM prints types, constants and flags in its own way, but leaves these
/// as the user wrote them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    pub opcode: Option<Opcode>,
    names: Vec<Name>,
}

impl Outline {
    pub fn of(instruction: &str) -> Self {
        let mut outline = Self { opcode: None, names: Vec::new() };
        for token in tokenize(instruction) {
            let text = &instruction[token.span];
            if matches!(token.kind, TokenKind::Local | TokenKind::Global) {
                outline.names.push(Name::parse(&text[1..]));
            } else if outline.opcode.is_none() {
                outline.opcode = Opcode::from_keyword(text);
            }
        }
        outline
    }
}

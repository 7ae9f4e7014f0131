//! What `addrspace("A")`, `addrspace("G")` and `addrspace("P")` stand for.

use spirv_lens_base::Triple;

use crate::name::unquote;
use crate::{TokenKind, tokenize};

/// The address spaces that a data layout gives to allocas, globals and functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SymbolicSpaces {
    allocas: u32,
    globals: u32,
    program: u32,
}

impl SymbolicSpaces {
    /// Those of `spirv64`, the target of a file that names none.
    pub const DEFAULT: Self = Self { allocas: 0, globals: 1, program: 0 };

    /// By the `target` lines, which LLVM wants before all else. `texts` are the parts of the file,
    /// in order.
    pub fn declared_in<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let tokens =
            texts.flat_map(|text| tokenize(text).map(|each| (each.kind, &text[each.span])));
        let mut of_triple = None;
        let mut of_layout = None;
        let mut keyword = "";
        for token in tokens {
            match token {
                (TokenKind::Word, "target") | (TokenKind::Equals, _) => {}
                (TokenKind::Word, word @ ("triple" | "datalayout" | "source_filename")) => {
                    keyword = word;
                }
                (TokenKind::String, quoted) => match keyword {
                    "triple" => of_triple = unquote(quoted).parse().ok().map(Self::of_triple),
                    "datalayout" => of_layout = Some(Self::of_layout(&unquote(quoted))),
                    _ => {}
                },
                _ => break,
            }
        }
        // llc puts its target's layout in the place of the file's.
        of_triple.or(of_layout).unwrap_or(Self::DEFAULT)
    }

    fn of_triple(triple: Triple) -> Self {
        let globals = if triple.is_logical() { 10 } else { 1 };
        let program = match triple.vendor() {
            "amd" => 4,
            "intel" => 9,
            _ => 0,
        };
        Self { allocas: 0, globals, program }
    }

    fn of_layout(layout: &str) -> Self {
        let space = |letter: char| {
            let mut parts = layout.split('-');
            parts.find_map(|part| part.strip_prefix(letter)?.parse().ok()).unwrap_or(0)
        };
        Self { allocas: space('A'), globals: space('G'), program: space('P') }
    }

    /// 0 for a name that a newer LLVM may know.
    pub fn named(self, name: &str) -> u32 {
        match name {
            "A" => self.allocas,
            "G" => self.globals,
            "P" => self.program,
            _ => 0,
        }
    }
}

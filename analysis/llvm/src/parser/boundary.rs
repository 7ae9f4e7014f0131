//! Recognises where an item or a statement starts, so that an error does not spread past it.

use super::Parser;
use crate::keywords::TailCall;
use crate::{Opcode, TokenKind};

impl Parser<'_> {
    /// Whether the current token is where a function's body can be read on from.
    pub(super) fn at_statement(&self) -> bool {
        if self.at(TokenKind::End) {
            return true;
        }
        if !self.starts_line() {
            return false;
        }
        let ends_or_starts_block = self.at(TokenKind::Label) || self.at(TokenKind::CloseBrace);
        ends_or_starts_block || self.at_instruction() || self.at_item()
    }

    /// Whether the current token starts a line and a top-level item.
    pub(super) fn at_item(&self) -> bool {
        match self.token.kind {
            TokenKind::Global
            | TokenKind::MetadataName
            | TokenKind::MetadataId
            | TokenKind::Comdat
            | TokenKind::SummaryId => self.at_assignment(),
            TokenKind::Local => self.at_type_definition(),
            TokenKind::Word => match self.word() {
                "define" | "declare" | "attributes" | "source_filename" | "module" => {
                    self.starts_line()
                }
                // `target triple` is an item, and `target("spirv.Image")` is a type.
                "target" => self.starts_line() && self.peek().kind == TokenKind::Word,
                _ => false,
            },
            _ => false,
        }
    }

    pub(super) fn at_instruction(&self) -> bool {
        match self.token.kind {
            TokenKind::Local => self.at_assignment(),
            TokenKind::Word => {
                let word = self.word();
                Opcode::from_keyword(word).is_some() || TailCall::from_keyword(word).is_some()
            }
            TokenKind::DebugRecord => true,
            _ => false,
        }
    }

    /// Whether the current token is the name in `name = ...`, at the start of a line.
    pub(super) fn at_assignment(&self) -> bool {
        let after = &self.text.as_bytes()[self.token.span.end as usize..];
        let next_byte = after.iter().find(|byte| !matches!(byte, b' ' | b'\t'));
        next_byte == Some(&b'=') && self.starts_line()
    }

    /// Whether there is a line break before the current token.
    pub(super) fn starts_line(&self) -> bool {
        self.has_line_break(self.end, self.token.span.start)
    }

    pub(super) fn has_line_break(&self, start: u32, end: u32) -> bool {
        let gap = &self.text.as_bytes()[start as usize..end as usize];
        gap.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Whether the current token is the name in `%name = type`.
    fn at_type_definition(&self) -> bool {
        // Each instruction with a result comes here, and most can be told without lexing.
        let value = self.text[self.token.span.end as usize..].strip_prefix(" = ").unwrap_or("");
        let is_plain_instruction = value.starts_with(|first: char| first.is_ascii_lowercase())
            && !value.starts_with("type");
        if is_plain_instruction || !self.at_assignment() {
            return false;
        }
        let mut ahead = self.lexer.clone();
        let _equals = ahead.next_token();
        self.slice(ahead.next_token()) == "type"
    }
}

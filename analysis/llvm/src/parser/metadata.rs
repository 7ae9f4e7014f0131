//! Metadata as the tree keeps it: without the fields of debug info.

use super::{Parsed, Parser};
use crate::{Attachment, Metadata, Name, Namespace, TokenKind};

impl Parser<'_> {
    pub(super) fn metadata(&mut self) -> Parsed<Metadata> {
        self.nested(|parser| match parser.token.kind {
            TokenKind::MetadataId | TokenKind::MetadataName if parser.at_assignment() => {
                parser.expected("metadata")
            }
            TokenKind::MetadataId => parser.metadata_reference().map(Metadata::Reference),
            TokenKind::MetadataName => parser.specialised_metadata(),
            TokenKind::Bang => parser.metadata_tuple_or_text(),
            TokenKind::Word if parser.word() == "null" => {
                parser.bump();
                Ok(Metadata::Null)
            }
            _ => parser.operand().map(Metadata::Value),
        })
    }

    /// `!Name(...)`.
    fn specialised_metadata(&mut self) -> Parsed<Metadata> {
        let name = self.bump();
        if self.slice(name) == "!DIArgList" {
            let values = self.parenthesized_list(Self::metadata)?;
            return Ok(Metadata::Tuple(values.into()));
        }
        self.skip_parentheses()?;
        Ok(Metadata::DebugInfo)
    }

    /// `!{...}` or `!"text"`.
    fn metadata_tuple_or_text(&mut self) -> Parsed<Metadata> {
        self.bump();
        if !self.eat(TokenKind::OpenBrace) {
            return self.string().map(Metadata::Text);
        }
        let elements = self.list(TokenKind::CloseBrace, Self::metadata)?;
        Ok(Metadata::Tuple(elements.into()))
    }

    /// The number in `!7`.
    pub fn metadata_reference(&mut self) -> Parsed<u32> {
        match self.take_reference(Namespace::Metadata) {
            Name::Number(number) => Ok(number),
            Name::Text(_) => self.fail(self.span_from(self.end - 1), "this number is out of range"),
        }
    }

    /// `!name node`. `after` is where the text before it, and before its comma, ends.
    pub fn attachment(&mut self, after: u32) -> Parsed<Attachment> {
        if self.at_item() {
            return self.expected("metadata");
        }
        let name = self.expect(TokenKind::MetadataName, "metadata, such as `!dbg`")?;
        let at_node = matches!(
            self.token.kind,
            TokenKind::MetadataId | TokenKind::MetadataName | TokenKind::Bang
        );
        if !at_node {
            return self.expected("a metadata node");
        }
        let node = self.metadata()?;
        Ok(Attachment {
            name: self.slice(name)[1..].into(),
            node,
            span: self.span_from(name.span.start),
            after,
        })
    }
}

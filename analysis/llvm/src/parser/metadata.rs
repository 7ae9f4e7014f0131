use super::{Parsed, Parser};
use crate::{Attachment, Metadata, Name, Namespace, TokenKind};

impl Parser<'_> {
    pub(super) fn metadata(&mut self) -> Parsed<Metadata> {
        self.nested(|parser| match parser.token.kind {
            TokenKind::MetadataId | TokenKind::MetadataName if parser.at_assignment() => {
                parser.expected("metadata")
            }
            TokenKind::MetadataId => parser.metadata_reference().map(Metadata::Reference),
            TokenKind::MetadataName => {
                let name = parser.bump();
                if parser.slice(name) == "!DIArgList" {
                    parser.expect(TokenKind::OpenParen, "`(`")?;
                    return Ok(Metadata::Tuple(
                        parser.list(TokenKind::CloseParen, Self::metadata)?.into(),
                    ));
                }
                parser.skip_parentheses()?;
                Ok(Metadata::DebugInfo)
            }
            TokenKind::Bang => {
                parser.bump();
                if parser.eat(TokenKind::OpenBrace) {
                    Ok(Metadata::Tuple(parser.list(TokenKind::CloseBrace, Self::metadata)?.into()))
                } else {
                    parser.string().map(Metadata::Text)
                }
            }
            TokenKind::Word if parser.word() == "null" => {
                parser.bump();
                Ok(Metadata::Null)
            }
            _ => parser.operand().map(Metadata::Value),
        })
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
        if !matches!(
            self.token.kind,
            TokenKind::MetadataId | TokenKind::MetadataName | TokenKind::Bang
        ) {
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

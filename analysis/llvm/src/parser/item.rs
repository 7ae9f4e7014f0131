//! One top-level item. Functions and variables have files of their own.

use smol_str::SmolStr;
use spirv_lens_base::may_speak_to_lit;

use super::{Failed, Parsed, Parser, take_exactly};
use crate::{Item, ItemKind, Namespace, TokenKind};

impl Parser<'_> {
    /// The item that the text starts with. The text is then what follows it.
    pub(super) fn next_item(&mut self) -> Item {
        let start = self.token.span.start;
        let kind = match self.item() {
            Ok(kind) => kind,
            Err(Failed) => {
                self.skip_rest_of_item(start);
                ItemKind::Invalid
            }
        };
        let span = self.span_from(start);
        let (text, rest) = self.text.split_at(span.end as usize);
        let item = Item {
            text: text.into(),
            has_run_line: may_speak_to_lit(text),
            span,
            kind,
            symbol: self.symbol.take(),
            references: take_exactly(&mut self.references, 0),
            errors: std::mem::take(&mut self.errors),
        };
        (self.text, self.lexer, self.earlier) = (rest, self.lexer.rest(span.end), None);
        self.locals.clear();
        self.operands.clear();
        self.skip_to(0);
        item
    }

    fn item(&mut self) -> Parsed<ItemKind> {
        match self.token.kind {
            TokenKind::End => Ok(ItemKind::End),
            TokenKind::Global => {
                self.defined_name(Namespace::Global)?;
                self.global()
            }
            TokenKind::Local => {
                self.defined_name(Namespace::Type)?;
                self.expect_word("type")?;
                let body = if self.eat_word("opaque") { None } else { Some(self.ty()?) };
                Ok(ItemKind::Type(body))
            }
            TokenKind::MetadataId => {
                self.defined_name(Namespace::Metadata)?;
                self.eat_word("distinct");
                self.metadata().map(ItemKind::Metadata)
            }
            TokenKind::MetadataName => {
                self.defined_name(Namespace::Metadata)?;
                self.metadata()?;
                Ok(ItemKind::NamedMetadata)
            }
            TokenKind::Comdat => {
                self.defined_name(Namespace::Comdat)?;
                self.expect_word("comdat")?;
                self.expect(TokenKind::Word, "a selection kind, such as `any`")?;
                Ok(ItemKind::Comdat)
            }
            TokenKind::SummaryId => self.directive(),
            _ => self.keyword_item(),
        }
    }

    fn keyword_item(&mut self) -> Parsed<ItemKind> {
        match self.word() {
            "define" | "declare" => Ok(ItemKind::Function(Box::new(self.function()?))),
            "uselistorder" | "uselistorder_bb" => self.directive(),
            "attributes" => self.attribute_group(),
            "target" => {
                self.bump();
                match self.word() {
                    "triple" => self.assigned_string().map(ItemKind::Triple),
                    "datalayout" => self.assigned_string().map(ItemKind::DataLayout),
                    _ => self.expected("`triple` or `datalayout`"),
                }
            }
            "source_filename" => {
                self.assigned_string()?;
                Ok(ItemKind::SourceFilename)
            }
            "module" => self.module_assembly(),
            _ => self.unexpected("a definition, a declaration, a global or metadata"),
        }
    }

    fn module_assembly(&mut self) -> Parsed<ItemKind> {
        self.bump();
        self.expect_word("asm")?;
        if self.at(TokenKind::OpenParen) {
            self.skip_parentheses()?;
        }
        self.string()?;
        while self.eat(TokenKind::String) {}
        Ok(ItemKind::ModuleAssembly)
    }

    /// `keyword = "string"`.
    fn assigned_string(&mut self) -> Parsed<SmolStr> {
        self.bump();
        self.expect(TokenKind::Equals, "`=`")?;
        self.string()
    }

    /// `name =`.
    fn defined_name(&mut self, namespace: Namespace) -> Parsed<()> {
        let symbol = self.take_symbol(namespace);
        self.expect(TokenKind::Equals, "`=`")?;
        // An instruction that has strayed out of its function defines no type.
        if namespace != Namespace::Type || self.word() == "type" {
            self.symbol = Some(symbol);
        }
        Ok(())
    }

    fn directive(&mut self) -> Parsed<ItemKind> {
        self.bump();
        while !self.at(TokenKind::End) && !self.at_item() {
            self.bump();
        }
        Ok(ItemKind::Directive)
    }

    fn attribute_group(&mut self) -> Parsed<ItemKind> {
        self.bump();
        if !self.at(TokenKind::AttributeGroup) {
            return self.expected("a group's number, such as `#0`");
        }
        self.defined_name(Namespace::Attributes)?;
        self.expect(TokenKind::OpenBrace, "`{`")?;
        let mut attributes = Vec::new();
        while self.at_attribute() {
            attributes.push(self.attribute()?);
        }
        self.expect(TokenKind::CloseBrace, "an attribute or `}`")?;
        Ok(ItemKind::Attributes(attributes))
    }

    /// Skips to the next item. At least one token after `start` is taken, so that parsing moves on.
    fn skip_rest_of_item(&mut self, start: u32) {
        while !self.at(TokenKind::End) && (self.end <= start || !self.at_item()) {
            self.skip_token();
        }
    }
}

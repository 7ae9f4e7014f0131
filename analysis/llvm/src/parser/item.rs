//! Top-level entities other than functions.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use rayon::prelude::*;
use spirv_lens_base::{RUN_MARKER, Span};

use super::{Parsed, Parser};
use crate::{Attribute, Global, Item, ItemKind, Namespace, Operand, Symbol, TokenKind, Value};

static RUN: LazyLock<Finder> = LazyLock::new(|| Finder::new(RUN_MARKER));

/// The items of `text`, up to and with the one that ends it.
pub(crate) fn parse_items(text: &str) -> impl Iterator<Item = Arc<Item>> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let item = parse_item(rest?);
        rest = rest.filter(|_| !item.is_end()).map(|text| &text[item.text.len()..]);
        Some(Arc::new(item))
    })
}

/// The same items. A large text is cut where functions seem to end, and parsed in one piece from
/// the first cut that turns out not to be such a place.
pub(crate) fn parse_in_parallel(text: &str) -> Vec<Arc<Item>> {
    const PIECE_BYTES: usize = 128 << 10;
    let next_cut = |&start: &usize| {
        let from = start + PIECE_BYTES;
        let mut braces =
            memchr::memmem::find_iter(text.as_bytes().get(from..)?, "\n}").map(|at| from + at + 2);
        braces.find(|&end| text[end..].starts_with(['\n', '\r']))
    };
    let cuts: Vec<usize> = std::iter::successors(Some(0), next_cut).chain([text.len()]).collect();
    let pieces: Vec<Vec<Arc<Item>>> =
        cuts.par_windows(2).map(|cut| parse_items(&text[cut[0]..cut[1]]).collect()).collect();
    let mut items = Vec::new();
    for (mut piece, cut) in pieces.into_iter().zip(cuts.windows(2)) {
        if cut[1] < text.len() {
            let ends_function = piece.pop().is_some_and(|end| end.text.is_empty())
                && piece.last().is_some_and(|last| last.is_definition());
            if !ends_function
                || piece.iter().any(|item| !item.errors.is_empty() || item.text.contains("/*"))
            {
                items.extend(parse_items(&text[cut[0]..]));
                break;
            }
        }
        items.append(&mut piece);
    }
    items
}

fn parse_item(text: &str) -> Item {
    let mut parser = Parser::new(text);
    let start = parser.token.span.start;
    let kind = parser.item().unwrap_or_else(|_| {
        while !parser.at(TokenKind::End) && (parser.end <= start || !parser.at_item()) {
            parser.skip_token();
        }
        ItemKind::Invalid
    });
    let span = parser.span_from(start);
    let Parser { symbol, mut references, errors, .. } = parser;
    references.shrink_to_fit();
    let text = &text[..span.end as usize];
    let has_run_line = RUN.find(text.as_bytes()).is_some();
    Item { text: text.into(), has_run_line, span, kind, symbol, references, errors }
}

impl Parser<'_> {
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
                Ok(ItemKind::Type(if self.eat_word("opaque") { None } else { Some(self.ty()?) }))
            }
            TokenKind::MetadataId => {
                self.defined_name(Namespace::Metadata)?;
                self.eat_word("distinct");
                self.metadata().map(ItemKind::Metadata)
            }
            TokenKind::MetadataName => {
                self.defined_name(Namespace::Metadata)?;
                self.metadata().map(|_| ItemKind::NamedMetadata)
            }
            TokenKind::Comdat => {
                self.defined_name(Namespace::Comdat)?;
                self.expect_word("comdat")?;
                self.expect(TokenKind::Word, "a selection kind, such as `any`")
                    .map(|_| ItemKind::Comdat)
            }
            TokenKind::SummaryId => self.directive(),
            _ => self.keyword_item(),
        }
    }

    fn keyword_item(&mut self) -> Parsed<ItemKind> {
        match self.word() {
            "define" | "declare" => {
                self.function().map(|function| ItemKind::Function(Box::new(function)))
            }
            "uselistorder" | "uselistorder_bb" => self.directive(),
            "attributes" => self.attribute_group(),
            "target" => {
                self.bump();
                let kind = match self.word() {
                    "triple" => ItemKind::Triple,
                    "datalayout" => ItemKind::DataLayout,
                    _ => return self.expected("`triple` or `datalayout`"),
                };
                self.assigned_string().map(kind)
            }
            "source_filename" => self.assigned_string().map(|_| ItemKind::SourceFilename),
            "module" => {
                self.bump();
                self.expect_word("asm")?;
                if self.at(TokenKind::OpenParen) {
                    self.skip_parentheses()?;
                }
                self.string()?;
                while self.eat(TokenKind::String) {}
                Ok(ItemKind::ModuleAssembly)
            }
            _ => self.unexpected("a definition, a declaration, a global or metadata"),
        }
    }

    /// `keyword = "string"`.
    fn assigned_string(&mut self) -> Parsed<smol_str::SmolStr> {
        self.bump();
        self.expect(TokenKind::Equals, "`=`")?;
        self.string()
    }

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

    /// What follows `@name =`.
    fn global(&mut self) -> Parsed<ItemKind> {
        let (mut attributes, mut address_space) = (Vec::new(), Default::default());
        let is_constant = loop {
            match self.word() {
                "global" | "constant" => break self.word() == "constant",
                "alias" | "ifunc" => return self.alias(),
                "addrspace" => address_space = self.address_space()?.unwrap_or_default(),
                _ if self.at_attribute() => attributes.push(self.attribute()?),
                _ => return self.expected("`global` or `constant`"),
            }
        };
        self.bump();
        let start = self.token.span.start;
        let ty = self.ty()?;
        let type_span = self.span_from(start);
        let (initializer, section, attachments) = Default::default();
        let mut global = Global {
            ty,
            type_span,
            address_space,
            is_constant,
            attributes,
            initializer,
            section,
            attachments,
        };
        if !global.has_keyword("external") && !global.has_keyword("extern_weak") {
            global.initializer = Some(self.value(global.ty.clone())?);
        }
        self.global_properties(&mut global)?;
        Ok(ItemKind::Global(Box::new(global)))
    }

    fn global_properties(&mut self, global: &mut Global) -> Parsed<()> {
        loop {
            let after = self.end;
            if !self.eat(TokenKind::Comma) {
                break;
            } else if self.at(TokenKind::MetadataName) {
                global.attachments.push(self.attachment(after)?);
            } else if self.eat_word("section") {
                global.section = Some(self.string()?);
            } else if self.at_attribute() {
                global.attributes.push(self.property()?);
            } else {
                return self.expected("a property, such as `align 4`");
            }
        }
        while self.at_trailing_attribute() {
            global.attributes.push(self.attribute()?);
        }
        Ok(())
    }

    /// An attribute of a function or a global. A bare `comdat` refers to the comdat of the item's
    /// own name.
    pub(super) fn property(&mut self) -> Parsed<Attribute> {
        if self.word() == "comdat"
            && self.peek().kind != TokenKind::OpenParen
            && let Some(symbol) = &self.symbol
        {
            let span = Span::at(self.token.span.start);
            self.references.push(Symbol {
                namespace: Namespace::Comdat,
                name: symbol.name.clone(),
                span,
            });
        }
        self.attribute()
    }

    fn alias(&mut self) -> Parsed<ItemKind> {
        self.bump();
        self.ty()?;
        self.comma()?;
        // LLVM leaves out the type before a constant expression here.
        let aliasee = if self.at_value_keyword() {
            let (start, keyword) = (self.token.span.start, self.word());
            self.bump();
            let operation = self.constant_expression(keyword)?;
            let ty = operation.ty.clone();
            Operand {
                ty,
                value: Value::Expression(Box::new(operation)),
                span: self.span_from(start),
                start,
            }
        } else {
            self.operand()?
        };
        while self.eat(TokenKind::Comma) {
            if self.at(TokenKind::MetadataName) {
                self.attachment(self.end)?;
            } else {
                self.attribute()?;
            }
        }
        Ok(ItemKind::Alias(aliasee))
    }
}

//! The runs of keywords around a signature: linkage, calling conventions and attributes.
//!
//! Each LLVM release adds some, so a word that is not known is taken for one wherever it can be
//! nothing else.

use std::ops::Range;

use smol_str::SmolStr;
use spirv_lens_base::Span;

use super::types::is_type_keyword;
use super::{Parsed, Parser};
use crate::view::CallingConvention;
use crate::{Attribute, Name, Namespace, PointeeAttribute, Symbol, TokenKind};

impl<'a> Parser<'a> {
    /// Whether a keyword or an attribute comes next, before a return type.
    pub(super) fn at_leading_attribute(&self) -> bool {
        // The word right before the name can only be the type, if a misspelled one.
        self.at_attribute() && !(self.at(TokenKind::Word) && self.peek().kind == TokenKind::Global)
    }

    /// The attributes between a parameter's type and its name or value. Gives the one that names a
    /// pointee.
    pub(super) fn parameter_attributes(&mut self) -> Parsed<Option<PointeeAttribute>> {
        let mut pointee = None;
        while self.at_parameter_attribute() {
            let keyword = self.word();
            if is_pointee_attribute(keyword) {
                self.bump();
                let ty = self.parenthesized(Self::ty)?;
                pointee = Some(PointeeAttribute { keyword: keyword.into(), ty });
            } else {
                self.skip_attribute()?;
            }
        }
        Ok(pointee)
    }

    pub fn at_parameter_attribute(&self) -> bool {
        self.at_attribute() && !self.at_value_keyword()
    }

    /// Whether an attribute of a function or a call comes next. On a new line it is more likely a
    /// misspelled statement.
    pub fn at_trailing_attribute(&self) -> bool {
        if self.at(TokenKind::AttributeGroup) || self.at(TokenKind::String) {
            return true;
        }
        if !self.at_attribute() {
            return false;
        }
        let has_other_meaning = matches!(self.word(), "to" | "uselistorder" | "uselistorder_bb");
        if has_other_meaning || self.at_instruction() {
            return false;
        }
        !self.starts_line() || self.rest_of_line_is_attributes()
    }

    /// A statement has operands or types in it; a line that continues a list of attributes has only
    /// keywords.
    fn rest_of_line_is_attributes(&self) -> bool {
        let mut ahead = self.lexer.clone();
        let mut end = self.token.span.end;
        loop {
            let token = ahead.next_token();
            if self.has_line_break(end, token.span.start) {
                return true;
            }
            match token.kind {
                TokenKind::Word if !is_type_keyword(self.slice(token)) => end = token.span.end,
                TokenKind::Word
                | TokenKind::Local
                | TokenKind::Global
                | TokenKind::OpenAngle
                | TokenKind::OpenBracket => {
                    return false;
                }
                _ => return true,
            }
        }
    }

    pub fn at_attribute(&self) -> bool {
        match self.token.kind {
            TokenKind::String => true,
            TokenKind::Word => !is_type_keyword(self.word()) && !self.at_statement(),
            _ => false,
        }
    }

    /// An attribute of a function or a global. A bare `comdat` refers to the comdat of the item's
    /// own name.
    pub(super) fn property(&mut self) -> Parsed<Attribute> {
        let is_bare_comdat = self.word() == "comdat" && self.peek().kind != TokenKind::OpenParen;
        if is_bare_comdat && let Some(symbol) = &self.symbol {
            let name = symbol.name.clone();
            let span = Span::at(self.token.span.start);
            self.references.push(Symbol { namespace: Namespace::Comdat, name, span });
        }
        self.attribute()
    }

    /// One attribute. The argument of a keyword is passed over.
    pub fn attribute(&mut self) -> Parsed<Attribute> {
        match self.token.kind {
            TokenKind::AttributeGroup => match self.take_reference(Namespace::Attributes) {
                Name::Number(number) => Ok(Attribute::Group(number)),
                Name::Text(text) => Ok(Attribute::Word(text)),
            },
            TokenKind::String => {
                let (key, value) = self.text_attribute()?;
                Ok(Attribute::Text(key, value))
            }
            _ => Ok(Attribute::Word(self.keyword_attribute()?.into())),
        }
    }

    /// The same, where nothing is kept of it.
    pub(super) fn skip_attribute(&mut self) -> Parsed<()> {
        if self.at(TokenKind::Word) {
            self.keyword_attribute()?;
        } else {
            self.attribute()?;
        }
        Ok(())
    }

    fn keyword_attribute(&mut self) -> Parsed<&'a str> {
        let word = self.word();
        self.expect(TokenKind::Word, "an attribute")?;
        if self.at(TokenKind::OpenParen) {
            self.skip_parentheses()?;
        } else if word == "cc" {
            return Ok(numbered_convention(self.number()?));
        } else if let Some(number) = word.strip_prefix("cc").and_then(|rest| rest.parse().ok()) {
            return Ok(numbered_convention(number));
        } else if self.eat(TokenKind::Equals) || word == "align" {
            self.number::<u64>()?;
        } else if matches!(word, "section" | "partition" | "gc" | "code_model") {
            self.string()?;
        }
        Ok(word)
    }

    /// `"key"="value"`, or `"key"` with an empty value.
    pub fn text_attribute(&mut self) -> Parsed<(SmolStr, SmolStr)> {
        let key = self.string()?;
        let value = if self.eat(TokenKind::Equals) { self.string()? } else { SmolStr::default() };
        Ok((key, value))
    }

    /// `(start, end)`, as `inrange` and `initializes` have it.
    pub fn byte_range(&mut self) -> Parsed<Range<i64>> {
        self.parenthesized(|parser| {
            let start = parser.number()?;
            parser.comma()?;
            Ok(start..parser.number()?)
        })
    }
}

/// `cc 76` and `cc76` are other ways to write `spir_kernel`.
fn numbered_convention(number: u64) -> &'static str {
    match CallingConvention::from_number(number) {
        CallingConvention::SpirFunction => "spir_func",
        CallingConvention::SpirKernel => "spir_kernel",
        _ => "cc",
    }
}

/// Whether the attribute says what a pointer points to, as `byval(T)` does.
pub(crate) fn is_pointee_attribute(keyword: &str) -> bool {
    matches!(keyword, "byval" | "byref" | "sret" | "elementtype" | "inalloca" | "preallocated")
}

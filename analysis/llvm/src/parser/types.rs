//! The syntax of types.

use std::sync::Arc;

use spirv_lens_base::{AddressSpace, MAX_NESTING};

use super::{Parsed, Parser};
use crate::{FloatKind, FunctionType, Namespace, Sequence, TargetType, TokenKind, Type};

/// The widest integer that LLVM has.
const MAX_INTEGER_BITS: u32 = 1 << 23;

const SHARED_SEQUENCES: usize = 8;

impl Parser<'_> {
    pub fn ty(&mut self) -> Parsed<Type> {
        let mut ty = self.base_type()?;
        // Each `(...)` wraps the type so far, which nests it without any recursion here.
        let mut depth = self.depth;
        loop {
            ty = match self.token.kind {
                TokenKind::Star => {
                    self.bump();
                    Type::PTR
                }
                TokenKind::Word if self.word() == "addrspace" => {
                    let space = self.address_space()?.unwrap_or_default();
                    self.expect(TokenKind::Star, "`*`")?;
                    Type::Pointer(space)
                }
                TokenKind::OpenParen if depth >= MAX_NESTING => return self.too_deep(),
                TokenKind::OpenParen => {
                    depth += 1;
                    self.nested(|parser| parser.function_type(ty))?
                }
                _ => return Ok(ty),
            };
        }
    }

    /// `addrspace(N)`, if that comes next.
    pub(super) fn address_space(&mut self) -> Parsed<Option<AddressSpace>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        let number = self.parenthesized(|parser| match parser.token.kind {
            TokenKind::String => parser.string().map(|name| parser.spaces.named(&name)),
            _ => parser.number(),
        })?;
        Ok(Some(AddressSpace(number)))
    }

    fn base_type(&mut self) -> Parsed<Type> {
        match self.token.kind {
            TokenKind::Word => self.keyword_type(),
            TokenKind::Local if !self.at_assignment() => {
                Ok(Type::named(self.take_reference(Namespace::Type)))
            }
            TokenKind::OpenBrace => self.nested(|parser| parser.struct_type(false)),
            TokenKind::OpenBracket => self.nested(Self::array_type),
            TokenKind::OpenAngle => self.nested(Self::vector_or_packed_struct_type),
            _ => self.expected("a type"),
        }
    }

    fn array_type(&mut self) -> Parsed<Type> {
        self.bump();
        let array = self.sequence()?;
        self.expect(TokenKind::CloseBracket, "`]`")?;
        Ok(Type::Array(array))
    }

    fn vector_or_packed_struct_type(&mut self) -> Parsed<Type> {
        self.bump();
        let ty = if self.at(TokenKind::OpenBrace) {
            self.struct_type(true)?
        } else if self.eat_word("vscale") {
            self.expect_word("x")?;
            Type::ScalableVector(self.sequence()?)
        } else {
            Type::Vector(self.sequence()?)
        };
        self.expect(TokenKind::CloseAngle, "`>`")?;
        Ok(ty)
    }

    fn keyword_type(&mut self) -> Parsed<Type> {
        if self.eat_word("ptr") {
            return Ok(Type::Pointer(self.address_space()?.unwrap_or_default()));
        }
        if let Some(ty) = self.eat_keyword(primitive) {
            return Ok(ty);
        }
        if !self.at_item() && self.eat_word("target") {
            return self.nested(|parser| parser.parenthesized(Self::target_type));
        }
        self.expected("a type")
    }

    /// `4 x float`.
    fn sequence(&mut self) -> Parsed<Arc<Sequence>> {
        let length = self.number()?;
        self.expect_word("x")?;
        let sequence = Sequence { length, element: self.ty()? };
        if let Some(known) = self.sequences.iter().find(|known| ***known == sequence) {
            return Ok(known.clone());
        }
        let sequence = Arc::new(sequence);
        self.sequences.truncate(SHARED_SEQUENCES - 1);
        self.sequences.insert(0, sequence.clone());
        Ok(sequence)
    }

    fn struct_type(&mut self, packed: bool) -> Parsed<Type> {
        self.bump();
        Ok(Type::structure(self.list(TokenKind::CloseBrace, Self::ty)?, packed))
    }

    fn function_type(&mut self, result: Type) -> Parsed<Type> {
        let mut function = FunctionType { result, parameters: Vec::new(), variadic: false };
        self.parenthesized_list(|parser| {
            if parser.eat(TokenKind::Ellipsis) {
                function.variadic = true;
            } else {
                function.parameters.push(parser.ty()?);
            }
            Ok(())
        })?;
        Ok(Type::Function(Arc::new(function)))
    }

    fn target_type(&mut self) -> Parsed<Type> {
        let mut target =
            TargetType { name: self.string()?, types: Vec::new(), integers: Vec::new() };
        while self.eat(TokenKind::Comma) {
            if self.at(TokenKind::Integer) {
                target.integers.push(self.number()?);
            } else {
                target.types.push(self.ty()?);
            }
        }
        Ok(Type::Target(Arc::new(target)))
    }
}

/// Whether a type can start with this word.
pub fn is_type_keyword(word: &str) -> bool {
    matches!(word, "ptr" | "target") || primitive(word).is_some()
}

fn primitive(word: &str) -> Option<Type> {
    let width = || word[1..].parse().ok().filter(|bits| (1..=MAX_INTEGER_BITS).contains(bits));
    match word.as_bytes() {
        [b'i', b'0'..=b'9', ..] => width().map(Type::Integer),
        [b'b', b'0'..=b'9', ..] => width().map(Type::Byte),
        b"void" => Some(Type::Void),
        b"label" => Some(Type::Label),
        b"metadata" => Some(Type::Metadata),
        b"token" => Some(Type::Token),
        b"x86_amx" => Some(Type::X86Amx),
        _ => FloatKind::from_keyword(word).map(Type::Float),
    }
}

impl Type {
    /// The type that `text` starts with, and the length of its text.
    pub fn parse_prefix(text: &str) -> Option<(Self, u32)> {
        let mut parser = Parser::new(text);
        let ty = parser.ty().ok()?;
        Some((ty, parser.end))
    }
}

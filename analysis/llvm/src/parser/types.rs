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
        // Nearly every type is one of these three, with nothing after it.
        if self.eat_word("ptr") {
            let space = self.address_space()?.unwrap_or_default();
            return self.with_suffixes(Type::Pointer(space));
        }
        if let Some(bits) = self.eat_keyword(|word| width_after('i', word)) {
            return self.with_suffixes(Type::Integer(bits));
        }
        if let Some(kind) = self.eat_keyword(FloatKind::from_keyword) {
            return self.with_suffixes(Type::Float(kind));
        }
        let ty = self.base_type()?;
        self.with_suffixes(ty)
    }

    #[inline(always)]
    fn with_suffixes(&mut self, ty: Type) -> Parsed<Type> {
        if self.at_suffix() { self.suffixes(ty) } else { Ok(ty) }
    }

    /// Whether `*`, `addrspace(1)*` or a list of parameters comes next.
    #[inline(always)]
    fn at_suffix(&self) -> bool {
        self.at(TokenKind::Star) || self.at(TokenKind::OpenParen) || self.word() == "addrspace"
    }

    #[inline(never)]
    fn suffixes(&mut self, mut ty: Type) -> Parsed<Type> {
        // Each `(...)` wraps the type so far, which nests it without any recursion here.
        let mut depth = self.depth;
        while self.at_suffix() {
            if !self.at(TokenKind::OpenParen) {
                let space = self.address_space()?.unwrap_or_default();
                self.expect(TokenKind::Star, "`*`")?;
                ty = Type::Pointer(space);
            } else if depth < MAX_NESTING {
                depth += 1;
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else {
                return self.too_deep();
            }
        }
        Ok(ty)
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
            Type::ScalableVector(self.lanes()?)
        } else {
            Type::Vector(self.lanes()?)
        };
        self.expect(TokenKind::CloseAngle, "`>`")?;
        Ok(ty)
    }

    /// The `4 x float` of a vector.
    fn lanes(&mut self) -> Parsed<Arc<Sequence>> {
        let length = self.token.span;
        let lanes = self.sequence()?;
        if lanes.length == 0 {
            return self.fail(length, "a vector needs at least one element");
        }
        Ok(lanes)
    }

    fn keyword_type(&mut self) -> Parsed<Type> {
        if let Some(ty) = self.eat_keyword(rare_primitive) {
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
    matches!(word, "ptr" | "target")
        || width_after('i', word).is_some()
        || FloatKind::from_keyword(word).is_some()
        || rare_primitive(word).is_some()
}

/// The 32 in `i32`.
#[inline]
fn width_after(letter: char, word: &str) -> Option<u32> {
    let bits = word.strip_prefix(letter)?.parse().ok()?;
    (1..=MAX_INTEGER_BITS).contains(&bits).then_some(bits)
}

/// One that is neither a pointer, an integer nor a float.
fn rare_primitive(word: &str) -> Option<Type> {
    match word {
        "void" => Some(Type::Void),
        "label" => Some(Type::Label),
        "metadata" => Some(Type::Metadata),
        "token" => Some(Type::Token),
        "x86_amx" => Some(Type::X86Amx),
        _ => width_after('b', word).map(Type::Byte),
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

//! Operands and constants.

use super::{Parsed, Parser};
use crate::{Detail, Namespace, Opcode, Operand, Operation, TokenKind, Type, Value};

impl Parser<'_> {
    /// A type and a value.
    pub fn operand(&mut self) -> Parsed<Operand> {
        let start = self.token.span.start;
        let ty = self.ty()?;
        self.value_after(ty, start)
    }

    /// A value whose type is implied.
    pub(super) fn value(&mut self, ty: Type) -> Parsed<Operand> {
        self.value_after(ty, self.token.span.start)
    }

    /// A value whose type has been read from `type_start` on.
    pub(super) fn value_after(&mut self, ty: Type, type_start: u32) -> Parsed<Operand> {
        let start = self.token.span.start;
        let value = match self.token.kind {
            _ if matches!(ty, Type::Metadata) => Value::Metadata(Box::new(self.metadata()?)),
            TokenKind::Local | TokenKind::Global if self.at_assignment() => {
                return self.expected("a value");
            }
            TokenKind::Local => {
                let token = self.bump();
                Value::Local(self.locals.mention(&self.name(token), token.span))
            }
            TokenKind::Global => Value::Global(self.take_reference(Namespace::Global)),
            TokenKind::Integer => {
                let token = self.bump();
                match small_integer(self.slice(token), &ty) {
                    Some(integer) => Value::Integer(integer),
                    None => Value::Literal,
                }
            }
            TokenKind::Float | TokenKind::Bytes => {
                self.bump();
                Value::Literal
            }
            TokenKind::OpenBrace | TokenKind::OpenBracket | TokenKind::OpenAngle => {
                self.nested(Self::aggregate)?
            }
            TokenKind::Word => self.nested(Self::keyword_value)?,
            _ => return self.expected("a value"),
        };
        Ok(Operand { ty, value, span: self.span_from(start), start: type_start })
    }

    fn aggregate(&mut self) -> Parsed<Value> {
        let elements = match self.bump().kind {
            TokenKind::OpenBrace => self.list(TokenKind::CloseBrace, Self::operand)?,
            TokenKind::OpenBracket => self.list(TokenKind::CloseBracket, Self::operand)?,
            // After `<`: a packed struct, or else a vector.
            _ if self.eat(TokenKind::OpenBrace) => {
                let members = self.list(TokenKind::CloseBrace, Self::operand)?;
                self.expect(TokenKind::CloseAngle, "`>`")?;
                members
            }
            _ => self.list(TokenKind::CloseAngle, Self::operand)?,
        };
        Ok(Value::Aggregate(elements.into()))
    }

    fn keyword_value(&mut self) -> Parsed<Value> {
        let word = self.word();
        if !self.at_value_keyword() {
            return self.expected("a value");
        }
        self.bump();
        Ok(match word {
            "true" => Value::Integer(1),
            "false" => Value::Integer(0),
            "null" | "none" | "zeroinitializer" => Value::Zero,
            "undef" | "poison" => Value::Undefined,
            "splat" => Value::Splat(Box::new(self.parenthesized(Self::operand)?)),
            "dso_local_equivalent" | "no_cfi" => Value::Wrapped([self.value(Type::PTR)?].into()),
            "ptrauth" => Value::Wrapped(self.parenthesized_list(Self::operand)?.into()),
            "blockaddress" => self.parenthesized(Self::block_address)?,
            "asm" => self.inline_assembly()?,
            _ => Value::Expression(Box::new(self.constant_expression(word)?)),
        })
    }

    /// The `@function, %block` of a `blockaddress`. The block is no local of this item.
    fn block_address(&mut self) -> Parsed<Value> {
        let function = self.value(Type::PTR)?;
        self.comma()?;
        self.expect(TokenKind::Local, "a block")?;
        Ok(Value::Wrapped([function].into()))
    }

    /// What follows `asm`.
    fn inline_assembly(&mut self) -> Parsed<Value> {
        while matches!(self.word(), "sideeffect" | "alignstack" | "inteldialect" | "unwind") {
            self.bump();
        }
        self.string()?;
        self.comma()?;
        self.string()?;
        Ok(Value::InlineAssembly)
    }

    pub(super) fn at_value_keyword(&self) -> bool {
        match self.word() {
            "true"
            | "false"
            | "null"
            | "none"
            | "zeroinitializer"
            | "undef"
            | "poison"
            | "splat"
            | "asm"
            | "dso_local_equivalent"
            | "no_cfi"
            | "ptrauth"
            | "blockaddress" => true,
            word => Opcode::from_keyword(word).is_some_and(has_constant_form),
        }
    }

    /// What follows the keyword of a constant expression.
    pub(super) fn constant_expression(&mut self, keyword: &str) -> Parsed<Operation> {
        let Some(opcode) = Opcode::from_keyword(keyword) else {
            return self.expected("a constant");
        };
        let flags = self.flags();
        if self.eat_word("inrange") {
            self.skip_parentheses()?;
        }
        let operation = self.parenthesized(|parser| match opcode {
            Opcode::GetElementPtr => parser.get_element_ptr(),
            _ if opcode.is_cast() => parser.cast(opcode),
            _ if opcode.is_binary() => {
                let operands = parser.operands(2)?;
                Ok(Operation::new(opcode, operands[0].ty.clone(), operands, Detail::None))
            }
            _ => parser.vector_operation(opcode),
        })?;
        Ok(Operation { flags, ..operation })
    }
}

/// Whether LLVM 20 or later has a constant expression with this opcode.
fn has_constant_form(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        GetElementPtr
            | Trunc
            | PtrToInt
            | PtrToAddr
            | IntToPtr
            | BitCast
            | AddrSpaceCast
            | Add
            | Sub
            | Mul
            | Xor
            | ExtractElement
            | InsertElement
            | ShuffleVector
    )
}

/// The value of an integer token in the type `ty`, if it fits 64 bits. As in LLVM, bits past the
/// width are dropped, and the highest one that is left is the sign: `i8 255` is `i8 -1`.
fn small_integer(text: &str, ty: &Type) -> Option<i64> {
    let written = if let Some(digits) = text.strip_prefix("s0x") {
        // The highest bit that is set is the sign.
        let bits = u64::from_str_radix(digits, 16).ok()?;
        signed(bits.into(), bits.checked_ilog2().unwrap_or(0) + 1)
    } else if let Some(digits) = text.strip_prefix("u0x") {
        i128::from_str_radix(digits, 16).ok()?
    } else {
        text.parse().ok()?
    };
    let value = match *ty {
        Type::Integer(1) => written & 1,
        Type::Integer(width) | Type::Byte(width) => signed(written, width),
        _ => signed(written, i64::BITS),
    };
    value.try_into().ok()
}

/// The lowest `width` bits, read as a signed number.
fn signed(bits: i128, width: u32) -> i128 {
    let unused = i128::BITS.saturating_sub(width);
    bits << unused >> unused
}

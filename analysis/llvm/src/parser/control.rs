//! Terminators and exception handling.

use super::{Parsed, Parser};
use crate::{Detail, Opcode, Operand, Operation, TokenKind, Type};

impl Parser<'_> {
    pub(super) fn branch(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let operands = match opcode {
            Opcode::Unreachable => Vec::new(),
            // `void (` starts a function type, as in `ret void ()* @f`.
            Opcode::Ret if self.word() == "void" && self.peek().kind != TokenKind::OpenParen => {
                self.bump();
                Vec::new()
            }
            Opcode::Br if self.word() == "label" => self.operands(1)?,
            Opcode::Br => self.operands(3)?,
            Opcode::Switch => {
                let mut operands = self.operands(2)?;
                self.expect(TokenKind::OpenBracket, "`[`")?;
                while !self.eat(TokenKind::CloseBracket) {
                    operands.extend(self.operands(2)?);
                }
                operands
            }
            Opcode::IndirectBr => {
                let mut operands = self.operands(1)?;
                self.comma()?;
                operands.extend(self.bracketed_operands()?);
                operands
            }
            _ => self.operands(1)?,
        };
        Ok(Operation::new(opcode, Type::Void, operands, Detail::None))
    }

    pub(super) fn exception_handling(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let mut operands = Vec::new();
        let ty = match opcode {
            Opcode::LandingPad => {
                let ty = self.ty()?;
                self.eat_word("cleanup");
                while self.eat_word("catch") || self.eat_word("filter") {
                    operands.push(self.operand()?);
                }
                ty
            }
            Opcode::CatchRet | Opcode::CleanupRet => {
                self.expect_word("from")?;
                operands.push(self.value(Type::Token)?);
                if opcode == Opcode::CatchRet {
                    self.expect_word("to")?;
                    operands.push(self.operand()?);
                }
                Type::Void
            }
            _ => {
                self.expect_word("within")?;
                operands.push(self.value(Type::Token)?);
                operands.extend(self.bracketed_operands()?);
                Type::Token
            }
        };
        if matches!(opcode, Opcode::CleanupRet | Opcode::CatchSwitch) {
            self.unwind_destination(&mut operands)?;
        }
        Ok(Operation::new(opcode, ty, operands, Detail::None))
    }

    /// `unwind label %block`, or `unwind to caller`, which adds no operand.
    pub(super) fn unwind_destination(&mut self, operands: &mut Vec<Operand>) -> Parsed<()> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            return self.expect_word("caller");
        }
        operands.push(self.operand()?);
        Ok(())
    }

    pub(super) fn bracketed_operands(&mut self) -> Parsed<Vec<Operand>> {
        self.expect(TokenKind::OpenBracket, "`[`")?;
        self.list(TokenKind::CloseBracket, Self::operand)
    }
}

//! `call`, `invoke` and `callbr`.

use super::{Parsed, Parser};
use crate::{Call, Detail, Opcode, Operand, Operation, TokenKind, Type};

impl Parser<'_> {
    pub(super) fn call(&mut self, opcode: Opcode) -> Parsed<Operation> {
        while self.at_leading_attribute() {
            self.skip_attribute()?;
        }
        let mut call = Call { argument_count: 0, function_type: None, pointees: Vec::new() };
        let mut ty = self.ty()?;
        if let Type::Function(function) = &ty {
            let result = function.result.clone();
            call.function_type = Some(ty);
            ty = result;
        }
        let first = self.operands.len();
        let callee = self.value(Type::PTR)?;
        self.operands.push(callee);
        self.parenthesized_list(|parser| parser.argument(&mut call))?;
        let mut operands = self.take_operands(first);
        while self.at_trailing_attribute() {
            self.skip_attribute()?;
        }
        if self.eat(TokenKind::OpenBracket) {
            self.list(TokenKind::CloseBracket, |parser| parser.bundle(&mut operands))?;
        }
        if opcode != Opcode::Call {
            self.expect_word("to")?;
            operands.push(self.operand()?);
            if opcode == Opcode::Invoke {
                self.unwind_destination(&mut operands)?;
            } else {
                operands.extend(self.bracketed_operands()?);
            }
        }
        Ok(Operation::new(opcode, ty, operands, Detail::Call(Box::new(call))))
    }

    fn argument(&mut self, call: &mut Call) -> Parsed<()> {
        // A `musttail` call passes on its caller's variadic arguments so.
        if self.eat(TokenKind::Ellipsis) {
            return Ok(());
        }
        let start = self.token.span.start;
        let ty = self.ty()?;
        if ty != Type::Metadata
            && let Some(pointee) = self.parameter_attributes()?
        {
            call.pointees.push((call.argument_count, pointee));
        }
        let argument = self.value_after(ty, start)?;
        self.operands.push(argument);
        call.argument_count += 1;
        Ok(())
    }

    /// `"tag"(i32 %a, i32 %b)`.
    fn bundle(&mut self, operands: &mut Vec<Operand>) -> Parsed<()> {
        self.string()?;
        operands.extend(self.parenthesized_list(Self::operand)?);
        Ok(())
    }
}

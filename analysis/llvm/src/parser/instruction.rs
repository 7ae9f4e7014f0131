//! The operands of an instruction, and the type of its result. Calls, control flow and memory have
//! files of their own.

use super::{Parsed, Parser, take_exactly};
use crate::keywords::{FloatPredicate, IntegerPredicate, TailCall};
use crate::{Detail, Flags, Opcode, Operand, Operation, TokenKind, Type};

impl Operation {
    pub(super) fn new(
        opcode: Opcode,
        ty: Type,
        operands: impl Into<Box<[Operand]>>,
        detail: Detail,
    ) -> Self {
        Self { opcode, flags: Flags::empty(), ty, operands: operands.into(), detail }
    }
}

impl Parser<'_> {
    /// An instruction from its opcode to its last operand.
    pub(super) fn operation(&mut self, is_named: bool) -> Parsed<Operation> {
        self.eat_keyword(TailCall::from_keyword);
        let Some(opcode) = self.eat_keyword(Opcode::from_keyword) else {
            return if is_named {
                self.expected("an instruction")
            } else {
                self.unexpected("an instruction")
            };
        };
        let flags = self.flags();
        let operation = match opcode {
            _ if opcode.is_binary() => self.binary(opcode),
            _ if opcode.is_cast() => self.cast(opcode),
            Opcode::ICmp | Opcode::FCmp => self.comparison(opcode),
            Opcode::GetElementPtr => self.get_element_ptr(),
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => self.call(opcode),
            Opcode::Load | Opcode::Store | Opcode::CmpXchg | Opcode::AtomicRmw | Opcode::Fence => {
                self.memory_access(opcode, flags)
            }
            Opcode::Alloca => self.alloca(),
            Opcode::Phi => self.phi(),
            Opcode::ExtractValue | Opcode::InsertValue => self.aggregate_operation(opcode),
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => {
                self.vector_operation(opcode)
            }
            Opcode::FNeg | Opcode::Freeze => self.unary(opcode),
            Opcode::Select => self.select(),
            Opcode::VAArg => self.variadic_argument(),
            Opcode::Ret
            | Opcode::Br
            | Opcode::Switch
            | Opcode::IndirectBr
            | Opcode::Resume
            | Opcode::Unreachable => self.branch(opcode),
            _ => self.exception_handling(opcode),
        }?;
        Ok(Operation { flags, ..operation })
    }

    pub fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.eat_keyword(Flags::from_keyword) {
            flags |= flag;
        }
        flags
    }

    /// `count` operands with commas between them.
    pub(super) fn operands(&mut self, count: usize) -> Parsed<Vec<Operand>> {
        let mut operands = Vec::with_capacity(count);
        for index in 0..count {
            if index > 0 {
                self.comma()?;
            }
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    /// Those that have been pushed since the stack had `start` many.
    pub(super) fn take_operands(&mut self, start: usize) -> Vec<Operand> {
        take_exactly(&mut self.operands, start)
    }

    /// Takes a comma, unless it leads to the instruction's attachments.
    pub(super) fn more_operands(&mut self) -> bool {
        if !self.at(TokenKind::Comma) || self.peek().kind == TokenKind::MetadataName {
            return false;
        }
        self.bump();
        true
    }

    fn unary(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let operand = self.operand()?;
        Ok(Operation::new(opcode, operand.ty.clone(), [operand], Detail::None))
    }

    fn binary(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let left = self.operand()?;
        self.comma()?;
        let right = self.value(left.ty.clone())?;
        Ok(Operation::new(opcode, left.ty.clone(), [left, right], Detail::None))
    }

    fn comparison(&mut self, opcode: Opcode) -> Parsed<Operation> {
        if opcode == Opcode::ICmp {
            if self.eat_keyword(IntegerPredicate::from_keyword).is_none() {
                return self.expected("a predicate, such as `eq` or `slt`");
            }
        } else if self.eat_keyword(FloatPredicate::from_keyword).is_none() {
            return self.expected("a predicate, such as `oeq` or `olt`");
        }
        let operation = self.binary(opcode)?;
        Ok(Operation { ty: operation.ty.with_scalar(Type::I1), ..operation })
    }

    fn select(&mut self) -> Parsed<Operation> {
        let operands = self.operands(3)?;
        let ty = operands[2].ty.clone();
        Ok(Operation::new(Opcode::Select, ty, operands, Detail::None))
    }

    fn variadic_argument(&mut self) -> Parsed<Operation> {
        let list = self.operand()?;
        self.comma()?;
        Ok(Operation::new(Opcode::VAArg, self.ty()?, [list], Detail::None))
    }

    pub(super) fn cast(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let source = self.operand()?;
        self.expect_word("to")?;
        Ok(Operation::new(opcode, self.ty()?, [source], Detail::None))
    }

    pub(super) fn vector_operation(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let count = if opcode == Opcode::ExtractElement { 2 } else { 3 };
        let operands = self.operands(count)?;
        let vector = &operands[0].ty;
        let ty = match opcode {
            Opcode::ExtractElement => vector.scalar().clone(),
            Opcode::InsertElement => vector.clone(),
            // A shuffle has as many lanes as its mask.
            _ => operands[2].ty.with_scalar(vector.scalar().clone()),
        };
        Ok(Operation::new(opcode, ty, operands, Detail::None))
    }

    fn aggregate_operation(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let count = if opcode == Opcode::ExtractValue { 1 } else { 2 };
        let operands = self.operands(count)?;
        self.comma()?;
        let mut indices: Vec<u32> = vec![self.number()?];
        while self.more_operands() {
            indices.push(self.number()?);
        }
        let mut ty = &operands[0].ty;
        if opcode == Opcode::ExtractValue {
            for &index in &indices {
                // Only the whole module knows the members of a named type.
                ty = ty.member(index.into()).unwrap_or(&Type::Unknown);
            }
        }
        Ok(Operation::new(opcode, ty.clone(), operands, Detail::Indices(indices.into())))
    }

    fn phi(&mut self) -> Parsed<Operation> {
        let ty = self.ty()?;
        let first = self.operands.len();
        let mut incoming = Vec::new();
        let mut more = self.at(TokenKind::OpenBracket);
        while more {
            let open = self.expect(TokenKind::OpenBracket, "`[`")?;
            let value = self.value(ty.clone())?;
            self.comma()?;
            let block = self.value(Type::Label)?;
            self.operands.extend([value, block]);
            self.expect(TokenKind::CloseBracket, "`]`")?;
            incoming.push(self.span_from(open.span.start));
            more = self.more_operands();
        }
        Ok(Operation::new(
            Opcode::Phi,
            ty,
            self.take_operands(first),
            Detail::Incoming(incoming.into()),
        ))
    }
}

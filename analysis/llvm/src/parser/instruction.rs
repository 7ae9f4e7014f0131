//! The operands of each instruction, and the type of its result.

use super::{Parsed, Parser};
use crate::{Call, Detail, Flags, Memory, Opcode, Operand, Operation, Ordering, TokenKind, Type};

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
        if matches!(self.word(), "tail" | "musttail" | "notail") {
            self.bump();
        }
        let Some(opcode) = Opcode::from_keyword(self.word()) else {
            return if is_named {
                self.expected("an instruction")
            } else {
                self.unexpected("an instruction")
            };
        };
        self.bump();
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
            Opcode::FNeg | Opcode::Freeze | Opcode::Select => {
                let operands = self.operands(if opcode == Opcode::Select { 3 } else { 1 })?;
                Ok(Operation::new(
                    opcode,
                    operands[operands.len() - 1].ty.clone(),
                    operands,
                    Detail::None,
                ))
            }
            Opcode::VAArg => {
                let list = self.operand()?;
                self.comma()?;
                Ok(Operation::new(opcode, self.ty()?, [list], Detail::None))
            }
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
        while let Some(flag) = Flags::from_keyword(self.word()) {
            self.bump();
            flags |= flag;
        }
        flags
    }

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

    /// Takes a comma, unless it leads to the instruction's attachments.
    fn more_operands(&mut self) -> bool {
        self.at(TokenKind::Comma)
            && self.peek().kind != TokenKind::MetadataName
            && self.eat(TokenKind::Comma)
    }

    fn binary(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let left = self.operand()?;
        self.comma()?;
        let right = self.value(left.ty.clone())?;
        Ok(Operation::new(opcode, left.ty.clone(), [left, right], Detail::None))
    }

    fn comparison(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let (predicates, what): (&[&str], _) = if opcode == Opcode::ICmp {
            (
                &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"],
                "a predicate, such as `eq` or `slt`",
            )
        } else {
            let predicates = &[
                "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
                "une", "uno", "true", "false",
            ];
            (predicates, "a predicate, such as `oeq` or `olt`")
        };
        if !predicates.contains(&self.word()) {
            return self.expected(what);
        }
        self.bump();
        let operation = self.binary(opcode)?;
        Ok(Operation { ty: operation.ty.with_scalar(Type::I1), ..operation })
    }

    pub(super) fn cast(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let source = self.operand()?;
        self.expect_word("to")?;
        Ok(Operation::new(opcode, self.ty()?, [source], Detail::None))
    }

    pub(super) fn get_element_ptr(&mut self) -> Parsed<Operation> {
        let element = self.ty()?;
        self.comma()?;
        let mut operands = Vec::with_capacity(2);
        operands.push(self.operand()?);
        while self.more_operands() {
            operands.push(self.operand()?);
        }
        // One vector among the operands makes the result a vector of pointers.
        let pointer = operands[0].ty.scalar();
        let widest = operands
            .iter()
            .map(|operand| &operand.ty)
            .find(|ty| ty.scalar() != *ty)
            .unwrap_or(pointer);
        let ty = widest.with_scalar(pointer.clone());
        Ok(Operation::new(Opcode::GetElementPtr, ty, operands, Detail::Element(element)))
    }

    pub(super) fn vector_operation(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let operands = self.operands(if opcode == Opcode::ExtractElement { 2 } else { 3 })?;
        let vector = &operands[0].ty;
        let ty = match opcode {
            Opcode::ExtractElement => vector.scalar().clone(),
            Opcode::InsertElement => vector.clone(),
            _ => operands[2].ty.with_scalar(vector.scalar().clone()),
        };
        Ok(Operation::new(opcode, ty, operands, Detail::None))
    }

    fn aggregate_operation(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let operands = self.operands(if opcode == Opcode::ExtractValue { 1 } else { 2 })?;
        self.comma()?;
        let mut indices: Vec<u32> = vec![self.number()?];
        while self.more_operands() {
            indices.push(self.number()?);
        }
        let path: &[u32] = if opcode == Opcode::ExtractValue { &indices } else { &[] };
        let ty = path.iter().try_fold(&operands[0].ty, |ty, &index| ty.member(index.into()));
        Ok(Operation::new(
            opcode,
            ty.cloned().unwrap_or(Type::Unknown),
            operands,
            Detail::Indices(indices.into()),
        ))
    }

    fn alloca(&mut self) -> Parsed<Operation> {
        let allocated = self.ty()?;
        let (mut operands, mut space) = (Vec::new(), Default::default());
        while self.more_operands() {
            if self.eat_word("align") {
                self.number::<u64>()?;
            } else if let Some(given) = self.address_space()? {
                space = given;
            } else {
                operands.push(self.operand()?);
            }
        }
        Ok(Operation::new(
            Opcode::Alloca,
            Type::Pointer(space),
            operands,
            Detail::Element(allocated),
        ))
    }

    fn memory_access(&mut self, opcode: Opcode, flags: Flags) -> Parsed<Operation> {
        let mut memory = Memory::default();
        let (ty, operands) = match opcode {
            Opcode::Load => {
                let ty = self.ty()?;
                self.comma()?;
                (ty, self.operands(1)?)
            }
            Opcode::Store => (Type::Void, self.operands(2)?),
            Opcode::CmpXchg => {
                let operands = self.operands(3)?;
                (Type::structure(vec![operands[1].ty.clone(), Type::I1], false), operands)
            }
            Opcode::AtomicRmw => {
                if super::types::is_type_keyword(self.word()) {
                    return self.expected("an operation, such as `add`");
                }
                memory.operation =
                    Some(self.expect(TokenKind::Word, "an operation, such as `add`")?.span);
                let operands = self.operands(2)?;
                (operands[1].ty.clone(), operands)
            }
            _ => (Type::Void, Vec::new()),
        };
        if flags.contains(Flags::ATOMIC) || !matches!(opcode, Opcode::Load | Opcode::Store) {
            self.sync_scope()?;
            memory.ordering = Some(self.ordering()?);
            if opcode == Opcode::CmpXchg {
                self.ordering()?;
            }
        }
        if self.more_operands() {
            self.expect_word("align")?;
            memory.align = Some(self.number()?);
        }
        Ok(Operation::new(opcode, ty, operands, Detail::Memory(memory)))
    }

    /// The name in `syncscope("name")`, if that comes next.
    pub fn sync_scope(&mut self) -> Parsed<Option<smol_str::SmolStr>> {
        if !self.eat_word("syncscope") {
            return Ok(None);
        }
        self.parenthesized(Self::string).map(Some)
    }

    fn ordering(&mut self) -> Parsed<Ordering> {
        let Some(ordering) = Ordering::from_keyword(self.word()) else {
            return self.expected("a memory ordering, such as `monotonic`");
        };
        self.bump();
        Ok(ordering)
    }

    fn phi(&mut self) -> Parsed<Operation> {
        let ty = self.ty()?;
        let (mut operands, mut incoming) = (Vec::new(), Vec::new());
        let mut more = self.at(TokenKind::OpenBracket);
        while more {
            let open = self.expect(TokenKind::OpenBracket, "`[`")?;
            operands.push(self.value(ty.clone())?);
            self.comma()?;
            operands.push(self.value(Type::Label)?);
            self.expect(TokenKind::CloseBracket, "`]`")?;
            incoming.push(self.span_from(open.span.start));
            more = self.more_operands();
        }
        Ok(Operation::new(Opcode::Phi, ty, operands, Detail::Incoming(incoming.into())))
    }

    fn call(&mut self, opcode: Opcode) -> Parsed<Operation> {
        self.leading_attributes(drop)?;
        let (ty, function_type) = match self.ty()? {
            Type::Function(function) => (function.result.clone(), Some(Type::Function(function))),
            result => (result, None),
        };
        let mut operands = Vec::with_capacity(4);
        operands.push(self.value(Type::PTR)?);
        let mut pointees = Vec::new();
        self.expect(TokenKind::OpenParen, "`(`")?;
        self.list(TokenKind::CloseParen, |parser| {
            if parser.eat(TokenKind::Ellipsis) {
                return Ok(());
            }
            let start = parser.token.span.start;
            let ty = parser.ty()?;
            if ty != Type::Metadata {
                pointees.extend(
                    parser
                        .parameter_attributes()?
                        .map(|pointee| (operands.len() as u32 - 1, pointee)),
                );
            }
            operands.push(Operand { start, ..parser.value(ty)? });
            Ok(())
        })?;
        let call = Call { argument_count: operands.len() as u32 - 1, function_type, pointees };
        while self.at_trailing_attribute() {
            self.attribute()?;
        }
        if self.eat(TokenKind::OpenBracket) {
            self.list(TokenKind::CloseBracket, |parser| {
                parser.string()?;
                parser.expect(TokenKind::OpenParen, "`(`")?;
                operands.extend(parser.list(TokenKind::CloseParen, Self::operand)?);
                Ok(())
            })?;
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

    fn bracketed_operands(&mut self) -> Parsed<Vec<Operand>> {
        self.expect(TokenKind::OpenBracket, "`[`")?;
        self.list(TokenKind::CloseBracket, Self::operand)
    }

    fn branch(&mut self, opcode: Opcode) -> Parsed<Operation> {
        let operands = match opcode {
            Opcode::Unreachable => Vec::new(),
            Opcode::Ret if self.word() == "void" && self.peek().kind != TokenKind::OpenParen => {
                self.bump();
                Vec::new()
            }
            Opcode::Br => self.operands(if self.word() == "label" { 1 } else { 3 })?,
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

    fn exception_handling(&mut self, opcode: Opcode) -> Parsed<Operation> {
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

    fn unwind_destination(&mut self, operands: &mut Vec<Operand>) -> Parsed<()> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            return self.expect_word("caller");
        }
        operands.push(self.operand()?);
        Ok(())
    }
}

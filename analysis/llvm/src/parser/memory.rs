//! The instructions that allocate, address and access memory.

use smol_str::SmolStr;
use spirv_lens_base::{AddressSpace, Span};

use super::types::is_type_keyword;
use super::{Parsed, Parser};
use crate::{Detail, Flags, Memory, Opcode, Operation, Ordering, TokenKind, Type};

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Parsed<Operation> {
        let allocated = Detail::Element(self.ty()?);
        let mut operands = Vec::new();
        let mut space = AddressSpace::default();
        while self.more_operands() {
            if self.eat_word("align") {
                self.number::<u64>()?;
            } else if let Some(given) = self.address_space()? {
                space = given;
            } else {
                operands.push(self.operand()?);
            }
        }
        Ok(Operation::new(Opcode::Alloca, Type::Pointer(space), operands, allocated))
    }

    pub(super) fn get_element_ptr(&mut self) -> Parsed<Operation> {
        let element = self.ty()?;
        self.comma()?;
        let first = self.operands.len();
        loop {
            let operand = self.operand()?;
            self.operands.push(operand);
            if !self.more_operands() {
                break;
            }
        }
        let operands = self.take_operands(first);
        // One vector among the operands makes the result a vector of pointers.
        let pointer = operands[0].ty.scalar().clone();
        let ty = match operands.iter().find(|operand| operand.ty.is_vector()) {
            Some(vector) => vector.ty.with_scalar(pointer),
            None => pointer,
        };
        Ok(Operation::new(Opcode::GetElementPtr, ty, operands, Detail::Element(element)))
    }

    /// A `load`, a `store`, a `cmpxchg`, an `atomicrmw` or a `fence`.
    pub(super) fn memory_access(&mut self, opcode: Opcode, flags: Flags) -> Parsed<Operation> {
        let mut memory = Memory::default();
        let mut operands = Vec::new();
        let mut ty = Type::Void;
        match opcode {
            Opcode::Load => {
                ty = self.ty()?;
                self.comma()?;
                operands = self.operands(1)?;
            }
            Opcode::Store => operands = self.operands(2)?,
            Opcode::CmpXchg => {
                operands = self.operands(3)?;
                ty = Type::structure(vec![operands[1].ty.clone(), Type::I1], false);
            }
            Opcode::AtomicRmw => {
                memory.operation = Some(self.atomic_operation()?);
                operands = self.operands(2)?;
                ty = operands[1].ty.clone();
            }
            _ => {}
        }
        let is_always_atomic = !matches!(opcode, Opcode::Load | Opcode::Store);
        if is_always_atomic || flags.contains(Flags::ATOMIC) {
            self.sync_scope()?;
            memory.ordering = Some(self.ordering()?);
            if opcode == Opcode::CmpXchg {
                let _on_failure = self.ordering()?;
            }
        }
        if self.more_operands() {
            self.expect_word("align")?;
            memory.align = Some(self.number()?);
        }
        Ok(Operation::new(opcode, ty, operands, Detail::Memory(memory)))
    }

    /// Takes any word that is no type, since LLVM keeps adding operations.
    fn atomic_operation(&mut self) -> Parsed<Span> {
        if !self.at(TokenKind::Word) || is_type_keyword(self.word()) {
            return self.expected("an operation, such as `add`");
        }
        Ok(self.bump().span)
    }

    /// The name in `syncscope("name")`, if that comes next.
    pub fn sync_scope(&mut self) -> Parsed<Option<SmolStr>> {
        if !self.eat_word("syncscope") {
            return Ok(None);
        }
        self.parenthesized(Self::string).map(Some)
    }

    fn ordering(&mut self) -> Parsed<Ordering> {
        match self.eat_keyword(Ordering::from_keyword) {
            Some(ordering) => Ok(ordering),
            None => self.expected("a memory ordering, such as `monotonic`"),
        }
    }
}

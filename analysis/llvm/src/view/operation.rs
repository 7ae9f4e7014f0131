//! The keywords of an instruction or a constant expression.

use std::ops::Range;

use smol_str::SmolStr;
use spirv_lens_base::Span;

use super::item::ItemView;
use crate::flags::OperationFlags;
use crate::keywords::{AtomicOperation, FloatPredicate, IntegerPredicate, TailCall};
use crate::parser::Parser;
use crate::{Detail, Instruction, Opcode, Operand, Operation, Ordering, TokenKind, Value};

/// An instruction or a constant expression, with the place where it is written.
#[derive(Clone, Copy, Debug)]
pub struct OperationView<'a> {
    pub item: ItemView<'a>,
    pub operation: &'a Operation,
    /// With the result's name, and without attachments.
    pub span: Span,
}

/// How an atomic instruction is ordered with those of other threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atomicity {
    pub scope: SyncScope,
    /// For `cmpxchg`, the ordering when it succeeds.
    pub ordering: Ordering,
    /// For `cmpxchg`, the ordering when it fails.
    pub failure_ordering: Option<Ordering>,
}

/// The threads that an atomic instruction synchronises with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyncScope {
    /// All threads. This is the default.
    System,
    /// Only its own thread, as with a signal handler.
    SingleThread,
    /// A scope that the target defines, such as `workgroup`.
    Target(SmolStr),
}

impl<'a> ItemView<'a> {
    /// The view of one of the item's instructions.
    pub fn instruction(self, instruction: &'a Instruction) -> OperationView<'a> {
        OperationView { item: self, operation: &instruction.operation, span: instruction.span }
    }

    /// The view of an operand that is a constant expression.
    pub fn expression(self, operand: &'a Operand) -> Option<OperationView<'a>> {
        let Value::Expression(operation) = &operand.value else { return None };
        Some(OperationView { item: self, operation, span: operand.span })
    }
}

impl<'a> OperationView<'a> {
    /// The flags that are written after the opcode, and those that they imply.
    pub fn flags(self) -> OperationFlags {
        let mut flags = OperationFlags::empty();
        let Some(mut parser) = self.at_opcode() else { return flags };
        parser.bump();
        while let Some(flag) = parser.eat_keyword(OperationFlags::from_keyword) {
            flags |= flag;
        }
        flags
    }

    /// How an `icmp` compares.
    pub fn integer_predicate(self) -> Option<IntegerPredicate> {
        IntegerPredicate::from_keyword(self.word_after_flags(Opcode::ICmp)?)
    }

    /// How an `fcmp` compares.
    pub fn float_predicate(self) -> Option<FloatPredicate> {
        FloatPredicate::from_keyword(self.word_after_flags(Opcode::FCmp)?)
    }

    /// What an `atomicrmw` does.
    pub fn atomic_operation(self) -> Option<AtomicOperation> {
        AtomicOperation::from_keyword(self.word_after_flags(Opcode::AtomicRmw)?)
    }

    /// The word before `call`, if there is one.
    pub fn tail_call(self) -> Option<TailCall> {
        TailCall::from_keyword(self.after_name()?.word())
    }

    /// The `inrange(start, end)` of a constant `getelementptr`: the bytes that may be accessed
    /// through it, counted from its result.
    pub fn in_range(self) -> Option<Range<i64>> {
        let mut parser = self.after_flags()?;
        if !parser.eat_word("inrange") {
            return None;
        }
        parser.byte_range().ok()
    }

    /// The `align` of a load, a store, an atomic or an `alloca`, in bytes. Where none is written,
    /// LLVM takes it from the type.
    pub fn alignment(self) -> Option<u64> {
        if let Detail::Memory(memory) = &self.operation.detail {
            return memory.align;
        }
        if self.operation.opcode != Opcode::Alloca {
            return None;
        }
        let mut parser = self.after_flags()?;
        while parser.token.span.start < self.span.end {
            if parser.eat_word("align") {
                return parser.number().ok();
            }
            parser.bump();
        }
        None
    }

    /// The scope and the orderings of a `fence`, a `cmpxchg`, an `atomicrmw`, or an atomic load or
    /// store.
    pub fn atomicity(self) -> Option<Atomicity> {
        let Detail::Memory(memory) = &self.operation.detail else { return None };
        let ordering = memory.ordering?;
        let mut parser = match self.operation.operands.last() {
            Some(last) => self.item.parser_at(last.span.end),
            None => self.after_flags()?,
        };
        let scope = match parser.sync_scope().ok()? {
            None => SyncScope::System,
            Some(name) if name.is_empty() => SyncScope::System,
            Some(name) if name == "singlethread" => SyncScope::SingleThread,
            Some(name) => SyncScope::Target(name),
        };
        // Only a `cmpxchg` has a second ordering after the one that the tree knows.
        parser.bump();
        let failure_ordering = Ordering::from_keyword(parser.word());
        Some(Atomicity { scope, ordering, failure_ordering })
    }

    /// Where the opcode is written: `call` in `%x = tail call i32 @f()`.
    pub fn opcode_span(self) -> Option<Span> {
        Some(self.at_opcode()?.token.span)
    }

    /// Where the type is written that a `load` reads, an `alloca` allocates or a `getelementptr`
    /// steps through.
    pub fn element_type_span(self) -> Option<Span> {
        let opcode = self.operation.opcode;
        if !matches!(opcode, Opcode::Load | Opcode::Alloca | Opcode::GetElementPtr) {
            return None;
        }
        let mut parser = self.after_flags()?;
        if parser.eat_word("inrange") {
            parser.skip_parentheses().ok()?;
        }
        // A constant expression has its operands in parentheses.
        parser.eat(TokenKind::OpenParen);
        let start = parser.token.span.start;
        parser.ty().ok()?;
        Some(parser.span_from(start))
    }

    /// A parser at the first token after `%name =`.
    fn after_name(self) -> Option<Parser<'a>> {
        if self.operation.opcode == Opcode::Invalid {
            return None;
        }
        let mut parser = self.item.parser_at(self.span.start);
        if parser.eat(TokenKind::Local) {
            parser.eat(TokenKind::Equals);
        }
        Some(parser)
    }

    fn at_opcode(self) -> Option<Parser<'a>> {
        let mut parser = self.after_name()?;
        parser.eat_keyword(TailCall::from_keyword);
        Some(parser)
    }

    pub(super) fn after_flags(self) -> Option<Parser<'a>> {
        let mut parser = self.at_opcode()?;
        parser.bump();
        parser.flags();
        Some(parser)
    }

    /// The first word that is no flag, if the operation is an `opcode`.
    fn word_after_flags(self, opcode: Opcode) -> Option<&'a str> {
        if self.operation.opcode != opcode {
            return None;
        }
        Some(self.after_flags()?.word())
    }
}

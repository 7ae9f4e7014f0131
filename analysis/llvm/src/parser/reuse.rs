//! After an edit inside a function, takes over the instructions that the edit has not touched.
//!
//! Reading an instruction's text again would give the same tree, but for its spans and the numbers
//! of its locals. Copying it with those changed is several times as fast.

use rustc_hash::FxHashSet;
use spirv_lens_base::Span;

use super::Parser;
use crate::{
    Attachment, Definition, Detail, Function, Instruction, Item, LocalId, Metadata, Opcode,
    Operand, Operation, Symbol, Value,
};

/// The parser looks a few tokens past an instruction. Each instruction has at least one.
const INSTRUCTIONS_IN_SIGHT: usize = 4;

/// The earlier version of the item that is being parsed. Both start at the same place.
pub(crate) struct Earlier<'a> {
    item: &'a Item,
    function: &'a Function,
    /// The text that the edit has replaced, in the earlier version.
    replaced: Span,
    new_length: u32,
    /// The first of its instructions that may still come.
    next: usize,
    /// The first of its references that may still come.
    next_reference: usize,
    /// Its instructions that an error touches. They are read again, to give the error again.
    faulty: FxHashSet<usize>,
    /// What each of its locals is now, once that has been mentioned.
    locals: Vec<Option<LocalId>>,
}

impl<'a> Earlier<'a> {
    /// `None` unless the item is a function.
    pub fn new(item: &'a Item, replaced: Span, new_length: u32) -> Option<Self> {
        let function = item.function()?;
        let instructions = function.instructions();
        let mut faulty = FxHashSet::default();
        for error in &item.errors {
            // An error may point at the token after the instruction that has caused it.
            let before = instructions.partition_point(|it| it.span.start < error.span.start);
            let end = instructions.partition_point(|it| it.span.start <= error.span.end);
            faulty.extend(before.saturating_sub(1)..end);
        }
        let locals = vec![None; function.locals.len()];
        let (next, next_reference) = (0, 0);
        Some(Self { item, function, replaced, new_length, next, next_reference, faulty, locals })
    }

    pub(super) fn function(&self) -> &'a Function {
        self.function
    }

    /// The instruction that starts at `offset` of the new text, if the edit cannot have changed it.
    fn untouched_at(&mut self, offset: u32) -> Option<&'a Instruction> {
        let is_after_edit = offset >= self.replaced.start + self.new_length;
        let old_offset =
            if is_after_edit { offset - self.new_length + self.replaced.len() } else { offset };
        let instructions = self.function.instructions();
        if !is_after_edit {
            let in_sight = instructions.get(self.next + INSTRUCTIONS_IN_SIGHT + 1)?;
            if in_sight.span.end >= self.replaced.start {
                return None;
            }
        }
        while instructions.get(self.next)?.span.start < old_offset {
            self.next += 1;
        }
        let instruction = instructions.get(self.next).filter(|it| it.span.start == old_offset)?;
        let is_sound =
            instruction.operation.opcode != Opcode::Invalid && !self.faulty.contains(&self.next);
        self.next += 1;
        is_sound.then_some(instruction)
    }

    fn references_in(&mut self, span: Span) -> &'a [Symbol] {
        let rest = &self.item.references[self.next_reference..];
        let before = rest.iter().take_while(|it| it.span.start < span.start).count();
        let inside = rest[before..].iter().take_while(|it| it.span.start < span.end).count();
        self.next_reference += before + inside;
        &rest[before..before + inside]
    }
}

impl Parser<'_> {
    /// Adds the instruction at the current token to `instructions`, from the earlier version. Tells
    /// whether it could.
    pub(super) fn reuse_instruction(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        let start = self.token.span.start;
        let Some(earlier) = self.earlier.as_deref_mut() else { return false };
        let Some(old) = earlier.untouched_at(start) else { return false };
        let mut mover =
            Mover { earlier, locals: &mut self.locals, by: start.wrapping_sub(old.span.start) };

        let definition = Definition::Instruction(instructions.len() as u32);
        let new = instructions.push_mut(Instruction {
            operation: old.operation.clone(),
            result: None,
            span: mover.span(old.span),
            attachments: old.attachments.clone(),
        });
        mover.operation(&mut new.operation);
        for Attachment { node, span, after, .. } in &mut new.attachments {
            mover.metadata(node);
            (*span, *after) = (mover.span(*span), after.wrapping_add(mover.by));
        }
        for symbol in mover.earlier.references_in(old.full_span()) {
            self.references.push(Symbol { span: mover.span(symbol.span), ..symbol.clone() });
        }
        new.result = old.result.map(|result| mover.define(result, definition));
        let end = mover.span(old.full_span()).end;
        self.skip_to(end);
        true
    }
}

/// Brings the spans and the locals of a copy up to date.
struct Mover<'m, 'a> {
    earlier: &'m mut Earlier<'a>,
    locals: &'m mut super::Locals,
    /// How far the text has moved. It wraps if that is backwards.
    by: u32,
}

impl Mover<'_, '_> {
    fn span(&self, span: Span) -> Span {
        Span::new(span.start.wrapping_add(self.by), span.end.wrapping_add(self.by))
    }

    fn define(&mut self, old: LocalId, definition: Definition) -> LocalId {
        let old_span = self.earlier.function.local(old).span;
        let span = self.span(old_span);
        // A number that is not written may be another now.
        if old_span.is_empty() {
            return self.locals.define(None, span, definition);
        }
        let id = self.mention(old, span);
        self.locals.define_mentioned(id, span, definition)
    }

    /// The local that now has the name of `old`.
    fn mention(&mut self, old: LocalId, span: Span) -> LocalId {
        let function = self.earlier.function;
        let known = &mut self.earlier.locals[old.0 as usize];
        *known.get_or_insert_with(|| self.locals.mention(&function.local(old).name, span))
    }

    fn operation(&mut self, operation: &mut Operation) {
        for operand in &mut operation.operands {
            self.operand(operand);
        }
        match &mut operation.detail {
            Detail::Incoming(spans) => spans.iter_mut().for_each(|span| *span = self.span(*span)),
            Detail::Memory(memory) => memory.operation = memory.operation.map(|it| self.span(it)),
            Detail::None | Detail::Element(_) | Detail::Indices(_) | Detail::Call(_) => {}
        }
    }

    fn operand(&mut self, operand: &mut Operand) {
        operand.span = self.span(operand.span);
        operand.start = operand.start.wrapping_add(self.by);
        match &mut operand.value {
            Value::Local(local) => *local = self.mention(*local, operand.span),
            Value::Aggregate(inner) | Value::Wrapped(inner) => {
                inner.iter_mut().for_each(|each| self.operand(each));
            }
            Value::Splat(inner) => self.operand(inner),
            Value::Expression(operation) => self.operation(operation),
            Value::Metadata(metadata) => self.metadata(metadata),
            Value::Global(_)
            | Value::Integer(_)
            | Value::Literal
            | Value::Zero
            | Value::Undefined
            | Value::InlineAssembly => {}
        }
    }

    fn metadata(&mut self, metadata: &mut Metadata) {
        match metadata {
            Metadata::Value(operand) => self.operand(operand),
            Metadata::Tuple(elements) => elements.iter_mut().for_each(|each| self.metadata(each)),
            Metadata::Reference(_) | Metadata::Text(_) | Metadata::DebugInfo | Metadata::Null => {}
        }
    }
}

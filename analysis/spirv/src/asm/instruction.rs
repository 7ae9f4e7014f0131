//! A handle to an instruction of assembly: its words, its place, and what its ids stand for.

use std::fmt;

use spirv_lens_base::{LINE_BREAKS, Span, first_line};

use super::chunk::{Chunk, ChunkId, Key, Operand, Stored, Value};
use super::literal;
use super::module::Assembly;
use crate::grammar::{self, Op, Opcode};

/// An instruction in its module.
#[derive(Clone, Copy)]
pub struct Inst<'a> {
    pub module: &'a Assembly,
    pub chunk: ChunkId,
    /// Within the chunk.
    pub index: u32,
    holder: &'a Chunk,
    stored: &'a Stored,
}

impl fmt::Debug for Inst<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl PartialEq for Inst<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.chunk, self.index) == (other.chunk, other.index)
    }
}

impl<'a> Inst<'a> {
    pub(super) fn new(module: &'a Assembly, chunk: ChunkId, index: u32) -> Self {
        let holder = &module[chunk];
        Self { module, chunk, index, holder, stored: &holder.instructions[index as usize] }
    }

    pub fn opcode(self) -> Option<&'static Opcode> {
        self.stored.opcode
    }

    /// Whether the grammar explains each of its operands, and it lacks none.
    pub fn is_sound(self) -> bool {
        self.stored.is_sound
    }

    /// Whether its opcode is spelled like one, and the grammar does not know it. Raw words, such as
    /// `!0x00011267` and `OpUnknown(4711, 1)`, do not count.
    #[doc(hidden)]
    pub fn has_unknown_opcode(self) -> bool {
        let Some(name) = self.opcode_text().strip_prefix("Op") else { return false };
        self.opcode().is_none()
            && name.starts_with(char::is_uppercase)
            && !name.starts_with("Unknown(")
    }

    /// Whether an operand is a raw word, such as `!7`. After one, spirv-as checks nothing more.
    #[doc(hidden)]
    pub fn has_raw_operand(self) -> bool {
        self.arguments().iter().any(|word| self.text_of(word).starts_with('!'))
    }

    pub fn in_function(self) -> bool {
        self.holder.is_function
    }

    /// The `OpFunction` that it is in.
    pub fn function(self) -> Option<Self> {
        if self.in_function() { Some(self.sibling(0)) } else { None }
    }

    /// The one before it in the module.
    pub fn previous(self) -> Option<Self> {
        if self.index > 0 {
            Some(self.sibling(self.index - 1))
        } else {
            self.module.instructions_of(self.chunk.previous()?).next_back()
        }
    }

    /// The next one in the module.
    pub fn next(self) -> Option<Self> {
        let index = self.index + 1;
        if (index as usize) < self.holder.instructions.len() {
            Some(self.sibling(index))
        } else {
            self.module.instructions_of(self.chunk.next()).next()
        }
    }

    /// The instruction at `index` in the same chunk.
    fn sibling(self, index: u32) -> Self {
        Self { index, stored: &self.holder.instructions[index as usize], ..self }
    }

    /// Where the line break before it starts, if it is first on its line and that is not the file's
    /// first.
    pub fn line_start(self) -> Option<u32> {
        let before = &self.holder.text[..self.stored.span.start as usize];
        let before = before.trim_end_matches([' ', '\t']);
        let before_break = before.strip_suffix("\r\n").or(before.strip_suffix(LINE_BREAKS))?;
        Some(self.module.start_of(self.chunk) + before_break.len() as u32)
    }

    /// The white space before it on its line.
    pub fn indentation(self) -> &'a str {
        let before = &self.holder.text[..self.stored.span.start as usize];
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    /// Where it ends, with the comment that follows it on its line.
    pub fn line_end(self) -> u32 {
        let mut after = &self.holder.text[self.stored.span.end as usize..];
        // What follows a chunk's last instruction belongs to the next chunk.
        if after.is_empty() {
            after = &self.module[self.chunk.next()].text;
        }
        let rest_of_line = first_line(after);
        if rest_of_line.trim_start().starts_with(';') {
            self.span().end + rest_of_line.len() as u32
        } else {
            self.span().end
        }
    }

    pub fn comes_before(self, other: Self) -> bool {
        (self.chunk, self.index) < (other.chunk, other.index)
    }

    fn absolute(self, span: Span) -> Span {
        span.shifted(self.module.start_of(self.chunk))
    }

    pub fn span(self) -> Span {
        self.absolute(self.stored.span)
    }

    pub fn opcode_span(self) -> Span {
        self.absolute(self.stored.opcode_span)
    }

    pub fn span_of(self, operand: &Operand) -> Span {
        self.absolute(operand.span)
    }

    pub fn text(self) -> &'a str {
        &self.holder.text[self.stored.span]
    }

    /// The opcode as it is written.
    pub fn opcode_text(self) -> &'a str {
        &self.holder.text[self.stored.opcode_span]
    }

    pub fn text_of(self, operand: &Operand) -> &'a str {
        &self.holder.text[operand.span]
    }

    /// The result, and all that follows the opcode.
    pub fn words(self) -> &'a [Operand] {
        &self.holder.operands[self.stored.words.start as usize..self.stored.words.end as usize]
    }

    /// All that follows the opcode.
    pub fn arguments(self) -> &'a [Operand] {
        &self.words()[usize::from(self.stored.has_result)..]
    }

    /// Those after the result's type, numbered as in a decoded [`crate::Instruction`].
    pub fn operands(self) -> &'a [Operand] {
        match self.arguments() {
            [_, operands @ ..] if self.has_result_type() => operands,
            operands => operands,
        }
    }

    pub fn result(self) -> Option<&'a Operand> {
        if self.stored.has_result { self.words().first() } else { None }
    }

    /// The id that it defines.
    pub fn key(self) -> Option<Key> {
        self.result()?.id()
    }

    /// The result's name, with its `%`. Empty if it has none.
    pub fn name(self) -> &'a str {
        self.result().map_or("", |result| self.text_of(result))
    }

    /// The result's name, or else the opcode.
    pub fn head(self) -> Span {
        match self.result() {
            Some(result) => self.span_of(result),
            None => self.opcode_span(),
        }
    }

    pub fn result_type(self) -> Option<&'a Operand> {
        if self.has_result_type() { self.arguments().first() } else { None }
    }

    fn has_result_type(self) -> bool {
        self.opcode().is_some_and(Opcode::has_result_type)
    }

    /// The definition of the id that `operand` is, if that is sound.
    pub fn resolve(self, operand: &Operand) -> Option<Self> {
        self.definition(operand.id()?).filter(|definition| definition.is_sound())
    }

    fn definition(self, id: Key) -> Option<Self> {
        // Most ids are the function's own, and its table is small enough to stay in the processor's
        // cache.
        if self.in_function()
            && let Some(&index) = self.holder.definitions.get(&id)
        {
            return Some(self.sibling(index));
        }
        self.module.definition(id)
    }

    /// The definition of the operand at `index`.
    pub fn input(self, index: usize) -> Option<Self> {
        self.resolve(self.operands().get(index)?)
    }

    /// The definition of the result's type.
    pub fn ty(self) -> Option<Self> {
        self.resolve(self.result_type()?).filter(|ty| ty.is_type())
    }

    /// The operand at `index`, if it is a literal integer.
    pub fn integer(self, index: usize) -> Option<u64> {
        let operand = self.operands().get(index)?;
        if operand.value != Value::Number {
            return None;
        }
        Some(literal::integer(self.text_of(operand))? as u64)
    }

    /// Without its quotes, and with its escapes as they are.
    pub fn string(self, index: usize) -> Option<&'a str> {
        self.text_of(self.operands().get(index)?).strip_prefix('"')?.strip_suffix('"')
    }

    /// For an `OpExtInst`, the name of its set and its instruction.
    pub fn extended(self) -> Option<(&'a str, &'static Opcode)> {
        if !self.is(Op::ExtInst) {
            return None;
        }
        let import = self.input(0).filter(|import| import.is(Op::ExtInstImport))?;
        let set = import.string(0)?;
        let word = self.text_of(self.operands().get(1)?);
        let opcode = match word.parse() {
            Ok(number) => grammar::extended_opcode(set, number)?,
            Err(_) => grammar::extended_opcode_named(set, word)?,
        };
        Some((set, opcode))
    }

    /// What it does with its operands: for an `OpSpecConstantOp`, the opcode that it names and what
    /// follows that.
    pub fn operation(self) -> Option<(Op, &'a [Operand])> {
        match self.operands() {
            [Operand { value: Value::Opcode(inner), .. }, rest @ ..] => Some((inner.op?, rest)),
            operands => Some((self.op()?, operands)),
        }
    }
}

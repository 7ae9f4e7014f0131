use std::fmt;

use spirv_lens_base::Span;

use super::chunk::{Chunk, Key, Operand, Stored, Value};
use super::{Assembly, ChunkId, literal};
use crate::Op;
use crate::grammar::{self, Opcode};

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

/// The parts of a module, in the order that the specification gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    Functions,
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
        self.in_function().then(|| Self::new(self.module, self.chunk, 0))
    }

    pub fn previous(self) -> Option<Self> {
        match self.index.checked_sub(1) {
            Some(index) => Some(Self::new(self.module, self.chunk, index)),
            None => self.module.instructions_of(ChunkId(self.chunk.0.checked_sub(1)?)).next_back(),
        }
    }

    /// The next one in the module.
    pub fn next(self) -> Option<Self> {
        let in_same_chunk = self.module.instructions_of(self.chunk).len() > self.index as usize + 1;
        if in_same_chunk {
            Some(Self::new(self.module, self.chunk, self.index + 1))
        } else {
            self.module.instructions_of(ChunkId(self.chunk.0 + 1)).next()
        }
    }

    /// Where the line break before it starts, if it is first on its line and that is not the file's
    /// first.
    pub fn line_start(self) -> Option<u32> {
        let before = self.holder.text[..self.stored.span.start as usize]
            .trim_end_matches([' ', '\t'])
            .strip_suffix('\n')?;
        Some(self.absolute(Span::at(before.trim_end_matches('\r').len() as u32)).start)
    }

    /// The white space before it on its line.
    pub fn indentation(self) -> &'a str {
        let before = &self.holder.text[..self.stored.span.start as usize];
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    /// Where it ends, with the comment that follows it on its line.
    pub fn line_end(self) -> u32 {
        let own = &self.holder.text[self.stored.span.end as usize..];
        let after = if own.is_empty() { &self.module[ChunkId(self.chunk.0 + 1)].text } else { own };
        let comment = after.lines().next().filter(|rest| rest.trim_start().starts_with(';'));
        self.span().end + comment.map_or(0, str::len) as u32
    }

    pub fn comes_before(self, other: Self) -> bool {
        (self.chunk, self.index) < (other.chunk, other.index)
    }

    fn absolute(self, span: Span) -> Span {
        span.shifted(self.module.starts()[self.chunk.0 as usize])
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
        self.arguments()
            .get(usize::from(self.opcode().is_some_and(Opcode::has_result_type))..)
            .unwrap_or_default()
    }

    pub fn result(self) -> Option<&'a Operand> {
        self.words().first().filter(|_| self.stored.has_result)
    }

    pub fn key(self) -> Option<Key> {
        self.result()?.id()
    }

    /// The result's name, with its `%`. Empty if it has none.
    pub fn name(self) -> &'a str {
        self.result().map_or("", |result| self.text_of(result))
    }

    /// The result's name, or else the opcode.
    pub fn head(self) -> Span {
        self.result().map_or(self.opcode_span(), |result| self.span_of(result))
    }

    pub fn result_type(self) -> Option<&'a Operand> {
        self.arguments().first().filter(|_| self.opcode().is_some_and(Opcode::has_result_type))
    }

    /// The definition of the id that `operand` is, if that is sound.
    pub fn resolve(self, operand: &Operand) -> Option<Self> {
        // Most ids are the function's own, and its table is small enough to stay in the processor's
        // cache.
        let own = self.holder.definitions.get(&operand.id()?).filter(|_| self.in_function());
        let own = own.map(|&index| Self {
            index,
            stored: &self.holder.instructions[index as usize],
            ..self
        });
        own.or_else(|| self.module.definition(operand.id()?))
            .filter(|definition| definition.is_sound())
    }

    /// The definition of the operand at `index`.
    pub fn input(self, index: usize) -> Option<Self> {
        self.resolve(self.operands().get(index)?)
    }

    /// The definition of the result's type.
    pub fn ty(self) -> Option<Self> {
        self.resolve(self.result_type()?).filter(|ty| ty.is_type())
    }

    pub fn integer(self, index: usize) -> Option<u64> {
        let operand =
            self.operands().get(index).filter(|operand| operand.value == Value::Number)?;
        Some(literal::integer(self.text_of(operand))? as u64)
    }

    /// Without its quotes, and with its escapes as they are.
    pub fn string(self, index: usize) -> Option<&'a str> {
        self.text_of(self.operands().get(index)?).strip_prefix('"')?.strip_suffix('"')
    }

    /// For an `OpExtInst`, the name of its set and its instruction.
    pub fn extended(self) -> Option<(&'a str, &'static Opcode)> {
        let set = self
            .input(0)
            .filter(|set| self.is(Op::ExtInst) && set.is(Op::ExtInstImport))?
            .string(0)?;
        let word = self.text_of(self.operands().get(1)?);
        let by_number = || grammar::extended_opcode(set, word.parse().ok()?);
        Some((set, grammar::extended_opcode_named(set, word).or_else(by_number)?))
    }

    /// What it does with its operands: for an `OpSpecConstantOp`, the opcode that it names and what
    /// follows that.
    pub fn operation(self) -> Option<(Op, &'a [Operand])> {
        match self.operands() {
            [Operand { value: Value::Opcode(inner), .. }, rest @ ..] => Some((inner.op?, rest)),
            operands => Some((self.op()?, operands)),
        }
    }

    /// The one part of the module that it may stand in. `None` if it may stand in several, or that
    /// is not known.
    pub fn section(self) -> Option<Section> {
        let opcode = self.opcode()?;
        Some(match opcode.op? {
            Op::Capability => Section::Capabilities,
            Op::Extension => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel => Section::MemoryModel,
            Op::EntryPoint => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::Name | Op::MemberName => Section::Names,
            Op::ModuleProcessed => Section::Processes,
            Op::Variable | Op::UntypedVariableKHR if !self.in_function() => Section::Declarations,
            Op::Variable | Op::UntypedVariableKHR | Op::Undef => return None,
            _ => match opcode.class {
                "Annotation" => Section::Annotations,
                "Type-Declaration" | "Constant-Creation" => Section::Declarations,
                "Function"
                | "Control-Flow"
                | "Memory"
                | "Arithmetic"
                | "Conversion"
                | "Composite"
                | "Bit"
                | "Atomic"
                | "Relational_and_Logical" => Section::Functions,
                _ => return None,
            },
        })
    }
}

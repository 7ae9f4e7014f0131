//! What the parser keeps of a part of a file.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Span;

use crate::grammar::{Enumeration, Opcode};

/// Stands for an id's name: its 64-bit hash, which needs no table that chunks would have to share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// `name` has its `%`.
    pub fn of(name: &str) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(name))
    }

    pub(super) fn is_one_in(self, count: u64) -> bool {
        self.0.is_multiple_of(count)
    }
}

/// The position of a chunk in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkId(pub u32);

impl ChunkId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// The last chunk has no instructions, so that of any instruction has a next.
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A function, or a run of instructions outside functions. All its spans are relative to the start
/// of its text.
#[derive(Debug, Default, PartialEq)]
pub struct Chunk {
    /// From the end of the chunk before to the end of its last instruction. The last chunk has only
    /// what follows that.
    pub text: Box<str>,
    pub is_function: bool,
    pub errors: Vec<SyntaxError>,
    pub(super) instructions: Vec<Stored>,
    pub(super) operands: Vec<Operand>,
    /// The first instruction that defines each id.
    pub(super) definitions: FxHashMap<Key, u32>,
    /// The ids that it uses and does not define, sorted.
    pub(super) imports: Vec<Key>,
    pub(super) has_run_line: bool,
    /// Whether it has an instruction that is given as raw words, which may define any id.
    pub(super) has_raw_words: bool,
    /// Whether a string lacks its closing quote. Where that ends depends on all the text after it.
    pub(super) has_open_string: bool,
}

/// An instruction, as its chunk keeps it.
#[derive(Debug, PartialEq)]
pub(super) struct Stored {
    /// `None` for one that the grammar does not know, and for raw words.
    pub opcode: Option<&'static Opcode>,
    pub span: Span,
    pub opcode_span: Span,
    /// In [`Chunk::operands`]: the result if it has one, then the words after the opcode.
    pub words: Range<u32>,
    pub has_result: bool,
    /// Whether its operands are all that the grammar asks for, and all understood.
    pub is_sound: bool,
}

/// A word of an instruction, other than its opcode and the `=`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub span: Span,
    pub value: Value,
}

/// What an operand was read as. A number or a string is read from its text when it is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Id(Key),
    Number,
    String,
    Enumerant(&'static Enumeration, u32),
    /// What an `OpSpecConstantOp` performs.
    Opcode(&'static Opcode),
    /// A word that this enumeration does not have.
    Unknown(&'static Enumeration),
    /// The name of an extended instruction, a `!` word, or anything else that is not interpreted.
    Word,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

impl Operand {
    pub fn id(&self) -> Option<Key> {
        match self.value {
            Value::Id(key) => Some(key),
            _ => None,
        }
    }
}

impl Chunk {
    /// The ids that it uses and does not define.
    pub fn imports(&self) -> &[Key] {
        &self.imports
    }

    pub fn defines(&self, id: Key) -> bool {
        self.definitions.contains_key(&id)
    }

    /// Whether it uses or defines the id.
    pub fn mentions(&self, id: Key) -> bool {
        self.defines(id) || self.imports.binary_search(&id).is_ok()
    }

    /// Whether it uses or defines any of the ids.
    pub fn mentions_any(&self, ids: &FxHashSet<Key>) -> bool {
        // Goes through the smaller of the two.
        if ids.len() < self.imports.len() {
            ids.iter().any(|&id| self.mentions(id))
        } else {
            self.imports.iter().chain(self.definitions.keys()).any(|id| ids.contains(id))
        }
    }
}

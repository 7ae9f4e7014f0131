//! Operands, constants and the operations on them.

use smol_str::SmolStr;
use spirv_lens_base::Span;

use crate::{Flags, LocalId, Name, Opcode, Type};

/// A value with the type that it is used as.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
    /// The value, without its type.
    pub span: Span,
    /// Where the type is written, or the value if its type is implied.
    pub start: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Local(LocalId),
    Global(Name),
    /// An integer that fits 64 bits, read as signed, or a boolean as 0 or 1.
    Integer(i64),
    /// A float, a wider integer or a `c"string"`. `ItemView::constant` decodes it.
    Literal,
    /// `null`, `none` or `zeroinitializer`.
    Zero,
    /// `undef` or `poison`.
    Undefined,
    /// The elements of a struct, an array or a vector.
    Aggregate(Box<[Operand]>),
    Splat(Box<Operand>),
    Expression(Box<Operation>),
    /// `blockaddress`, `dso_local_equivalent`, `no_cfi` or `ptrauth`, with the constants that it
    /// wraps.
    Wrapped(Box<[Operand]>),
    InlineAssembly,
    Metadata(Box<Metadata>),
}

/// What an instruction and a constant expression have in common.
///
/// Operands are in the order of the text, blocks among them. A call has its callee first, then its
/// arguments, then those of its bundles. A phi alternates values and blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    pub opcode: Opcode,
    pub flags: Flags,
    /// The result's type. [`crate::Module::local_type`] also knows it when it lies inside a named
    /// type.
    pub ty: Type,
    pub operands: Box<[Operand]>,
    pub detail: Detail,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    None,
    /// The type that an `alloca` allocates or a `getelementptr` steps through.
    Element(Type),
    /// Of `extractvalue` and `insertvalue`.
    Indices(Box<[u32]>),
    /// The span of each `[ value, block ]` of a phi.
    Incoming(Box<[Span]>),
    Memory(Memory),
    Call(Box<Call>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub align: Option<u64>,
    /// For `cmpxchg`, the ordering on success.
    pub ordering: Option<Ordering>,
    /// The word that names an `atomicrmw`'s operation.
    pub operation: Option<Span>,
}

/// How an atomic instruction is ordered with other accesses to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordering {
    /// It sees a value that some store has written whole.
    Unordered,
    /// All threads agree on the order of the accesses to this one address.
    Monotonic,
    /// No later access moves before it.
    Acquire,
    /// No earlier access moves after it.
    Release,
    /// Both of these.
    AcquireRelease,
    /// Both, and all threads agree on one order of all such instructions.
    SequentiallyConsistent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub argument_count: u32,
    /// The callee's whole type, where the call spells it out.
    pub function_type: Option<Type>,
    /// By argument index.
    pub pointees: Vec<(u32, PointeeAttribute)>,
}

/// `byval(T)`, `sret(T)`, `elementtype(T)` and the other attributes that say what a pointer points
/// to.
#[derive(Clone, Debug, PartialEq)]
pub struct PointeeAttribute {
    pub keyword: SmolStr,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Metadata {
    /// `!7`.
    Reference(u32),
    Text(SmolStr),
    /// `!{...}`, or the values of a `!DIArgList`.
    Tuple(Box<[Metadata]>),
    /// `!DILocation(...)` and the other debug-info nodes.
    DebugInfo,
    Value(Operand),
    Null,
}

/// `!name !7` on an instruction, a function or a global.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub name: SmolStr,
    pub node: Metadata,
    pub span: Span,
    /// Where the text before it ends. Deleting from here also removes its comma.
    pub after: u32,
}

impl Operand {
    /// One that stands for a local, and is written nowhere.
    pub fn of_local(local: LocalId) -> Self {
        Self { ty: Type::Unknown, value: Value::Local(local), span: Span::default(), start: 0 }
    }

    /// The type and the value.
    pub fn full_span(&self) -> Span {
        Span::new(self.start, self.span.end)
    }

    pub fn local(&self) -> Option<LocalId> {
        match self.value {
            Value::Local(local) => Some(local),
            _ => None,
        }
    }

    pub fn global(&self) -> Option<&Name> {
        match &self.value {
            Value::Global(name) => Some(name),
            _ => None,
        }
    }

    /// A constant read as signed, so that `i32 4294967292` is -4. A boolean is 0 or 1.
    pub fn integer(&self) -> Option<i64> {
        match (&self.value, &self.ty) {
            (Value::Integer(integer), _) => Some(*integer),
            (Value::Zero, Type::Integer(_)) => Some(0),
            _ => None,
        }
    }

    /// A constant read as unsigned, as a length or a count is: `i8 -56` is 200.
    #[doc(hidden)]
    pub fn unsigned_integer(&self) -> Option<u64> {
        let integer = self.integer()?;
        match self.ty {
            Type::Integer(width @ ..=64) => {
                Some(integer.cast_unsigned() & (u64::MAX >> (64 - width)))
            }
            _ => integer.try_into().ok(),
        }
    }

    /// A constant index of a `getelementptr`. It may be a vector that has it in each lane.
    pub(crate) fn index(&self) -> Option<i64> {
        match &self.value {
            Value::Zero => Some(0),
            Value::Splat(lane) => lane.index(),
            Value::Aggregate(lanes) => {
                let first = lanes.first()?.index()?;
                lanes.iter().all(|lane| lane.index() == Some(first)).then_some(first)
            }
            // An index is signed, even one of a single bit.
            Value::Integer(bit) if self.ty == Type::I1 => Some(-bit),
            _ => self.integer(),
        }
    }

    /// Calls `visit` on this operand and each one inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.value {
            Value::Aggregate(inner) | Value::Wrapped(inner) => {
                for operand in inner {
                    operand.walk(visit);
                }
            }
            Value::Splat(inner) => inner.walk(visit),
            Value::Expression(operation) => operation.walk(visit),
            Value::Metadata(metadata) => metadata.walk(visit),
            _ => {}
        }
    }
}

impl Operation {
    /// Calls `visit` on each operand, however deep.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Operand)) {
        for operand in &self.operands {
            operand.walk(visit);
        }
    }

    /// Calls `visit` on each type that is written in it or that it gives. Inner types are not
    /// visited.
    pub fn types<'a>(&'a self, visit: &mut impl FnMut(&'a Type)) {
        visit(&self.ty);
        if let Some(element) = self.element_type() {
            visit(element);
        }
        self.walk(&mut |operand| {
            visit(&operand.ty);
            if let Value::Expression(inner) = &operand.value
                && let Some(element) = inner.element_type()
            {
                visit(element);
            }
        });
    }

    /// The name of the function that a direct call calls.
    pub fn callee(&self) -> Option<&Name> {
        match self.detail {
            Detail::Call(_) => self.operands[0].global(),
            _ => None,
        }
    }

    /// Whether this is a direct call of a function whose name starts with `prefix`.
    pub fn calls(&self, prefix: &str) -> bool {
        let Some(Name::Text(name)) = self.callee() else { return false };
        name.starts_with(prefix)
    }

    /// A call's arguments; empty for anything else.
    pub fn arguments(&self) -> &[Operand] {
        match &self.detail {
            Detail::Call(call) => &self.operands[1..=call.argument_count as usize],
            _ => &[],
        }
    }

    /// The type that an `alloca` allocates or a `getelementptr` steps through.
    pub fn element_type(&self) -> Option<&Type> {
        match &self.detail {
            Detail::Element(ty) => Some(ty),
            _ => None,
        }
    }
}

impl Metadata {
    /// Calls `visit` on each value written inside this node. References are not followed.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Operand)) {
        match self {
            Self::Value(operand) => operand.walk(visit),
            Self::Tuple(elements) => {
                for element in elements {
                    element.walk(visit);
                }
            }
            _ => {}
        }
    }
}

impl Attachment {
    /// The text to delete to be rid of the attachment.
    pub fn removal_span(&self) -> Span {
        Span::new(self.after, self.span.end)
    }
}

impl Ordering {
    /// In the order of the variants.
    const KEYWORDS: [(Self, &str); 6] = [
        (Self::Unordered, "unordered"),
        (Self::Monotonic, "monotonic"),
        (Self::Acquire, "acquire"),
        (Self::Release, "release"),
        (Self::AcquireRelease, "acq_rel"),
        (Self::SequentiallyConsistent, "seq_cst"),
    ];

    pub(crate) fn from_keyword(word: &str) -> Option<Self> {
        let &(ordering, _) = Self::KEYWORDS.iter().find(|&&(_, keyword)| keyword == word)?;
        Some(ordering)
    }

    pub fn keyword(self) -> &'static str {
        let (_, keyword) = Self::KEYWORDS[self as usize];
        keyword
    }
}

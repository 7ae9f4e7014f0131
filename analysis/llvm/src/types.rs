//! Types, and how LLVM spells them.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;
use spirv_lens_base::AddressSpace;

use crate::name::{Name, write_quoted};

/// An LLVM type. It stands alone, with no interner behind it, so a parsed item is valid in any
/// version of its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
// With a tag of a whole word, a move is two aligned words. That makes parsing a tenth faster.
#[repr(u64)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Integer(u32),
    /// `b8` and the like, from LLVM 23.
    Byte(u32),
    Float(FloatKind),
    /// `ptr`. The older `i32*` is read as this too, as llc reads it.
    Pointer(AddressSpace),
    Vector(Arc<Sequence>),
    ScalableVector(Arc<Sequence>),
    Array(Arc<Sequence>),
    Struct(Arc<StructType>),
    /// `%name`; [`crate::Module::resolve`] gives what it stands for.
    Named(Arc<Name>),
    Function(Arc<FunctionType>),
    Target(Arc<TargetType>),
    /// The type of something that did not parse, or that only the whole module can tell.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub length: u64,
    pub element: Type,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub members: Vec<Type>,
    pub packed: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub variadic: bool,
}

/// `target("spirv.Image", float, 1, 0)`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    pub name: SmolStr,
    pub types: Vec<Type>,
    pub integers: Vec<u32>,
}

impl Type {
    pub const I1: Self = Self::Integer(1);
    pub const I8: Self = Self::Integer(8);
    pub const I32: Self = Self::Integer(32);
    pub const PTR: Self = Self::Pointer(AddressSpace::FUNCTION);

    pub fn vector(length: u64, element: Self) -> Self {
        Self::Vector(Arc::new(Sequence { length, element }))
    }

    pub fn array(length: u64, element: Self) -> Self {
        Self::Array(Arc::new(Sequence { length, element }))
    }

    pub fn structure(members: Vec<Self>, packed: bool) -> Self {
        Self::Struct(Arc::new(StructType { members, packed }))
    }

    pub fn named(name: Name) -> Self {
        Self::Named(Arc::new(name))
    }

    pub fn address_space(&self) -> Option<AddressSpace> {
        match self {
            Self::Pointer(space) => Some(*space),
            _ => None,
        }
    }

    /// The element of a vector; any other type is its own scalar.
    pub fn scalar(&self) -> &Self {
        match self {
            Self::Vector(vector) | Self::ScalableVector(vector) => &vector.element,
            other => other,
        }
    }

    pub(crate) fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub(crate) fn is_vector(&self) -> bool {
        matches!(self, Self::Vector(_) | Self::ScalableVector(_))
    }

    /// The width of an integer.
    pub fn integer_bits(&self) -> Option<u32> {
        match self {
            Self::Integer(bits) => Some(*bits),
            _ => None,
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether this is an integer or a float.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Float(_))
    }

    /// `scalar`, in as many lanes as this type has.
    pub fn with_scalar(&self, scalar: Self) -> Self {
        match self {
            Self::Vector(vector) => Self::vector(vector.length, scalar),
            Self::ScalableVector(vector) => {
                Self::ScalableVector(Arc::new(Sequence { length: vector.length, element: scalar }))
            }
            _ => scalar,
        }
    }

    /// The type that `index` selects in a vector, an array or a literal struct.
    pub fn member(&self, index: u64) -> Option<&Self> {
        match self {
            Self::Vector(sequence) | Self::ScalableVector(sequence) | Self::Array(sequence) => {
                Some(&sequence.element)
            }
            Self::Struct(structure) => structure.members.get(usize::try_from(index).ok()?),
            _ => None,
        }
    }

    /// Calls `visit` on this type and each one written inside it, outer ones first. Named types are
    /// not opened.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let inner: &[Self] = match self {
            Self::Vector(sequence) | Self::ScalableVector(sequence) | Self::Array(sequence) => {
                std::slice::from_ref(&sequence.element)
            }
            Self::Struct(structure) => &structure.members,
            Self::Target(target) => &target.types,
            Self::Function(function) => {
                function.result.walk(visit);
                &function.parameters
            }
            _ => &[],
        };
        for ty in inner {
            ty.walk(visit);
        }
    }
}

impl FloatKind {
    const ALL: [Self; 7] = [
        Self::Half,
        Self::BFloat,
        Self::Float,
        Self::Double,
        Self::X86Fp80,
        Self::Fp128,
        Self::PpcFp128,
    ];

    pub fn from_keyword(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.keyword() == word)
    }

    /// The IEEE type of that width.
    pub fn from_bits(bits: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.bits() == bits)
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::BFloat => "bfloat",
            Self::Float => "float",
            Self::Double => "double",
            Self::X86Fp80 => "x86_fp80",
            Self::Fp128 => "fp128",
            Self::PpcFp128 => "ppc_fp128",
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// Spells the type as LLVM prints it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Label => f.write_str("label"),
            Self::Metadata => f.write_str("metadata"),
            Self::Token => f.write_str("token"),
            Self::X86Amx => f.write_str("x86_amx"),
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Byte(bits) => write!(f, "b{bits}"),
            Self::Float(kind) => f.write_str(kind.keyword()),
            Self::Pointer(AddressSpace(0)) => f.write_str("ptr"),
            Self::Pointer(AddressSpace(space)) => write!(f, "ptr addrspace({space})"),
            Self::Vector(vector) => write!(f, "<{} x {}>", vector.length, vector.element),
            Self::ScalableVector(vector) => {
                write!(f, "<vscale x {} x {}>", vector.length, vector.element)
            }
            Self::Array(array) => write!(f, "[{} x {}]", array.length, array.element),
            Self::Struct(structure) => write_struct(f, structure),
            Self::Named(name) => write!(f, "%{name}"),
            Self::Function(function) => write_function(f, function),
            Self::Target(target) => write_target(f, target),
            Self::Unknown => f.write_str("?"),
        }
    }
}

fn write_struct(f: &mut fmt::Formatter<'_>, structure: &StructType) -> fmt::Result {
    let (open, close) = if structure.packed { ("<{", "}>") } else { ("{", "}") };
    if structure.members.is_empty() {
        return write!(f, "{open}{close}");
    }
    write!(f, "{open} {} {close}", List(&structure.members))
}

fn write_function(f: &mut fmt::Formatter<'_>, function: &FunctionType) -> fmt::Result {
    write!(f, "{} ({}", function.result, List(&function.parameters))?;
    if function.variadic {
        f.write_str(if function.parameters.is_empty() { "..." } else { ", ..." })?;
    }
    f.write_str(")")
}

fn write_target(f: &mut fmt::Formatter<'_>, target: &TargetType) -> fmt::Result {
    f.write_str("target(")?;
    write_quoted(f, &target.name)?;
    for ty in &target.types {
        write!(f, ", {ty}")?;
    }
    for integer in &target.integers {
        write!(f, ", {integer}")?;
    }
    f.write_str(")")
}

/// Prints its elements with commas between them.
pub(crate) struct List<'a, T>(pub &'a [T]);

impl<T: fmt::Display> fmt::Display for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, element) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str(", ")?;
            }
            write!(f, "{element}")?;
        }
        Ok(())
    }
}

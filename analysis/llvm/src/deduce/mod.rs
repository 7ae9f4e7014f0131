//! What each pointer points to, deduced as the backend's pass "emit intrinsics" does it, with the
//! evidence.
//!
//! SPIR-V pointers are typed and LLVM's are not. The backend gives a pointer the type of its
//! definition, or else of its first use, and casts it for each use that disagrees. Across calls it
//! takes three steps here, so that each can be cached: [`deduce`] each function alone, [`link`]
//! their [`Summary`]s, and [`deduce`] again with those [`Signatures`].

mod calls;
mod definitions;
mod link;
mod summary;
mod walk;

use std::sync::Arc;

use spirv_lens_base::AddressSpace;

pub use self::link::{Signature, Signatures, link};
pub use self::summary::Summary;
pub use self::walk::deduce;
use crate::{Function, Layout, LocalId, Name, Operand, TargetType, Type, Value};

/// What deduction depends on besides the function.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub layout: Layout<'a>,
    /// Under logical addressing, a byte offset selects a member.
    pub is_logical: bool,
    pub signatures: &'a Signatures,
}

/// What a pointer points to, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointee {
    /// A pointer in it may carry its own pointee: see [`Type::typed_pointer`].
    pub ty: Type,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Nothing is known, so it is `i8`.
    Nothing,
    /// The instruction that computes the pointer.
    Definition,
    /// The instruction at this index uses the pointer as that type.
    Use(u32),
    /// `byval` or another attribute of the parameter.
    Attribute,
    /// This function passes such a pointer.
    Caller(Arc<Name>),
}

/// A use that wants another pointee than its pointer has, and so in a kernel costs an `OpBitcast`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement {
    pub instruction: u32,
    /// An index into the instruction's operands.
    pub operand: u32,
    pub wanted: Type,
}

/// A `ptr` that stands for an image, a sampler or another opaque object, as it did before LLVM had
/// `target(...)` types. In SPIR-V it is no pointer.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub local: LocalId,
    /// Of its type, as in `image2d_ro`.
    pub name: String,
    /// The index of the call that passes it as such.
    pub instruction: u32,
}

/// The pointees of one function's values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pointees {
    /// Sorted by the local.
    known: Vec<(LocalId, Pointee)>,
    pub disagreements: Vec<Disagreement>,
    /// The index of each disagreement about a local, sorted by that.
    disputed: Vec<(LocalId, u32)>,
    /// Sorted by the local.
    objects: Vec<Object>,
}

impl Pointees {
    pub const NONE: Self = Self {
        known: Vec::new(),
        disagreements: Vec::new(),
        disputed: Vec::new(),
        objects: Vec::new(),
    };

    #[doc(hidden)]
    pub fn object(&self, local: LocalId) -> Option<&Object> {
        let index = self.objects.binary_search_by_key(&local, |object| object.local).ok()?;
        Some(&self.objects[index])
    }

    pub fn get(&self, local: LocalId) -> Option<&Pointee> {
        let index = self.known.binary_search_by_key(&local, |&(id, _)| id).ok()?;
        let (_, pointee) = &self.known[index];
        Some(pointee)
    }

    /// The uses of `local` that want another pointee, in the order of the text.
    #[doc(hidden)]
    pub fn disagreements_about(&self, local: LocalId) -> impl Iterator<Item = &Disagreement> {
        let first = self.disputed.partition_point(|&(id, _)| id < local);
        let own = self.disputed[first..].iter().take_while(move |&&(id, _)| id == local);
        own.map(|&(_, index)| &self.disagreements[index as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = &(LocalId, Pointee)> {
        self.known.iter()
    }

    /// What a local, a global or a constant expression points to, unless that is only the default.
    pub fn of(&self, scope: Scope, function: Option<&Function>, pointer: &Operand) -> Option<Type> {
        match pointer.value {
            Value::Local(_) if function.is_none() => None,
            Value::Local(local) => self.unless_default(local),
            _ => definitions::of_constant(scope, pointer),
        }
    }

    fn unless_default(&self, local: LocalId) -> Option<Type> {
        let pointee = self.get(local)?;
        if pointee.reason == Reason::Nothing { None } else { Some(pointee.ty.clone()) }
    }
}

/// The backend's name for a pointer that carries its pointee.
const TYPED_POINTER: &str = "spirv.$TypedPointerType";

impl Type {
    /// A pointer type that also says what it points to, for a pointee that is itself a pointer.
    fn typed_pointer(pointer: &Self, pointee: Option<Self>) -> Self {
        let (Self::Pointer(space), Some(pointee)) = (pointer, pointee) else {
            return pointer.clone();
        };
        Self::Target(Arc::new(TargetType {
            name: TYPED_POINTER.into(),
            types: vec![pointee],
            integers: vec![space.0],
        }))
    }

    /// What a typed pointer points to.
    pub fn nested_pointee(&self) -> Option<&Self> {
        match self {
            Self::Target(target) if target.name == TYPED_POINTER => target.types.first(),
            _ => None,
        }
    }

    /// The type as the IR has it: a typed pointer is a plain `ptr`.
    pub fn untyped(&self) -> Self {
        match self {
            Self::Target(target) if target.name == TYPED_POINTER => {
                let space = target.integers.first().copied().unwrap_or(0);
                Self::Pointer(AddressSpace(space))
            }
            other => other.clone(),
        }
    }
}

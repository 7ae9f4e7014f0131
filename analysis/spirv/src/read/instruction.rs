//! The accessors of an instruction.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use super::spelling::{self, Notation};
use crate::grammar::{Enumeration, Op, Opcode};
use crate::number::{Number, NumberType};

/// A handle to an instruction in its module.
///
/// Operands count from 0, after the result and its type: in `%v = OpLoad %float %p`, operand 0 is
/// `%p`. An accessor gives `None` if the operand is missing or of another kind.
///
/// Each form of a module implements the first group of methods, and the others are built on those.
#[doc(hidden)]
pub trait ReadInst<'a>: Copy + PartialEq + Debug {
    /// Tells the ids of one module apart.
    type Id: Copy + Eq + Hash + Debug;

    /// `None` for an opcode that the grammar does not know.
    fn opcode(self) -> Option<&'static Opcode>;

    /// The opcode's name without its `Op`. Assembly has one even if the grammar does not know it.
    fn mnemonic(self) -> &'a str;

    /// The id that it defines.
    fn result_id(self) -> Option<Self::Id>;

    /// The result as assembly spells it, with its `%`. Empty if it has none.
    fn result_text(self) -> Cow<'a, str>;

    /// The definition of the result's type.
    fn ty(self) -> Option<Self>;

    /// How many operands it has.
    fn operand_count(self) -> usize;

    /// An operand that is an id.
    fn operand_id(self, index: usize) -> Option<Self::Id>;

    /// The definition of an operand that is an id.
    fn input(self, index: usize) -> Option<Self>;

    /// An operand as assembly spells it.
    fn operand_text(self, index: usize) -> Option<Cow<'a, str>>;

    /// A literal integer, such as a width or a member's index.
    fn integer(self, index: usize) -> Option<u64>;

    /// A literal with the type that the instruction gives it: a constant's value, or a case of an
    /// `OpSwitch`. Any other literal has 32 bits.
    fn number(self, index: usize) -> Option<Number>;

    /// A string, with no quotes and no escapes.
    fn string_value(self, index: usize) -> Option<Cow<'a, str>>;

    /// An enumerant or a mask, with the enumeration that it is of.
    fn enumerant_value(self, index: usize) -> Option<(&'static Enumeration, u32)>;

    /// For an `OpExtInst`, the name of its set and its instruction. The arguments start at 2.
    fn extended(self) -> Option<(&'a str, &'static Opcode)>;

    /// For an `OpSpecConstantOp`, the opcode that it names. The arguments start at 1.
    fn spec_constant_op(self) -> Option<Op>;

    /// The instruction after it in the module.
    fn next(self) -> Option<Self>;

    // Opcodes.

    /// `None` for an opcode that the grammar does not know.
    fn op(self) -> Option<Op> {
        self.opcode()?.op
    }

    /// Whether its opcode is `op`.
    fn is(self, op: Op) -> bool {
        self.op() == Some(op)
    }

    /// Whether it defines a type.
    fn is_type(self) -> bool {
        self.mnemonic().starts_with("Type") && self.result_id().is_some()
    }

    /// Whether it is one of the `OpAtomic` instructions.
    fn is_atomic(self) -> bool {
        self.opcode().is_some_and(|opcode| opcode.class == "Atomic")
    }

    /// Whether it holds the operands that did not fit in the instruction before it, as
    /// `OpTypeStructContinuedINTEL` does.
    fn is_continuation(self) -> bool {
        self.mnemonic().contains("Continued")
    }

    /// Whether it decorates ids or members, directly or with a group.
    fn is_decoration(self) -> bool {
        let is_annotation = self.opcode().is_some_and(|opcode| opcode.class == "Annotation");
        is_annotation && !self.is(Op::DecorationGroup)
    }

    /// Whether it decorates members of structs.
    fn is_member_decoration(self) -> bool {
        matches!(
            self.op(),
            Some(
                Op::MemberDecorate
                    | Op::MemberDecorateIdEXT
                    | Op::MemberDecorateString
                    | Op::GroupMemberDecorate
            )
        )
    }

    /// Whether it is a terminator.
    fn ends_block(self) -> bool {
        // This one is newer than `Op`.
        if self.opcode().is_some_and(|opcode| opcode.name == "AbortKHR") {
            return true;
        }
        matches!(
            self.op(),
            Some(
                Op::Branch
                    | Op::BranchConditional
                    | Op::Switch
                    | Op::Return
                    | Op::ReturnValue
                    | Op::Kill
                    | Op::Unreachable
                    | Op::TerminateInvocation
                    | Op::IgnoreIntersectionKHR
                    | Op::TerminateRayKHR
                    | Op::EmitMeshTasksEXT
            )
        )
    }

    // Operands.

    /// The name of an enumerant. An alias gives the name that it stands for.
    fn enumerant(self, index: usize) -> Option<&'static str> {
        let (enumeration, value) = self.enumerant_value(index)?;
        Some(enumeration.get(value)?.name)
    }

    /// Whether the mask at `index` has the bit `name`, as `Volatile|Aligned` has `Aligned`.
    fn has_flag(self, index: usize, name: &str) -> bool {
        let Some((enumeration, mask)) = self.enumerant_value(index) else { return false };
        enumeration.parts(mask).any(|flag| flag.name == name)
    }

    /// The value of an integer constant.
    fn constant(self) -> Option<u64> {
        match self.op()? {
            Op::Constant if self.ty()?.is(Op::TypeInt) => self.integer(0),
            Op::ConstantNull if self.ty()?.is(Op::TypeInt) => Some(0),
            _ => None,
        }
    }

    /// The instructions after it, up to the `OpFunctionEnd` and without that.
    fn rest_of_function(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.next(), |each| each.next())
            .take_while(|each| !each.is(Op::FunctionEnd) && !each.is(Op::Function))
    }

    /// For an access chain of any form, also inside an `OpSpecConstantOp`, which operand is what.
    fn chain_operands(self) -> Option<ChainOperands<Self>> {
        let (op, first) = match self.spec_constant_op() {
            Some(op) => (op, 1),
            None => (self.op()?, 0),
        };
        let (is_untyped, has_element) = match op {
            Op::AccessChain | Op::InBoundsAccessChain => (false, false),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (false, true),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (true, false),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => (true, true),
            _ => return None,
        };
        // An untyped chain names its container before its base.
        let base = if is_untyped { first + 1 } else { first };
        let element = if has_element { Some(base + 1) } else { None };
        let first_index = element.unwrap_or(base) + 1;
        if first_index > self.operand_count() {
            return None;
        }
        let container = if is_untyped {
            self.input_type(first)
        } else {
            self.input(base).and_then(|base| base.ty()?.pointee())
        };
        let indices = first_index..self.operand_count();
        Some(ChainOperands { is_untyped, container, base, element, indices })
    }

    // Types.

    /// The definition of an operand, if that is a type.
    fn input_type(self, index: usize) -> Option<Self> {
        self.input(index).filter(|input| input.is_type())
    }

    /// The component of a vector. Any other type is its own scalar.
    fn scalar(self) -> Self {
        if self.is(Op::TypeVector) { self.input(0).unwrap_or(self) } else { self }
    }

    /// The length of a vector, and 1 for any other type.
    fn components(self) -> u64 {
        if self.is(Op::TypeVector) { self.integer(1).unwrap_or(1) } else { 1 }
    }

    /// The bits of an integer or a float type.
    fn width(self) -> Option<u64> {
        match self.op()? {
            Op::TypeInt | Op::TypeFloat => self.integer(0),
            _ => None,
        }
    }

    /// Whether it is an integer type whose signedness is 1.
    fn is_signed(self) -> bool {
        self.is(Op::TypeInt) && self.integer(1) == Some(1)
    }

    /// Whether it is the type bfloat16.
    fn is_bfloat(self) -> bool {
        self.is(Op::TypeFloat) && self.enumerant(1) == Some("BFloat16KHR")
    }

    /// The storage class of a pointer type, typed or not.
    fn storage_class(self) -> Option<&'static str> {
        match self.op()? {
            Op::TypePointer | Op::TypeUntypedPointerKHR => self.enumerant(0),
            _ => None,
        }
    }

    /// The pointee of a typed pointer type.
    fn pointee(self) -> Option<Self> {
        if self.is(Op::TypePointer) { self.input_type(1) } else { None }
    }

    /// How many members or elements a composite type has, if that is fixed.
    fn length(self) -> Option<u64> {
        match self.op()? {
            Op::TypeStruct => Some(self.operand_count() as u64),
            Op::TypeVector | Op::TypeMatrix => self.integer(1),
            Op::TypeArray => self.input(1)?.constant(),
            _ => None,
        }
    }

    /// The type that `index` selects in this one. Pass `None` for an index that is only known at
    /// run time.
    fn member(self, index: Option<u64>) -> Result<Self, StepError> {
        let operand = match self.op() {
            Some(Op::TypeStruct) => {
                let index = index.ok_or(StepError::NotConstant)?;
                if index >= self.operand_count() as u64 {
                    return Err(StepError::OutOfRange(index));
                }
                index as usize
            }
            Some(Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray) => 0,
            Some(
                Op::TypeBool
                | Op::TypeInt
                | Op::TypeFloat
                | Op::TypePointer
                | Op::TypeUntypedPointerKHR
                | Op::TypeImage
                | Op::TypeSampler
                | Op::TypeSampledImage,
            ) => return Err(StepError::NotComposite),
            _ => return Err(StepError::Unknown),
        };
        self.input_type(operand).ok_or(StepError::Unknown)
    }

    /// The type written out in full, as in `ptr<Workgroup, [4 x f32]>`.
    fn spelled(self) -> String {
        spelling::spell(self, Notation::Spirv)
    }

    /// The type as LLVM IR would have it, as in `[4 x float]`.
    fn spelled_as_ir(self) -> String {
        spelling::spell(self, Notation::Ir)
    }
}

/// The parts of an access chain, as indices of its operands.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct ChainOperands<Inst> {
    /// Whether it is a chain of `SPV_KHR_untyped_pointers`.
    pub is_untyped: bool,
    /// The type that the indices go through: the base's pointee, or the one that an untyped chain
    /// names.
    pub container: Option<Inst>,
    /// The pointer that it starts from.
    pub base: usize,
    /// The step through an array of such containers, which the `Ptr` forms have.
    pub element: Option<usize>,
    /// The steps into the container.
    pub indices: Range<usize>,
}

/// Why an index selects nothing in a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepError {
    NotComposite,
    /// The container is a struct, whose members only a constant can select.
    NotConstant,
    OutOfRange(u64),
    /// Something is undefined, or of a kind that is not known here.
    Unknown,
}

/// How the literals of the type `ty` are encoded. `None` if it has no literals that we can read.
pub(crate) fn number_type<'a>(ty: impl ReadInst<'a>) -> Option<NumberType> {
    let width = u32::try_from(ty.width()?).ok()?;
    if ty.is(Op::TypeInt) {
        return match width {
            1..=64 if ty.is_signed() => Some(NumberType::Signed { width }),
            1..=64 => Some(NumberType::Unsigned { width }),
            _ => None,
        };
    }
    match (width, ty.enumerant(1)) {
        (16, None) => Some(NumberType::Half),
        (16, _) if ty.is_bfloat() => Some(NumberType::BFloat),
        (32, None) => Some(NumberType::Float),
        (64, None) => Some(NumberType::Double),
        _ => None,
    }
}

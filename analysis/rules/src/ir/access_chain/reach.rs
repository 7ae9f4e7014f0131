//! Which bytes a `getelementptr` addresses, and which its access chain in the output does.

use std::fmt;

use spirv_lens_base::{MAX_NESTING, Span};
use spirv_lens_llvm::{self as llvm, FloatKind, ItemId, Name, Namespace, Opcode, Operation, Type};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use crate::ir::Output;

/// What one instruction reaches in the IR, and in the output.
pub(super) struct Comparison {
    pub meant: Reach,
    pub actual: Reach,
}

impl Comparison {
    /// For a `getelementptr`, and for a load or a store that goes through a constant one.
    pub fn of(output: &Output, id: ItemId, instruction: &llvm::Instruction) -> Option<Self> {
        let span = output.context.module.absolute(id, instruction.span);
        let operation = &instruction.operation;
        if operation.opcode == Opcode::GetElementPtr {
            let chain = output.made_from(span).rfind(|made| is_access_chain(made))?;
            let actual = Reach::of_chain(output, chain)?;
            return Some(Self { meant: Reach::of_gep(output, operation)?, actual });
        }

        let (pointer, _) = operation.access()?;
        let expression = pointer.operation(None)?;
        if expression.opcode != Opcode::GetElementPtr {
            return None;
        }
        let actual = Reach::of_access(output, span)?;
        Some(Self { meant: Reach::of_gep(output, expression)?, actual })
    }
}

/// A constant number of bytes, and the stride of each index that is computed at run time.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Reach {
    constant: i64,
    /// In ascending order.
    strides: Vec<u64>,
    /// A constant index is past the end of its array or vector.
    pub overruns: bool,
}

impl Reach {
    pub fn has_same_bytes(&self, other: &Self) -> bool {
        self.constant == other.constant && self.strides == other.strides
    }

    fn of_gep(output: &Output, gep: &Operation) -> Option<Self> {
        let offset = output.layout().offset(gep)?;
        let mut strides: Vec<u64> = offset.scaled.iter().map(|&(_, stride)| stride).collect();
        strides.sort_unstable();
        Some(Self { constant: offset.constant, strides, overruns: false })
    }

    /// Of the pointer of the load or the store that was made from the IR at `span`. The backend may
    /// add a chain that only goes down to a first member, so this takes the last one that moves.
    fn of_access(output: &Output, span: Span) -> Option<Self> {
        let access = output.made_from(span).find(|made| made.is(Op::Load) || made.is(Op::Store))?;
        let chain_at = |id: Id| output.binary.definition(id).filter(|each| is_access_chain(each));
        let chains = std::iter::successors(chain_at(access.id(0)?), |chain| chain_at(chain.id(0)?));

        let mut found = Self::default();
        for chain in chains.take(MAX_NESTING as usize) {
            let reach = Self::of_chain(output, chain)?;
            if found == Self::default() {
                found = reach;
            }
        }
        Some(found)
    }

    fn of_chain(output: &Output, chain: &Instruction) -> Option<Self> {
        let binary = output.binary;
        let base_type = binary.type_of(chain.id(0)?)?;
        let mut ty = base_type.id(1)?;
        let mut reach = Self::default();
        for index in (1..chain.operands.len()).filter_map(|position| chain.id(position)) {
            let container = binary.definition(ty)?;
            if container.is(Op::TypeStruct) {
                let member = binary.constant(index)?;
                reach.advance(member_offset(output, ty, member)?)?;
                ty = container.id(member as usize)?;
                continue;
            }

            let stride = element_stride(output, ty)?;
            if let Some(element) = binary.constant(index) {
                let count = signed(element, binary.type_of(index)?.integer(0)?);
                reach.advance(count.checked_mul(stride.cast_signed())?)?;
                reach.overruns |= length(binary, container).is_some_and(|length| element >= length);
            } else {
                reach.strides.push(stride.checked_div(added_divisor(output, chain, index)?)?);
            }
            ty = container.id(0)?;
        }
        reach.strides.sort_unstable();
        Some(reach)
    }

    /// `None` on overflow.
    fn advance(&mut self, bytes: i64) -> Option<()> {
        self.constant = self.constant.checked_add(bytes)?;
        Some(())
    }
}

/// As in `byte 8 + 12 × index`.
impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "byte {}", self.constant)?;
        for stride in &self.strides {
            write!(f, " + {stride} × index")?;
        }
        Ok(())
    }
}

/// An access chain reads an index as signed, whatever its type says.
fn signed(bits: u64, width: u64) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    bits.cast_signed() << unused >> unused
}

fn is_access_chain(instruction: &Instruction) -> bool {
    matches!(instruction.op(), Some(Op::AccessChain | Op::InBoundsAccessChain))
}

/// What the backend has divided a byte offset by, to make `index` of it. 1 if it has not.
fn added_divisor(output: &Output, chain: &Instruction, index: Id) -> Option<u64> {
    let definition = output.binary.definition(index)?;
    if definition.is(Op::UDiv) && output.same_source(index, chain.result?) {
        return output.binary.constant(definition.id(1)?);
    }
    Some(1)
}

/// The length of a vector is a literal, that of an array a constant, and a runtime array has none.
fn length(binary: &Binary, sequence: &Instruction) -> Option<u64> {
    sequence.integer(1).or_else(|| binary.constant(sequence.id(1)?))
}

fn member_offset(output: &Output, structure: Id, member: u64) -> Option<i64> {
    if let Some(declared) = output.declared_offset(structure, member) {
        return Some(declared.cast_signed());
    }
    let structure = ir_type(output, structure, &mut 0)?;
    output.layout().start_of(&structure, member.cast_signed())
}

fn element_stride(output: &Output, sequence: Id) -> Option<u64> {
    if let Some(declared) = output.declared_stride(sequence) {
        return Some(declared);
    }
    let sequence = ir_type(output, sequence, &mut 0)?;
    output.layout().size(sequence.member(0)?)
}

/// The IR type with the layout of a SPIR-V type that declares none. `visited` bounds the work.
fn ir_type(output: &Output, id: Id, visited: &mut u32) -> Option<Type> {
    *visited += 1;
    if *visited >= MAX_NESTING {
        return None;
    }
    let ty = output.binary.definition(id)?;
    match ty.op()? {
        Op::TypeBool => Some(Type::I1),
        Op::TypeInt => Some(Type::Integer(ty.integer(0)? as u32)),
        Op::TypeFloat => FloatKind::from_bits(ty.integer(0)? as u32).map(Type::Float),
        Op::TypeVector => Some(Type::vector(ty.integer(1)?, ir_type(output, ty.id(0)?, visited)?)),
        Op::TypeRuntimeArray => Some(Type::array(0, ir_type(output, ty.id(0)?, visited)?)),
        Op::TypeArray => {
            let length = output.binary.constant(ty.id(1)?)?;
            Some(Type::array(length, ir_type(output, ty.id(0)?, visited)?))
        }
        Op::TypeStruct => {
            if let Some(name) = output.binary.name(id).map(Name::text)
                && output.context.module.find(Namespace::Type, &name).is_some()
            {
                return Some(Type::named(name));
            }
            let members = ty.uses().map(|member| ir_type(output, member, visited));
            Some(Type::structure(members.collect::<Option<_>>()?, false))
        }
        _ => None,
    }
}

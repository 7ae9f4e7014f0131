//! The instructions that make, compute or use an address.

use spirv_lens_llvm::view::{AtomicOperation, OperationFlags, OperationView};
use spirv_lens_llvm::{Opcode, Operand, Type};

use super::function::Scope;
use crate::code::{FloatOp, IntOp, Lane, Lowered, Scalar, Unmodelled, Value};

impl<'a> Scope<'a> {
    /// `ty` is the type of the result.
    pub(super) fn memory_operation(
        &self,
        view: OperationView<'a>,
        flags: OperationFlags,
        ty: &Type,
    ) -> Lowered<Value> {
        let (code, types, operation) = (self.code, &self.lowering.types, view.operation);
        let is_atomic = flags.contains(OperationFlags::ATOMIC);
        // Without an `align`, the type's own is meant.
        let alignment = || view.alignment().unwrap_or(u64::MAX);
        match (operation.opcode, &*operation.operands, operation.element_type()) {
            (Opcode::Alloca, count, Some(element)) => {
                let mut size = code.size(types.size(element)?);
                if let [count] = count {
                    let count = code.unsigned(self.lane(count)?, Scalar::I64);
                    let bytes = code.unbounded(IntOp::Mul, false, count, size);
                    size = code.saturated(bytes, true, Scalar::I64, false);
                }
                Ok(vec![code.allocate(size)])
            }
            (Opcode::Load, [pointer], _) if is_atomic => {
                Ok(vec![code.atomic_load(self.lane(pointer)?, types.scalar(ty)?)])
            }
            (Opcode::Load, [pointer], _) => self.load(self.lane(pointer)?, ty, alignment()),
            (Opcode::Store, [value, pointer], _) => {
                let is_aggregate = matches!(
                    self.lowering.module.resolve(&value.ty),
                    Type::Array(_) | Type::Struct(_)
                );
                if is_atomic {
                    code.atomic_store(self.lane(pointer)?, self.lane(value)?);
                } else if is_aggregate && types.flat(&value.ty).is_err() {
                    self.store_constant(self.lane(pointer)?, value)?;
                } else {
                    self.store(self.lane(pointer)?, &value.ty, &self.value(value)?, alignment())?;
                }
                Ok(Vec::new())
            }
            (Opcode::Fence, ..) => Ok(Vec::new()),
            (Opcode::CmpXchg, [pointer, expected, new], _) => {
                let (old, has_swapped) = code.compare_and_swap(
                    self.lane(pointer)?,
                    self.lane(expected)?,
                    self.lane(new)?,
                );
                Ok(vec![old, has_swapped])
            }
            (Opcode::AtomicRmw, [pointer, operand], _) => {
                let change = view.atomic_operation().ok_or_else(Unmodelled::malformed)?;
                let pointer = self.lane(pointer)?;
                let each = |(index, operand): (u64, Lane)| {
                    let pointer = code.advance(pointer, index * operand.scalar.bytes());
                    code.atomically(pointer, operand.scalar, |old| {
                        self.changed(change, old, operand)
                    })
                };
                Ok((0..).zip(self.value(operand)?).map(each).collect())
            }
            (Opcode::GetElementPtr, [base, indices @ ..], Some(element)) => {
                let lanes = 0..types.flat(ty)?.scalars.len();
                let is_in_bounds = flags.contains(OperationFlags::INBOUNDS);
                lanes
                    .map(|lane| self.element_pointer(element, base, indices, lane, is_in_bounds))
                    .collect()
            }
            _ => Err(Unmodelled::malformed()),
        }
    }

    pub(super) fn load(&self, pointer: Lane, ty: &Type, alignment: u64) -> Lowered<Value> {
        let flat = self.lowering.types.flat(ty)?;
        if !flat.is_bit_packed {
            return self.code.load(pointer, &flat.shape.fields, alignment);
        }
        let integer = self.code.load_packed(pointer, &[self.packed_integer(ty, &flat.scalars)?])?;
        self.code.reinterpret(&integer, &flat.scalars)
    }

    pub(super) fn store(
        &self,
        pointer: Lane,
        ty: &Type,
        value: &[Lane],
        alignment: u64,
    ) -> Lowered<()> {
        let flat = self.lowering.types.flat(ty)?;
        if !flat.is_bit_packed {
            return self.code.store(pointer, &flat.shape.fields, value, alignment);
        }
        let integer = self.code.reinterpret(value, &[self.packed_integer(ty, &flat.scalars)?])?;
        self.code.store_packed(pointer, &integer)
    }

    /// A vector such as `<8 x i1>` lies in memory as the integer with the same bits.
    fn packed_integer(&self, ty: &Type, lanes: &[Scalar]) -> Lowered<Scalar> {
        let width = u16::try_from(lanes.iter().map(|lane| u64::from(lane.bits())).sum::<u64>());
        match (self.lowering.module.resolve(ty), width) {
            (Type::Vector(_), Ok(width)) => Ok(Scalar::Int(width)),
            _ => Err(Unmodelled("an aggregate in memory with a vector of odd integers".to_owned())),
        }
    }

    /// One lane of a `getelementptr`, which may be on vectors.
    fn element_pointer(
        &self,
        element: &Type,
        base: &'a Operand,
        indices: &'a [Operand],
        lane: usize,
        is_in_bounds: bool,
    ) -> Lowered<Lane> {
        let (code, types) = (self.code, &self.lowering.types);
        let lane_of = |operand: &'a Operand| {
            let value = self.value(operand)?;
            value.get(lane).or(value.first()).copied().ok_or_else(Unmodelled::malformed)
        };
        let mut pointer = lane_of(base)?;
        let Some((first, inner)) = indices.split_first() else { return Ok(pointer) };
        pointer = code.offset(pointer, lane_of(first)?, types.size(element)?, is_in_bounds);
        let mut ty = element;
        for index in inner {
            let (container, index) = (self.lowering.module.resolve(ty), lane_of(index)?);
            if let Type::Struct(_) = container {
                let member = code.known(index).ok_or_else(Unmodelled::malformed)?;
                ty = container.member(member).ok_or_else(Unmodelled::malformed)?;
                pointer = code.advance(pointer, types.member_offsets(container)?[member as usize]);
            } else {
                ty = container.member(0).ok_or_else(Unmodelled::malformed)?;
                pointer = code.offset(pointer, index, types.size(ty)?, is_in_bounds);
            }
        }
        Ok(pointer)
    }

    /// What an `atomicrmw` stores.
    fn changed(&self, change: AtomicOperation, old: Lane, operand: Lane) -> Lane {
        let code = self.code;
        let int = |op: IntOp| code.int(op, old, operand);
        let float = |op: FloatOp| code.float(op, old, operand);
        match change {
            AtomicOperation::Exchange => operand,
            AtomicOperation::Add => int(IntOp::Add),
            AtomicOperation::Sub => int(IntOp::Sub),
            AtomicOperation::And => int(IntOp::And),
            AtomicOperation::Nand => code.not(int(IntOp::And)),
            AtomicOperation::Or => int(IntOp::Or),
            AtomicOperation::Xor => int(IntOp::Xor),
            AtomicOperation::Max => int(IntOp::SMax),
            AtomicOperation::Min => int(IntOp::SMin),
            AtomicOperation::UMax => int(IntOp::UMax),
            AtomicOperation::UMin => int(IntOp::UMin),
            AtomicOperation::FAdd => float(FloatOp::Add),
            AtomicOperation::FSub => float(FloatOp::Sub),
            AtomicOperation::FMax | AtomicOperation::FMaximumNum => float(FloatOp::MaxNumber),
            AtomicOperation::FMin | AtomicOperation::FMinimumNum => float(FloatOp::MinNumber),
            AtomicOperation::FMaximum => float(FloatOp::Maximum),
            AtomicOperation::FMinimum => float(FloatOp::Minimum),
            AtomicOperation::UIncWrap => code.select(
                int(IntOp::ULess),
                code.int_with(IntOp::Add, old, 1),
                code.number(old.scalar, 0),
            ),
            AtomicOperation::UDecWrap => {
                let wraps =
                    code.int(IntOp::Or, code.is_zero(old), code.int(IntOp::ULess, operand, old));
                code.select(wraps, operand, code.int_with(IntOp::Sub, old, 1))
            }
            AtomicOperation::USubCond => code.select(int(IntOp::ULess), old, int(IntOp::Sub)),
            AtomicOperation::USubSat => code.saturating(IntOp::Sub, false, old, operand),
        }
    }
}

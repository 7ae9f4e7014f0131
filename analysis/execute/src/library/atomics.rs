//! SPIR-V's atomic instructions. Their scopes and semantics change nothing where only one
//! invocation runs at a time.

use spirv_lens_spirv::Op;

use super::Call;
use crate::code::{Builder, FloatOp, IntOp, Lane, Lowered, Scalar, Value};

pub(super) fn atomic(op: Op, call: Call) -> Lowered<Value> {
    let code = call.code;
    let [pointer] = call.scalars()?;
    let change = |scalar: Scalar, new: &dyn Fn(Lane) -> Lane| code.atomically(pointer, scalar, new);
    let combine = |new: &dyn Fn(Lane, Lane) -> Lane| -> Lowered<Lane> {
        let [value] = call.skip(3).scalars()?;
        Ok(change(value.scalar, &|old| new(old, value)))
    };
    let int = |op: IntOp| combine(&|old, value| code.int(op, old, value));
    let float = |op: FloatOp| combine(&|old, value| code.float(op, old, value));
    let old = match op {
        Op::AtomicLoad => code.atomic_load(pointer, call.scalar()?),
        Op::AtomicStore => {
            let [value] = call.skip(3).scalars()?;
            code.atomic_store(pointer, value);
            return Ok(Vec::new());
        }
        Op::AtomicFlagClear => {
            code.atomic_store(pointer, code.number(Scalar::I32, 0));
            return Ok(Vec::new());
        }
        Op::AtomicFlagTestAndSet => {
            code.is_nonzero(change(Scalar::I32, &|_| code.number(Scalar::I32, 1)))
        }
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            let [value, expected] = call.skip(4).scalars()?;
            let (old, _) = code.compare_and_swap(pointer, expected, value);
            old
        }
        Op::AtomicExchange => combine(&|_, value| value)?,
        Op::AtomicIIncrement => change(call.scalar()?, &|old| code.int_with(IntOp::Add, old, 1)),
        Op::AtomicIDecrement => change(call.scalar()?, &|old| code.int_with(IntOp::Sub, old, 1)),
        Op::AtomicIAdd => int(IntOp::Add)?,
        Op::AtomicISub => int(IntOp::Sub)?,
        Op::AtomicSMin => int(IntOp::SMin)?,
        Op::AtomicUMin => int(IntOp::UMin)?,
        Op::AtomicSMax => int(IntOp::SMax)?,
        Op::AtomicUMax => int(IntOp::UMax)?,
        Op::AtomicAnd => int(IntOp::And)?,
        Op::AtomicOr => int(IntOp::Or)?,
        Op::AtomicXor => int(IntOp::Xor)?,
        Op::AtomicFAddEXT => float(FloatOp::Add)?,
        Op::AtomicFMinEXT => float(FloatOp::MinNumber)?,
        Op::AtomicFMaxEXT => float(FloatOp::MaxNumber)?,
        _ => return call.unknown(),
    };
    Ok(vec![old])
}

impl Builder<'_> {
    /// The old value, and whether it had the expected bits.
    pub fn compare_and_swap(&self, pointer: Lane, expected: Lane, new: Lane) -> (Lane, Lane) {
        let old = self.atomic_load(pointer, new.scalar);
        let is_expected = self.int(IntOp::Equal, self.bits_of(old), self.bits_of(expected));
        self.atomic_store(pointer, self.select(is_expected, new, old));
        (old, is_expected)
    }
}

//! The values that are defined outside the functions. A specialization constant has its default.

use spirv_lens_base::MAX_NESTING;
use spirv_lens_spirv::{Number, Op, Operand, ReadInst};

use super::function::Scope;
use super::types::Parts;
use super::{Inst, input, type_of, unknown};
use crate::code::{FlawKind, Lane, Lowered, Scalar, Unmodelled, Value};

impl<'a> Scope<'_, 'a> {
    pub(super) fn constant(&self, inst: Inst<'a>) -> Lowered<Value> {
        self.nested(|| self.constant_of_kind(inst))
    }

    /// A module that is not valid can define a constant by itself.
    fn nested<T>(&self, lower: impl FnOnce() -> Lowered<T>) -> Lowered<T> {
        self.code.check_size()?;
        if self.depth.get() > MAX_NESTING / 4 {
            return Err(Unmodelled("a constant that is nested so deep".to_owned()));
        }
        self.depth.update(|depth| depth + 1);
        let result = lower();
        self.depth.update(|depth| depth - 1);
        result
    }

    fn constant_of_kind(&self, inst: Inst<'a>) -> Lowered<Value> {
        let code = self.code;
        if inst.is(Op::Variable) {
            return Ok(vec![self.variable(inst)?]);
        }
        if inst.is(Op::ConstantFunctionPointerINTEL) {
            return Ok(vec![code.function_address(self.lowering.module.name(input(inst, 0)?))?]);
        }
        let flat = self.lowering.types.flat(inst.ty().ok_or_else(|| unknown(inst))?)?;
        let each = |lane: &dyn Fn(Scalar) -> Lane| {
            Ok(flat.scalars.iter().map(|&scalar| lane(scalar)).collect())
        };
        match inst.op() {
            Some(Op::ConstantTrue | Op::SpecConstantTrue) => {
                each(&|scalar| code.constant(scalar, 1))
            }
            Some(Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull) => {
                each(&|scalar| code.constant(scalar, 0))
            }
            Some(Op::Constant | Op::SpecConstant) => {
                each(&|scalar| code.wide_constant(scalar, &words(&inst.decoded().operands)))
            }
            Some(Op::Undef) => each(&|scalar| code.undefined(scalar, FlawKind::Undefined)),
            Some(Op::ConstantComposite | Op::SpecConstantComposite) if !flat.scalars.is_empty() => {
                let mut value = Vec::new();
                for index in 0..inst.operand_count() {
                    value.extend(self.operand(inst, index)?);
                    if value.len() > flat.scalars.len() {
                        return Err(Unmodelled::malformed());
                    }
                }
                Ok(value)
            }
            Some(Op::ConstantComposite | Op::SpecConstantComposite) => Ok(Vec::new()),
            Some(Op::SpecConstantOp) => self.instruction(inst),
            _ => Err(unknown(inst)),
        }
    }

    /// Stores a constant of any size, piece by piece.
    pub(super) fn store_constant(&self, pointer: Lane, constant: Inst<'a>) -> Lowered<()> {
        let code = self.code;
        let ty = type_of(constant)?;
        let layout = self.lowering.types.layout(ty)?;
        let store_part = |index: usize, offset: u64| {
            self.nested(|| {
                self.store_constant(code.advance(pointer, offset), input(constant, index)?)
            })
        };
        match (constant.op(), &layout.parts) {
            (Some(Op::ConstantNull), Parts::Elements { .. } | Parts::Members(_))
                if !ty.is(Op::TypeVector) =>
            {
                code.fill(pointer, code.constant(Scalar::I8, 0), code.size(layout.size));
                Ok(())
            }
            (
                Some(Op::ConstantComposite | Op::SpecConstantComposite),
                Parts::Elements { stride, .. },
            ) => (0..constant.operand_count())
                .try_for_each(|index| store_part(index, stride.saturating_mul(index as u64))),
            (Some(Op::ConstantComposite | Op::SpecConstantComposite), Parts::Members(members)) => {
                members
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, &(_, offset))| store_part(index, offset))
            }
            _ => code.store(
                pointer,
                &self.lowering.types.flat(ty)?.shape.fields,
                &self.value(constant)?,
                1,
            ),
        }
    }
}

/// The bits of a literal, low word first.
fn words(literal: &[Operand]) -> Vec<u64> {
    let bits = |operand: &Operand| match *operand {
        Operand::Number(Number::Unsigned(bits) | Number::Double(bits)) => bits,
        Operand::Number(Number::Signed(value)) => value.cast_unsigned(),
        Operand::Number(Number::Half(bits) | Number::BFloat(bits)) => bits.into(),
        Operand::Number(Number::Float(bits)) | Operand::Raw(bits) => bits.into(),
        _ => 0,
    };
    // A literal of over 64 bits is decoded as its raw words.
    literal
        .chunks(2)
        .map(|pair| bits(&pair[0]) | pair.get(1).map_or(0, |high| bits(high) << 32))
        .collect()
}

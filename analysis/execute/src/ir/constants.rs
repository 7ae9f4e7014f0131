//! Constants, as values and as the first contents of memory.

use spirv_lens_llvm::view::Constant;
use spirv_lens_llvm::{Operand, Type};

use super::function::Scope;
use crate::arithmetic::{float, sign_extend};
use crate::code::{FlawKind, Lane, Lowered, Scalar, Unmodelled, Value, has_types};

impl<'a> Scope<'a> {
    pub(super) fn constant(&self, operand: &'a Operand) -> Lowered<Value> {
        let code = self.code;
        let flat = self.lowering.types.flat(&operand.ty)?;
        if flat.scalars.is_empty() {
            return Ok(Vec::new());
        }
        let scalar = flat.scalars[0];
        let each = |lane: &dyn Fn(Scalar) -> Lane| {
            flat.scalars.iter().map(|&scalar| lane(scalar)).collect()
        };
        let value: Value = match self.view.constant(operand).ok_or_else(Unmodelled::malformed)? {
            Constant::Integer(integer) => {
                let low_word = integer.words().first().copied().unwrap_or(0);
                code.tables().integers.push(sign_extend(low_word, scalar.bits().min(64) as u8));
                vec![code.wide_constant(scalar, integer.words())]
            }
            Constant::Float(number) => {
                if let Scalar::Float(format) = scalar {
                    code.tables().floats.push(float::to_f64(format, number.bits as u64));
                }
                vec![code.constant(scalar, number.bits as u64)]
            }
            Constant::Bytes(bytes) => {
                bytes.into_iter().map(|byte| code.constant(Scalar::I8, byte.into())).collect()
            }
            Constant::Null | Constant::Zero => each(&|scalar| code.constant(scalar, 0)),
            Constant::Undef | Constant::Poison => {
                each(&|scalar| code.undefined(scalar, FlawKind::Undefined))
            }
            Constant::Aggregate(elements) => self.values(elements)?.concat(),
            Constant::Splat(element) => self.constant(element)?.repeat(flat.scalars.len()),
            Constant::Global(name) => vec![self.address_of(name)?],
            Constant::Expression(expression) => {
                self.operation(expression, &operand.ty, Default::default())?
            }
            Constant::InlineAssembly(_) => return Err(Unmodelled("inline assembly".to_owned())),
            _ => return Err(Unmodelled("the address of code".to_owned())),
        };
        if !has_types(&value, &flat.scalars) {
            return Err(Unmodelled::malformed());
        }
        Ok(value)
    }

    /// Stores a constant of any size, piece by piece.
    pub(super) fn store_constant(&self, pointer: Lane, operand: &'a Operand) -> Lowered<()> {
        let (code, types) = (self.code, &self.lowering.types);
        code.check_size()?;
        let fill = |byte: Lane| {
            code.fill(pointer, byte, code.size(types.size(&operand.ty)?));
            Ok(())
        };
        match (self.lowering.module.resolve(&operand.ty), self.view.constant(operand)) {
            (Type::Array(_) | Type::Struct(_), Some(Constant::Zero)) => {
                fill(code.constant(Scalar::I8, 0))
            }
            (Type::Array(_) | Type::Struct(_), Some(Constant::Undef | Constant::Poison)) => {
                fill(code.undefined(Scalar::I8, FlawKind::Undefined))
            }
            (Type::Array(_), Some(Constant::Bytes(bytes))) => {
                let lanes: Value =
                    bytes.into_iter().map(|byte| code.constant(Scalar::I8, byte.into())).collect();
                code.store_packed(pointer, &lanes)
            }
            (Type::Array(array), Some(Constant::Aggregate(elements))) => {
                let stride = types.size(&array.element)?;
                for (index, element) in (0..).zip(elements) {
                    self.store_constant(
                        code.advance(pointer, stride.saturating_mul(index)),
                        element,
                    )?;
                }
                Ok(())
            }
            (Type::Struct(_), Some(Constant::Aggregate(members))) => {
                for (member, &offset) in members.iter().zip(&*types.member_offsets(&operand.ty)?) {
                    self.store_constant(code.advance(pointer, offset), member)?;
                }
                Ok(())
            }
            _ => self.store(pointer, &operand.ty, &self.constant(operand)?, 1),
        }
    }
}

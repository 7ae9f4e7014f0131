//! The instructions that make, compute or use an address, and those on typed buffers.

use spirv_lens_spirv::{ChainOperands, Op, ReadInst};

use super::function::Scope;
use super::types::Parts;
use super::{Inst, input, type_of, unknown};
use crate::code::{FlawKind, IntOp, Lane, Lowered, Scalar, Unmodelled, Value};

impl<'a> Scope<'_, 'a> {
    pub(super) fn memory_instruction(&self, inst: Inst<'a>) -> Lowered<Value> {
        let (code, types) = (self.code, &self.lowering.types);
        let operand_type = |index: usize| type_of(input(inst, index)?);
        let pointee =
            |index: usize| operand_type(index)?.pointee().ok_or_else(Unmodelled::malformed);
        let size_of = |ty: Inst<'a>| Ok(code.size(types.layout(ty)?.size));
        match inst.op().ok_or_else(|| unknown(inst))? {
            Op::Variable => {
                let pointer = code.allocate(size_of(
                    type_of(inst)?.pointee().ok_or_else(Unmodelled::malformed)?,
                )?);
                if let Some(initializer) = inst.input(1) {
                    self.store_constant(pointer, initializer)?;
                }
                return Ok(vec![pointer]);
            }
            Op::VariableLengthArrayINTEL => {
                let element = size_of(type_of(inst)?.pointee().ok_or_else(Unmodelled::malformed)?)?;
                return Ok(vec![code.allocate(code.int(
                    IntOp::Mul,
                    element,
                    code.unsigned(self.lane(inst, 0)?, Scalar::I64),
                ))]);
            }
            Op::SaveMemoryINTEL => return Ok(vec![code.constant(code.pointer, 0)]),
            Op::RestoreMemoryINTEL | Op::LifetimeStart | Op::LifetimeStop => {}
            Op::Load
                if operand_type(0)?.storage_class() == Some("UniformConstant")
                    && type_of(inst)?.is(Op::TypeImage) =>
            {
                return self.operand(inst, 0);
            }
            Op::Load => {
                let value =
                    code.load(self.lane(inst, 0)?, &types.flat(type_of(inst)?)?.shape.fields, 1)?;
                return Ok(self.as_seen_by_the_host(operand_type(0)?, value));
            }
            Op::Store => match types.flat(operand_type(1)?) {
                Ok(flat) => {
                    let value = self.as_seen_by_the_host(operand_type(0)?, self.operand(inst, 1)?);
                    code.store(self.lane(inst, 0)?, &flat.shape.fields, &value, 1)?;
                }
                Err(_) => self.store_constant(self.lane(inst, 0)?, input(inst, 1)?)?,
            },
            Op::CopyMemory => match types.flat(pointee(0)?) {
                // What lies between the members is not a part of the object.
                Ok(flat) => code.store(
                    self.lane(inst, 0)?,
                    &flat.shape.fields,
                    &code.load(self.lane(inst, 1)?, &flat.shape.fields, 1)?,
                    1,
                )?,
                Err(_) => {
                    code.copy(self.lane(inst, 0)?, self.lane(inst, 1)?, size_of(pointee(0)?)?, true)
                }
            },
            Op::CopyMemorySized => {
                code.copy(self.lane(inst, 0)?, self.lane(inst, 1)?, self.lane(inst, 2)?, true)
            }
            Op::PtrDiff => {
                let [x, y] = [self.lane(inst, 0)?, self.lane(inst, 1)?]
                    .map(|pointer| code.resize(code.bits_of(pointer), Scalar::I64, true));
                let elements =
                    code.int(IntOp::SDiv, code.int(IntOp::Sub, x, y), size_of(pointee(0)?)?);
                return Ok(vec![code.resize(elements, types.scalar(type_of(inst)?)?, true)]);
            }
            Op::ArrayLength => return Ok(vec![self.array_length(inst, pointee(0)?)?]),
            Op::GroupAsyncCopy if code.known(self.lane(inst, 4)?) == Some(1) => {
                code.group_copy(
                    [self.lane(inst, 1)?, self.lane(inst, 2)?, self.lane(inst, 3)?],
                    types.layout(pointee(1)?)?.size,
                );
                return Ok(vec![code.constant(code.pointer, 0)]);
            }
            Op::ImageTexelPointer => {
                return Ok(vec![code.texel_pointer(
                    self.lane(inst, 0)?,
                    self.lane(inst, 1)?,
                    self.channel_of(pointee(0)?)?,
                )]);
            }
            op @ (Op::ImageRead | Op::ImageFetch | Op::ImageWrite | Op::ImageQuerySize) => {
                let (channel, image) = (self.channel_of(operand_type(0)?)?, self.lane(inst, 0)?);
                match op {
                    Op::ImageWrite => {
                        code.write_texel(image, self.lane(inst, 1)?, &self.operand(inst, 2)?)?
                    }
                    Op::ImageQuerySize => {
                        return Ok(vec![code.texel_count(
                            image,
                            channel,
                            types.scalar(type_of(inst)?)?,
                        )]);
                    }
                    _ => {
                        return code.read_texel(
                            image,
                            self.lane(inst, 1)?,
                            &types.flat(type_of(inst)?)?.scalars,
                        );
                    }
                }
            }
            _ => return Err(unknown(inst)),
        }
        Ok(Vec::new())
    }

    /// SPIR-V gives a boolean no size, so a vector of them has no layout that a host could rely on.
    fn as_seen_by_the_host(&self, pointer_type: Inst<'a>, value: Value) -> Value {
        let is_of_booleans = pointer_type
            .pointee()
            .is_some_and(|ty| ty.is(Op::TypeVector) && ty.scalar().is(Op::TypeBool));
        if !is_of_booleans
            || matches!(pointer_type.storage_class(), Some("Function" | "Private" | "Workgroup"))
        {
            return value;
        }
        let code = self.code;
        value
            .into_iter()
            .map(|lane| {
                code.flawed_if(code.number(Scalar::BOOL, 1), FlawKind::BooleanInMemory, lane)
            })
            .collect()
    }

    fn array_length(&self, inst: Inst<'a>, block: Inst<'a>) -> Lowered<Lane> {
        let (code, types) = (self.code, &self.lowering.types);
        if let Parts::Members(members) = &types.layout(block)?.parts
            && let Some(&(array, offset)) = members.last()
            && let Parts::Elements { stride, .. } = types.layout(array)?.parts
        {
            return Ok(code.elements_left(
                code.advance(self.lane(inst, 0)?, offset),
                code.size(stride),
                types.scalar(type_of(inst)?)?,
            ));
        }
        Err(Unmodelled::malformed())
    }

    pub(super) fn access_chain(
        &self,
        inst: Inst<'a>,
        chain: ChainOperands<Inst<'a>>,
    ) -> Lowered<Lane> {
        let Self { lowering, code, .. } = *self;
        let mut ty = chain.container.ok_or_else(Unmodelled::malformed)?;
        let mut indices = chain.indices;
        let base = input(inst, chain.base)?;
        let original = if base.is(Op::CopyObject) { input(base, 0)? } else { base };
        let mut pointer = if self.is_array_of_resources(original)
            && let Some(first) = indices.next()
        {
            ty = input(ty, 0)?;
            self.resource(original, self.lane(inst, first)?)?
        } else {
            self.lane(inst, chain.base)?
        };
        if let Some(element) = chain.element {
            let stride = lowering
                .module
                .number(type_of(base)?, "ArrayStride")
                .unwrap_or(lowering.types.layout(ty)?.size);
            pointer = code.offset(pointer, self.lane(inst, element)?, stride, false);
        }
        for operand in indices {
            let index = self.lane(inst, operand)?;
            match lowering.types.layout(ty)?.parts {
                Parts::Members(ref members) => {
                    let member = code.known(index).and_then(|member| members.get(member as usize));
                    let &(member, offset) = member.ok_or_else(Unmodelled::malformed)?;
                    (ty, pointer) = (member, code.advance(pointer, offset));
                }
                Parts::Elements { element, stride, length } => {
                    (ty, pointer) = (element, code.offset(pointer, index, stride, false));
                    if let Some(length) = length
                        && lowering.module.is_logical
                        && code.known(index).is_none_or(|index| index >= length)
                    {
                        pointer = code.flawed_if(
                            code.is_past(index, length),
                            FlawKind::IndexOutOfRange,
                            pointer,
                        );
                    }
                }
                _ => return Err(Unmodelled::malformed()),
            }
        }
        Ok(pointer)
    }
}

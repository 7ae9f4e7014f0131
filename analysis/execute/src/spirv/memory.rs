//! The instructions that make, compute or use an address, and those on typed buffers.

use spirv_lens_spirv::{ChainOperands, Op, ReadInst};

use super::function::Scope;
use super::types::Parts;
use super::{Inst, input, pointee_of, type_of, unknown};
use crate::code::{FlawKind, IntOp, Lane, Lowered, Scalar, Unmodelled, Value};

impl<'a> Scope<'_, 'a> {
    pub(super) fn memory_instruction(&self, inst: Inst<'a>) -> Lowered<Value> {
        let code = self.code;
        let pointer = match inst.op().ok_or_else(|| unknown(inst))? {
            Op::Variable => {
                let pointer = code.allocate(self.size_of(pointee_of(inst)?)?);
                if let Some(initializer) = inst.input(1) {
                    self.store_constant(pointer, initializer)?;
                }
                pointer
            }
            Op::VariableLengthArrayINTEL => {
                let count = code.unsigned(self.lane(inst, 0)?, Scalar::I64);
                code.allocate(code.int(IntOp::Mul, self.size_of(pointee_of(inst)?)?, count))
            }
            Op::SaveMemoryINTEL => code.constant(code.pointer, 0),
            Op::RestoreMemoryINTEL | Op::LifetimeStart | Op::LifetimeStop => return Ok(Vec::new()),
            Op::Load => return self.load(inst),
            Op::Store => return self.store(inst),
            Op::CopyMemory | Op::CopyMemorySized => return self.copy(inst),
            Op::GroupAsyncCopy => return self.group_copy(inst),
            Op::PtrDiff => return Ok(vec![self.pointer_difference(inst)?]),
            Op::ArrayLength => return Ok(vec![self.array_length(inst)?]),
            Op::ImageTexelPointer => {
                let channel = self.channel_of(pointee_of(input(inst, 0)?)?)?;
                code.texel_pointer(self.lane(inst, 0)?, self.lane(inst, 1)?, channel)
            }
            Op::ImageRead | Op::ImageFetch | Op::ImageWrite | Op::ImageQuerySize => {
                return self.on_a_typed_buffer(inst);
            }
            _ => return Err(unknown(inst)),
        };
        Ok(vec![pointer])
    }

    fn size_of(&self, ty: Inst<'a>) -> Lowered<Lane> {
        Ok(self.code.size(self.lowering.types.layout(ty)?.size))
    }

    fn load(&self, inst: Inst<'a>) -> Lowered<Value> {
        let (ty, pointer_type) = (type_of(inst)?, type_of(input(inst, 0)?)?);
        let pointer = self.lane(inst, 0)?;
        // The address of a bound image is its handle.
        if ty.is(Op::TypeImage) && pointer_type.storage_class() == Some("UniformConstant") {
            return Ok(vec![pointer]);
        }
        let value = self.code.load(pointer, &self.lowering.types.flat(ty)?.shape.fields, 1)?;
        Ok(self.as_seen_by_the_host(pointer_type, value))
    }

    fn store(&self, inst: Inst<'a>) -> Lowered<Value> {
        let (pointer, stored) = (self.lane(inst, 0)?, input(inst, 1)?);
        match self.lowering.types.flat(type_of(stored)?) {
            Ok(flat) => {
                let value =
                    self.as_seen_by_the_host(type_of(input(inst, 0)?)?, self.value(stored)?);
                self.code.store(pointer, &flat.shape.fields, &value, 1)?;
            }
            // Only a constant can be too large for the registers.
            Err(_) => self.store_constant(pointer, stored)?,
        }
        Ok(Vec::new())
    }

    fn copy(&self, inst: Inst<'a>) -> Lowered<Value> {
        let code = self.code;
        let (target, source) = (self.lane(inst, 0)?, self.lane(inst, 1)?);
        if inst.is(Op::CopyMemorySized) {
            code.copy(target, source, self.lane(inst, 2)?, true);
            return Ok(Vec::new());
        }
        let ty = pointee_of(input(inst, 0)?)?;
        match self.lowering.types.flat(ty) {
            // What lies between the members is not a part of the object.
            Ok(flat) => {
                let value = code.load(source, &flat.shape.fields, 1)?;
                code.store(target, &flat.shape.fields, &value, 1)?;
            }
            Err(_) => code.copy(target, source, self.size_of(ty)?, true),
        }
        Ok(Vec::new())
    }

    /// The stride is that of the side in `CrossWorkgroup` memory.
    fn group_copy(&self, inst: Inst<'a>) -> Lowered<Value> {
        let code = self.code;
        let target = input(inst, 1)?;
        let (stride, one) = (self.lane(inst, 4)?, code.size(1));
        let is_gather = type_of(target)?.storage_class() == Some("Workgroup");
        code.group_copy(
            [self.lane(inst, 1)?, self.lane(inst, 2)?, self.lane(inst, 3)?],
            if is_gather { [one, stride] } else { [stride, one] },
            self.lowering.types.layout(pointee_of(target)?)?.size,
        );
        Ok(vec![code.constant(code.pointer, 0)])
    }

    fn pointer_difference(&self, inst: Inst<'a>) -> Lowered<Lane> {
        let code = self.code;
        let address = |pointer: Lane| code.resize(code.bits_of(pointer), Scalar::I64, true);
        let bytes =
            code.int(IntOp::Sub, address(self.lane(inst, 0)?), address(self.lane(inst, 1)?));
        let elements = code.int(IntOp::SDiv, bytes, self.size_of(pointee_of(input(inst, 0)?)?)?);
        Ok(code.resize(elements, self.lowering.types.scalar(type_of(inst)?)?, true))
    }

    fn on_a_typed_buffer(&self, inst: Inst<'a>) -> Lowered<Value> {
        let (code, types) = (self.code, &self.lowering.types);
        let channel = self.channel_of(type_of(input(inst, 0)?)?)?;
        let image = self.lane(inst, 0)?;
        if inst.is(Op::ImageQuerySize) {
            return Ok(vec![code.texel_count(image, channel, types.scalar(type_of(inst)?)?)]);
        }
        let index = self.lane(inst, 1)?;
        if inst.is(Op::ImageWrite) {
            code.write_texel(image, index, &self.operand(inst, 2)?)?;
            return Ok(Vec::new());
        }
        code.read_texel(image, index, &types.flat(type_of(inst)?)?.scalars)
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

    fn array_length(&self, inst: Inst<'a>) -> Lowered<Lane> {
        let block = pointee_of(input(inst, 0)?)?;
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

//! Sends each instruction to where its meaning is.

use spirv_lens_spirv::{Op, ReadInst, grammar};

use super::function::Scope;
use super::signature::parameters_of;
use super::{Inst, Job, has_body, input, type_of, unknown};
use crate::code::{
    self, FlawKind, Lowered, Promises, Rounding, Scalar, Unmodelled, Value, has_types,
};
use crate::library::{
    Call, Callee, Modifiers, external_function, glsl, instruction, opencl, transposed,
};

impl<'a> Scope<'_, 'a> {
    /// Any instruction inside a block but a phi and a terminator, or an `OpSpecConstantOp`.
    pub(super) fn instruction(&self, inst: Inst<'a>) -> Lowered<Value> {
        if inst.is(Op::ExtInst) && is_debug_info(inst) {
            return Ok(Vec::new());
        }
        let result = match inst.ty() {
            Some(ty) => self.lowering.types.flat(ty)?,
            None => Default::default(),
        };
        let value = self.with_result(inst, &result.scalars)?;
        if !has_types(&value, &result.scalars) {
            return Err(Unmodelled(format!("{} with these types", unknown(inst).0)));
        }
        Ok(value)
    }

    fn with_result(&self, inst: Inst<'a>, result: &[Scalar]) -> Lowered<Value> {
        if let Some(chain) = inst.chain_operands() {
            return Ok(vec![self.access_chain(inst, chain)?]);
        }
        // `first` is the index of the first operand of the operation itself.
        let (op, first) = match inst.spec_constant_op() {
            Some(op) => (op, 1),
            None => (inst.op().ok_or_else(|| unknown(inst))?, 0),
        };
        let opcode = grammar::opcode(op as u32).ok_or_else(|| unknown(inst))?;
        match op {
            Op::Undef => self.constant(inst),
            Op::CompositeExtract | Op::CompositeInsert | Op::VectorShuffle => {
                self.on_members(inst, op, first, result)
            }
            Op::FunctionCall => self.function_call(inst, result),
            Op::FunctionPointerCallINTEL => self.call_through_pointer(inst, result),
            Op::Transpose => {
                let column = input(type_of(input(inst, 0)?)?, 0)?;
                transposed(&self.operand(inst, 0)?, column.length().unwrap_or(0))
            }
            Op::DemoteToHelperInvocation => {
                self.code.emit(code::Op::Exit);
                Ok(Vec::new())
            }
            Op::ExtInst => {
                let (set, opcode) = inst.extended().ok_or_else(|| unknown(inst))?;
                self.apply(inst, 2, opcode.name, result, |call| match set {
                    "OpenCL.std" => opencl(opcode.name, call),
                    "GLSL.std.450" => glsl(opcode.name, call),
                    _ => call.unknown(),
                })
            }
            Op::PtrEqual | Op::PtrNotEqual => {
                self.apply(inst, first, opcode.name, result, |call| instruction(opcode, call))
            }
            Op::LifetimeStart
            | Op::LifetimeStop
            | Op::GroupAsyncCopy
            | Op::VariableLengthArrayINTEL
            | Op::SaveMemoryINTEL
            | Op::RestoreMemoryINTEL => self.memory_instruction(inst),
            _ if matches!(opcode.class, "Memory" | "Image") => self.memory_instruction(inst),
            _ => self.apply(inst, first, &format!("Op{}", opcode.name), result, |call| {
                instruction(opcode, call)
            }),
        }
    }

    /// Gives `meaning` the operands from `first` on. A literal becomes a constant.
    fn apply(
        &self,
        inst: Inst<'a>,
        first: usize,
        name: &str,
        result: &[Scalar],
        meaning: impl FnOnce(Call) -> Lowered<Value>,
    ) -> Lowered<Value> {
        if let Some(mode) = self.lowering.float_mode
            && result.iter().any(|scalar| scalar.is_float())
        {
            return Err(Unmodelled(format!("the execution mode `{mode}`")));
        }
        let mut arguments = Vec::new();
        for index in first..inst.operand_count() {
            let literal =
                inst.integer(index).or(inst.enumerant_value(index).map(|(_, value)| value.into()));
            arguments.push(match literal {
                Some(literal) => vec![self.code.constant(Scalar::I32, literal)],
                None => self.operand(inst, index)?,
            });
        }
        meaning(Call {
            code: self.code,
            name,
            result,
            arguments: &arguments,
            modifiers: self.modifiers(inst),
        })
    }

    fn modifiers(&self, inst: Inst<'a>) -> Modifiers {
        let mut modifiers = Modifiers::default();
        for decoration in self.lowering.module.decorations_of(inst) {
            match decoration.name {
                "SaturatedConversion" => modifiers.saturates = true,
                "NoSignedWrap" => modifiers.promises |= Promises::NO_SIGNED_WRAP,
                "NoUnsignedWrap" => modifiers.promises |= Promises::NO_UNSIGNED_WRAP,
                "FPRoundingMode" => {
                    let mode = decoration.instruction.enumerant_value(2);
                    modifiers.rounding = mode.and_then(|(_, mode)| Rounding::numbered(mode.into()));
                }
                _ => {}
            }
        }
        modifiers
    }

    fn function_call(&self, inst: Inst<'a>, result: &[Scalar]) -> Lowered<Value> {
        let callee = input(inst, 0)?;
        if !callee.is(Op::Function) || !has_body(callee) {
            let name = self.lowering.module.name(callee).unwrap_or("?");
            if self.code.is_shader {
                return Err(Unmodelled(format!("a call of the external function `@{name}`")));
            }
            // An OpenCL driver links an import with its own builtins.
            return self.apply(inst, 1, name, result, external_function);
        }
        let function = self.lowering.queue.function(Job::Function(callee.index()));
        Ok(self.code.call(function, &self.arguments(inst)?, result))
    }

    fn call_through_pointer(&self, inst: Inst<'a>, result: &[Scalar]) -> Lowered<Value> {
        let Self { lowering, code, .. } = *self;
        let arguments = self.arguments(inst)?;
        let mut callees = Vec::new();
        for &function in &lowering.module.addressed {
            if has_body(function) && parameters_of(function).count() == arguments.len() {
                callees.push(Callee {
                    address: code.function_address(lowering.module.name(function))?,
                    function: lowering.queue.function(Job::Function(function.index())),
                });
            }
        }
        Ok(code.call_through(self.lane(inst, 0)?, &callees, &arguments, result))
    }

    /// The operands of a call, after the callee.
    fn arguments(&self, call: Inst<'a>) -> Lowered<Vec<Value>> {
        (1..call.operand_count()).map(|index| self.operand(call, index)).collect()
    }

    fn on_members(
        &self,
        inst: Inst<'a>,
        op: Op,
        first: usize,
        result: &[Scalar],
    ) -> Lowered<Value> {
        let literals =
            |from: usize| (from..inst.operand_count()).filter_map(move |index| inst.integer(index));
        let member = |composite: usize| {
            self.lowering
                .types
                .lanes_of_member(type_of(input(inst, composite)?)?, literals(composite + 1))
        };
        let value = self.operand(inst, first)?;
        match op {
            Op::CompositeExtract => {
                Ok(value.get(member(first)?).ok_or_else(Unmodelled::malformed)?.to_vec())
            }
            Op::CompositeInsert => {
                let (composite, member) = (self.operand(inst, first + 1)?, member(first + 1)?);
                let (Some(before), Some(after)) =
                    (composite.get(..member.start), composite.get(member.end..))
                else {
                    return Err(Unmodelled::malformed());
                };
                Ok([before, &value, after].concat())
            }
            _ => {
                let lanes = [value, self.operand(inst, first + 1)?].concat();
                let pick = |(source, &scalar): (u64, &Scalar)| {
                    lanes
                        .get(source as usize)
                        .copied()
                        .unwrap_or_else(|| self.code.undefined(scalar, FlawKind::Undefined))
                };
                Ok(literals(first + 2).zip(result).map(pick).collect())
            }
        }
    }
}

fn is_debug_info(inst: Inst) -> bool {
    let set = inst.input(0).and_then(|import| import.decoded().string(0)).unwrap_or_default();
    set.starts_with("NonSemantic.") || set.contains("DebugInfo") || set == "SPIRV.debug"
}

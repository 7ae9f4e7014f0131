//! Deduction inside one function: forwards from definitions and first uses, then backwards into
//! what is still open.

use std::sync::Arc;

use super::{
    Disagreement, Object, Pointee, Pointees, Reason, Scope, Signature, calls, definitions,
};
use crate::{
    Function, FunctionType, Instruction, LocalId, Name, Opcode, Operand, Operation, Type, Value,
};

/// The pointees in the function `name`.
pub fn deduce(scope: Scope, name: Option<&Name>, function: &Function) -> Pointees {
    let mut walk = Walk {
        scope,
        function,
        signature: name.and_then(|name| scope.signatures.get(name)),
        known: vec![None; function.locals.len()],
        disagreements: Vec::new(),
    };
    let instructions = function.instructions();
    walk.type_parameters_early();
    let calls = pointer_calls(scope, name, function);
    for call in &calls {
        walk.apply_asynchronous_copy(call);
    }
    let objects = objects(function, &calls);
    let mut calls = calls.into_iter().peekable();
    for (index, instruction) in (0..).zip(instructions) {
        if let Some(call) = calls.next_if(|call| call.instruction == index) {
            walk.expect_arguments(call);
        }
        walk.forward(index, instruction);
    }
    for (index, instruction) in instructions.iter().enumerate().rev() {
        walk.backward(index as u32, instruction);
    }
    // What was typed late can type what is computed from it.
    for instruction in instructions {
        walk.define(instruction);
    }
    walk.type_parameters_late();
    walk.finish(objects)
}

/// A call that passes a pointer.
struct PointerCall {
    instruction: u32,
    /// The pointees that the callee expects, by the argument's index.
    expected: Vec<(usize, Type)>,
}

fn pointer_calls(scope: Scope, name: Option<&Name>, function: &Function) -> Vec<PointerCall> {
    let mut found = Vec::new();
    for (index, instruction) in (0..).zip(function.instructions()) {
        let operation = &instruction.operation;
        if operation.arguments().iter().any(|argument| argument.ty.is_pointer()) {
            let expected = calls::expected(scope, name, operation);
            found.push(PointerCall { instruction: index, expected });
        }
    }
    found
}

/// Each with its first use, sorted by the local.
fn objects(function: &Function, pointer_calls: &[PointerCall]) -> Vec<Object> {
    let mut found = Vec::new();
    for &PointerCall { instruction, .. } in pointer_calls {
        let call = &function.instructions()[instruction as usize].operation;
        for (argument, name) in calls::objects(call) {
            if argument.ty.is_pointer()
                && let Some(local) = argument.local()
            {
                found.push(Object { local, name, instruction });
            }
        }
    }
    found.sort_by_key(|object| object.local);
    found.dedup_by_key(|object| object.local);
    found
}

struct Walk<'a> {
    scope: Scope<'a>,
    function: &'a Function,
    signature: Option<&'a Signature>,
    /// By [`LocalId`].
    known: Vec<Option<Pointee>>,
    disagreements: Vec<Disagreement>,
}

impl<'a> Walk<'a> {
    /// An attribute such as `byval`, or else an earlier caller, comes before the body.
    fn type_parameters_early(&mut self) {
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            if let Some(attribute) = &parameter.pointee {
                let pointee = Pointee { ty: attribute.ty.clone(), reason: Reason::Attribute };
                *self.slot(parameter.local) = Some(pointee);
            } else if let Some(signature) = self.signature
                && let Some(linked) = signature.parameters.get(index)
            {
                *self.slot(parameter.local) = linked.early.clone();
            }
        }
    }

    /// A later caller types what the body has left open.
    fn type_parameters_late(&mut self) {
        let Some(signature) = self.signature else { return };
        for (parameter, linked) in self.function.parameters.iter().zip(&signature.parameters) {
            let slot = self.slot(parameter.local);
            if slot.is_none() {
                *slot = linked.late.clone();
            }
        }
    }

    /// An asynchronous copy comes before every other use, and even overrules how a pointer is
    /// computed, unless that gives its size.
    fn apply_asynchronous_copy(&mut self, call: &PointerCall) {
        let operation = self.operation(call.instruction);
        let name = operation.callee().and_then(Name::as_text).unwrap_or_default();
        if !name.contains("async_work_group") && !name.contains("GroupAsyncCopy") {
            return;
        }
        for (argument, ty) in &call.expected {
            let pointer = &operation.arguments()[*argument];
            let Some(local) = pointer.local() else { continue };
            let source = self.source(pointer).map(|source| source.opcode);
            let is_sized = matches!(source, Some(Opcode::GetElementPtr | Opcode::Alloca));
            let slot = self.slot(local);
            if !is_sized && slot.is_none() {
                *slot = Some(Pointee { ty: ty.clone(), reason: Reason::Use(call.instruction) });
            }
        }
    }

    fn expect_arguments(&mut self, call: PointerCall) {
        for (argument, ty) in call.expected {
            // The first operand is the callee.
            self.expect(call.instruction, argument + 1, ty);
        }
    }

    /// Types the result by how it is computed, and the pointer operand by how it is used.
    fn forward(&mut self, index: u32, instruction: &Instruction) {
        self.define(instruction);
        let operation = &instruction.operation;
        let operands = &operation.operands;
        match operation.opcode {
            Opcode::Load => {
                let loaded = Type::typed_pointer(&operation.ty, self.of_result(instruction));
                self.expect(index, 0, loaded);
            }
            Opcode::Store => {
                let value = &operands[0];
                let pointee = if value.ty.is_pointer() { self.pointee(value) } else { None };
                self.expect(index, 1, Type::typed_pointer(&value.ty, pointee));
            }
            Opcode::Call if operands[0].local().is_some() => {
                self.expect(index, 0, type_of_indirect_callee(operation));
            }
            Opcode::GetElementPtr => {
                if let Some(wanted) = self.wanted_by_gep(operation) {
                    self.expect(index, 0, wanted.clone());
                }
            }
            _ => {}
        }
    }

    /// What a `getelementptr` uses its pointer as.
    fn wanted_by_gep<'g>(&self, gep: &'g Operation) -> Option<&'g Type> {
        let starts_at_zero = match gep.operands.get(1) {
            Some(first_index) => first_index.integer() == Some(0),
            None => true,
        };
        // Under logical addressing the backend rewrites these, and casts nothing.
        if self.scope.is_logical && !starts_at_zero && self.pointee(&gep.operands[0]).is_some() {
            return None;
        }
        match gep.element_type()? {
            Type::Array(array) if array.length == 0 && starts_at_zero => Some(&array.element),
            element => Some(element),
        }
    }

    /// Types the pointer operands by what is known of the result, or of each other.
    fn backward(&mut self, index: u32, instruction: &Instruction) {
        let operation = &instruction.operation;
        let operands = &operation.operands;
        if let Some(ty) = calls::atomic_type(operation) {
            self.expect(index, 1, ty.clone());
            return;
        }
        let wanted = match operation.opcode {
            Opcode::AtomicRmw | Opcode::CmpXchg => {
                self.expect(index, 0, operands[1].ty.clone());
                return;
            }
            Opcode::Phi | Opcode::Select | Opcode::AddrSpaceCast | Opcode::BitCast => {
                self.of_result(instruction)
            }
            Opcode::ICmp if operands[0].ty.is_pointer() => {
                operands.iter().find_map(|operand| self.pointee(operand))
            }
            Opcode::Ret => self.signature.and_then(|signature| signature.result.clone()),
            _ => None,
        };
        let Some(wanted) = wanted else { return };
        for (position, operand) in operands.iter().enumerate() {
            if operand.ty.is_pointer() {
                self.expect(index, position, wanted.clone());
            }
        }
    }

    /// Types a result that is a pointer, and still open, by how it is computed.
    fn define(&mut self, instruction: &Instruction) {
        let operation = &instruction.operation;
        let Some(result) = instruction.result else { return };
        if !operation.ty.is_pointer() || self.slot(result).is_some() {
            return;
        }
        let is_cast = matches!(operation.opcode, Opcode::AddrSpaceCast | Opcode::BitCast);
        let known = |operand: &Operand| match self.pointee(operand) {
            // An instruction that has no pointee yet has `i8` for now, and a cast of it keeps that
            // for good.
            None if is_cast && self.source(operand).is_some() => Some(Type::I8),
            pointee => pointee,
        };
        if let Some(ty) = definitions::of_result(self.scope, operation, &known) {
            *self.slot(result) = Some(Pointee { ty, reason: Reason::Definition });
        }
    }

    /// The instruction uses its operand as a pointer to `wanted`.
    fn expect(&mut self, instruction: u32, operand: usize, wanted: Type) {
        let pointer = &self.operation(instruction).operands[operand];
        let mut known = self.pointee(pointer);
        // The result of a call keeps the type that the callee's signature gives it, which is `i8`
        // if nothing else.
        if known.is_none() && self.is_result_of_call(pointer) {
            known = Some(Type::I8);
        }
        let tells_more = match &known {
            // As a pointer to `float` tells more than a plain `ptr`.
            Some(known) => wanted.nested_pointee().is_some() && *known == wanted.untyped(),
            None => true,
        };
        if tells_more && let Some(local) = pointer.local() {
            *self.slot(local) = Some(Pointee { ty: wanted, reason: Reason::Use(instruction) });
        } else if let Some(known) = known
            && known.untyped() != wanted.untyped()
        {
            let wanted = wanted.untyped();
            self.disagreements.push(Disagreement { instruction, operand: operand as u32, wanted });
        }
    }

    fn finish(mut self, objects: Vec<Object>) -> Pointees {
        let module = self.scope.layout.module;
        let mut known = Vec::new();
        for local in self.function.local_ids() {
            if module.local_type(self.function, local).is_pointer() {
                let pointee = self.slot(local).take();
                known.push((local, pointee.unwrap_or_else(|| self.default_pointee(local))));
            }
        }
        self.disagreements.sort_by_key(|disagreement| disagreement.instruction);
        self.disagreements.dedup();
        let mut disputed = Vec::new();
        for (index, disagreement) in (0..).zip(&self.disagreements) {
            let user = &self.function.instructions()[disagreement.instruction as usize];
            if let Some(local) = user.operation.operands[disagreement.operand as usize].local() {
                disputed.push((local, index));
            }
        }
        disputed.sort_unstable();
        known.shrink_to_fit();
        Pointees { known, disagreements: self.disagreements, disputed, objects }
    }

    /// For a pointer that nothing has typed. That includes an `alloca ptr` with no telling use.
    fn default_pointee(&self, local: LocalId) -> Pointee {
        if let Some(index) = self.function.defining_instruction(local)
            && let Some(element) = self.operation(index as u32).element_type()
            && element.is_pointer()
        {
            return Pointee { ty: element.clone(), reason: Reason::Definition };
        }
        Pointee { ty: Type::I8, reason: Reason::Nothing }
    }

    /// Whether a direct call gives the pointer, other than one of the intrinsics for resources.
    fn is_result_of_call(&self, pointer: &Operand) -> bool {
        let Some(source) = self.source(pointer) else { return false };
        source.callee().is_some() && !source.calls("llvm.spv.resource.")
    }

    fn pointee(&self, pointer: &Operand) -> Option<Type> {
        match pointer.value {
            Value::Local(local) => self.of_local(local),
            _ => definitions::of_constant(self.scope, pointer),
        }
    }

    fn of_result(&self, instruction: &Instruction) -> Option<Type> {
        self.of_local(instruction.result?)
    }

    fn of_local(&self, local: LocalId) -> Option<Type> {
        let pointee = self.known[local.0 as usize].as_ref()?;
        Some(pointee.ty.clone())
    }

    fn slot(&mut self, local: LocalId) -> &mut Option<Pointee> {
        &mut self.known[local.0 as usize]
    }

    fn operation(&self, instruction: u32) -> &'a Operation {
        &self.function.instructions()[instruction as usize].operation
    }

    /// What computes `operand`.
    fn source<'o>(&'o self, operand: &'o Operand) -> Option<&'o Operation> {
        operand.operation(Some(self.function))
    }
}

fn type_of_indirect_callee(call: &Operation) -> Type {
    let parameters = call.arguments().iter().map(|argument| argument.ty.clone()).collect();
    Type::Function(Arc::new(FunctionType { result: call.ty.clone(), parameters, variadic: false }))
}

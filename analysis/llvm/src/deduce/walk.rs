//! Deduction inside one function: forwards from definitions and first uses, then backwards into
//! what is still open.

use std::sync::Arc;

use super::{Disagreement, Pointee, Pointees, Reason, Scope, calls, definitions};
use crate::{Function, FunctionType, LocalId, Name, Opcode, Operand, Operation, Type, Value};

/// The pointees in the function `name`.
pub fn deduce(scope: Scope, name: Option<&Name>, function: &Function) -> Pointees {
    let mut walk = Walk {
        scope,
        function,
        known: vec![None; function.locals.len()],
        disagreements: Vec::new(),
    };
    let signature = name.and_then(|name| scope.signatures.get(name));
    for (index, parameter) in function.parameters.iter().enumerate() {
        let attribute = parameter
            .pointee
            .as_ref()
            .map(|each| Pointee { ty: each.ty.clone(), reason: Reason::Attribute });
        let from_caller = || signature?.parameters.get(index)?.early.clone();
        walk.known[parameter.local.0 as usize] = attribute.or_else(from_caller);
    }
    let operations = || {
        (0..)
            .zip(function.instructions())
            .map(|(index, each)| (index, each.result, &each.operation))
    };
    let takes_pointer = |operation: &Operation| {
        operation.arguments().iter().any(|each| each.ty.address_space().is_some())
    };
    let calls: Vec<_> = (operations().filter(|(_, _, operation)| takes_pointer(operation)))
        .map(|(index, _, call)| (index, call, calls::expected(scope, name, call)))
        .collect();
    for (index, call, expected) in &calls {
        walk.apply_copy(*index, call, expected);
    }
    let mut calls = calls.iter().peekable();
    for (index, result, operation) in operations() {
        if let Some((_, _, expected)) = calls.next_if(|(call, ..)| *call == index) {
            expected.iter().for_each(|(argument, ty)| walk.expect(index, argument + 1, ty.clone()));
        }
        walk.forward(index, result, operation);
    }
    let result = signature.and_then(|signature| signature.result.as_ref());
    for index in (0..function.instructions().len()).rev() {
        walk.backward(index as u32, result);
    }
    // What was typed late can type what is computed from it.
    for (_, result, operation) in
        operations().filter(|(_, _, operation)| operation.ty.address_space().is_some())
    {
        walk.define(result, operation);
    }
    for (own, linked) in
        function.parameters.iter().zip(signature.iter().flat_map(|signature| &signature.parameters))
    {
        let known = &mut walk.known[own.local.0 as usize];
        *known = known.take().or(linked.late.clone());
    }
    walk.finish()
}

struct Walk<'a> {
    scope: Scope<'a>,
    function: &'a Function,
    known: Vec<Option<Pointee>>,
    disagreements: Vec<Disagreement>,
}

impl Walk<'_> {
    fn pointee(&self, pointer: &Operand) -> Option<Type> {
        match pointer.value {
            Value::Local(local) => Some(self.known[local.0 as usize].as_ref()?.ty.clone()),
            _ => definitions::of_constant(self.scope, pointer),
        }
    }

    fn of_result(&self, result: Option<LocalId>) -> Option<Type> {
        Some(self.known[result?.0 as usize].as_ref()?.ty.clone())
    }

    /// An asynchronous copy comes before every other use, and even overrules how a pointer is
    /// computed, unless that gives its size.
    fn apply_copy(&mut self, index: u32, call: &Operation, expected: &[(usize, Type)]) {
        let name = call.callee().and_then(Name::as_text).unwrap_or_default();
        if !name.contains("async_work_group") && !name.contains("GroupAsyncCopy") {
            return;
        }
        for (argument, ty) in expected {
            let pointer = &call.arguments()[*argument];
            let is_sized = |source: &Operation| {
                matches!(source.opcode, Opcode::GetElementPtr | Opcode::Alloca)
            };
            if let Some(local) = pointer
                .local()
                .filter(|_| !pointer.operation(Some(self.function)).is_some_and(is_sized))
            {
                self.known[local.0 as usize]
                    .get_or_insert_with(|| Pointee { ty: ty.clone(), reason: Reason::Use(index) });
            }
        }
    }

    fn define(&mut self, result: Option<LocalId>, operation: &Operation) {
        if let Some(result) = result.filter(|result| self.known[result.0 as usize].is_none()) {
            // An instruction that has no pointee yet has `i8` for now, and a cast of it keeps that
            // for good.
            let is_cast = matches!(operation.opcode, Opcode::AddrSpaceCast | Opcode::BitCast);
            let for_now = |operand: &Operand| {
                (is_cast && operand.operation(Some(self.function)).is_some()).then_some(Type::I8)
            };
            let ty = definitions::of_result(self.scope, operation, &|operand| {
                self.pointee(operand).or_else(|| for_now(operand))
            });
            self.known[result.0 as usize] = ty.map(|ty| Pointee { ty, reason: Reason::Definition });
        }
    }

    /// The instruction uses its operand as a pointer to `wanted`.
    fn expect(&mut self, instruction: u32, operand: usize, wanted: Type) {
        let pointer =
            &self.function.instructions()[instruction as usize].operation.operands[operand];
        let is_vaguer =
            |known: &Type| wanted.nested_pointee().is_some() && *known == wanted.untyped();
        // The result of a call keeps the type that the callee's signature gives it, which is `i8`
        // if nothing else.
        let is_call = || {
            pointer
                .operation(Some(self.function))
                .is_some_and(|call| call.callee().is_some() && !call.calls("llvm.spv.resource."))
        };
        match (self.pointee(pointer).or_else(|| is_call().then_some(Type::I8)), pointer.local()) {
            (known, Some(local)) if known.as_ref().is_none_or(is_vaguer) => {
                self.known[local.0 as usize] =
                    Some(Pointee { ty: wanted, reason: Reason::Use(instruction) });
            }
            (Some(known), _) if known.untyped() != wanted.untyped() => {
                self.disagreements.push(Disagreement {
                    instruction,
                    operand: operand as u32,
                    wanted: wanted.untyped(),
                });
            }
            _ => {}
        }
    }

    fn forward(&mut self, index: u32, result: Option<LocalId>, operation: &Operation) {
        if operation.ty.address_space().is_some() {
            self.define(result, operation);
        }
        let operands = &operation.operands;
        match (operation.opcode, operation.element_type()) {
            (Opcode::Load, _) => {
                self.expect(index, 0, Type::typed_pointer(&operation.ty, self.of_result(result)))
            }
            (Opcode::Store, _) => {
                let stored =
                    operands[0].ty.address_space().and_then(|_| self.pointee(&operands[0]));
                self.expect(index, 1, Type::typed_pointer(&operands[0].ty, stored));
            }
            (Opcode::Call, _) if operands[0].local().is_some() => {
                let parameters =
                    operation.arguments().iter().map(|argument| argument.ty.clone()).collect();
                self.expect(
                    index,
                    0,
                    Type::Function(Arc::new(FunctionType {
                        result: operation.ty.clone(),
                        parameters,
                        variadic: false,
                    })),
                );
            }

            (Opcode::GetElementPtr, Some(source)) => {
                let starts_at_zero = operands.get(1).is_none_or(|first| first.integer() == Some(0));
                match source {
                    // Under logical addressing the backend rewrites these, and casts nothing.
                    _ if self.scope.is_logical
                        && !starts_at_zero
                        && self.pointee(&operands[0]).is_some() => {}
                    Type::Array(array) if array.length == 0 && starts_at_zero => {
                        self.expect(index, 0, array.element.clone())
                    }
                    _ => self.expect(index, 0, source.clone()),
                }
            }
            _ => {}
        }
    }

    fn backward(&mut self, index: u32, returned: Option<&Type>) {
        let instruction = &self.function.instructions()[index as usize];
        let operands = &instruction.operation.operands;
        if let Some(ty) = calls::atomic_type(&instruction.operation) {
            return self.expect(index, 1, ty.clone());
        }
        let wanted = match instruction.operation.opcode {
            Opcode::AtomicRmw | Opcode::CmpXchg => {
                return self.expect(index, 0, operands[1].ty.clone());
            }
            Opcode::Phi | Opcode::Select | Opcode::AddrSpaceCast | Opcode::BitCast => {
                self.of_result(instruction.result)
            }
            Opcode::ICmp if operands[0].ty.address_space().is_some() => {
                operands.iter().find_map(|each| self.pointee(each))
            }
            Opcode::Ret => returned.cloned(),
            _ => None,
        };
        let Some(wanted) = wanted else { return };
        for operand in
            (0..operands.len()).filter(|&operand| operands[operand].ty.address_space().is_some())
        {
            self.expect(index, operand, wanted.clone());
        }
    }

    fn finish(mut self) -> Pointees {
        let (module, function) = (self.scope.layout.module, self.function);
        let pointer = |(id, known): (LocalId, Option<Pointee>)| {
            module.local_type(function, id).address_space()?;
            let allocated = || {
                function.instructions()[function.defining_instruction(id)?].operation.element_type()
            };
            let default = || match allocated().filter(|ty| ty.address_space().is_some()) {
                Some(ty) => Pointee { ty: ty.clone(), reason: Reason::Definition },
                None => Pointee { ty: Type::I8, reason: Reason::Nothing },
            };
            Some((id, known.unwrap_or_else(default)))
        };
        self.disagreements.sort_by_key(|each| each.instruction);
        self.disagreements.dedup();
        let known = function.local_ids().zip(self.known).filter_map(pointer).collect();
        Pointees { known, disagreements: self.disagreements }
    }
}

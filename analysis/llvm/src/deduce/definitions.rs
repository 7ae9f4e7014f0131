//! The pointee that follows from how a pointer is computed.

use super::Scope;
use crate::{Opcode, Operand, Operation, Type, Value};

/// For a global or a constant expression.
pub(super) fn of_constant(scope: Scope, pointer: &Operand) -> Option<Type> {
    let module = scope.layout.module;
    match &pointer.value {
        Value::Global(name) => {
            let global = module[module.find_global(name)?].global()?;
            // One level is enough to type a load from it, and ends a cycle of initializers.
            let pointed_at =
                global.initializer.as_ref().and_then(|value| value.root(None).global());
            let inner = pointed_at
                .and_then(|name| Some(module[module.find_global(name)?].global()?.ty.clone()));
            Some(Type::typed_pointer(&global.ty, inner))
        }
        Value::Expression(operation) => {
            of_result(scope, operation, &|operand| of_constant(scope, operand))
        }
        _ => None,
    }
}

/// `known` gives the pointees of the operands.
pub(super) fn of_result(
    scope: Scope,
    operation: &Operation,
    known: &dyn Fn(&Operand) -> Option<Type>,
) -> Option<Type> {
    let operands = &operation.operands;
    match operation.opcode {
        Opcode::Alloca => {
            operation.element_type().filter(|ty| ty.address_space().is_none()).cloned()
        }
        Opcode::GetElementPtr => match operation.byte_offset().filter(|_| scope.is_logical) {
            Some(offset) => at_byte_offset(scope, &known(&operands[0])?, offset),
            None => scope.layout.module.indexed_type(operation).cloned(),
        },
        Opcode::AddrSpaceCast | Opcode::BitCast => known(&operands[0]),
        Opcode::Load => known(&operands[0])?.nested_pointee().cloned(),
        Opcode::AtomicRmw => known(&operands[1]),
        Opcode::Select => operands[1..].iter().find_map(known),
        Opcode::Phi => most_common(operands.iter().step_by(2).filter_map(known))
            .or_else(|| known(operands.first()?)),
        Opcode::Call => super::calls::result(scope, operation, known),
        _ => None,
    }
}

/// A dynamic offset indexes the first array that starts at the pointer.
fn at_byte_offset(scope: Scope, base: &Type, offset: &Operand) -> Option<Type> {
    let module = scope.layout.module;
    match offset.integer() {
        Some(offset) => Some(scope.layout.path_to(base, offset).ok()?.pop()?.selected),
        None => {
            match module
                .leading_types(base)
                .map(|ty| module.resolve(ty))
                .find(|ty| !matches!(ty, Type::Struct(_)))?
            {
                Type::Array(array) => Some(array.element.clone()),
                _ => None,
            }
        }
    }
}

/// If one comes more than once.
fn most_common(types: impl Iterator<Item = Type>) -> Option<Type> {
    let mut counts: Vec<(Type, usize)> = Vec::new();
    for ty in types {
        match counts.iter_mut().find(|(known, _)| *known == ty) {
            Some((_, count)) => *count += 1,
            None => counts.push((ty, 1)),
        }
    }
    counts
        .into_iter()
        .filter(|&(_, count)| count > 1)
        .max_by_key(|&(_, count)| count)
        .map(|(ty, _)| ty)
}

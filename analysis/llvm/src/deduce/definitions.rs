//! The pointee that follows from how a pointer is computed.

use super::{Scope, calls};
use crate::{Opcode, Operand, Operation, Type, Value};

/// For a global or a constant expression.
pub(super) fn of_constant(scope: Scope, pointer: &Operand) -> Option<Type> {
    let module = scope.layout.module;
    match &pointer.value {
        Value::Global(_) => {
            let (_, global) = module.variable(pointer)?;
            // One level is enough to type a load from it, and ends a cycle of initializers.
            let mut inner = None;
            if let Some(initializer) = &global.initializer
                && let Some((_, pointed_at)) = module.variable(initializer.root(None))
            {
                inner = Some(pointed_at.ty.clone());
            }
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
        // A variable that holds a pointer gets its pointee from its uses.
        Opcode::Alloca => operation.element_type().filter(|ty| !ty.is_pointer()).cloned(),
        Opcode::GetElementPtr => match operation.byte_offset() {
            Some(offset) if scope.is_logical => {
                at_byte_offset(scope, &known(&operands[0])?, offset)
            }
            _ => scope.layout.module.indexed_type(operation).cloned(),
        },
        Opcode::AddrSpaceCast | Opcode::BitCast => known(&operands[0]),
        Opcode::Load => known(&operands[0])?.nested_pointee().cloned(),
        Opcode::AtomicRmw => known(&operands[1]),
        Opcode::Select => operands[1..].iter().find_map(known),
        Opcode::Phi => {
            let values = operands.iter().step_by(2);
            most_repeated(values.filter_map(known)).or_else(|| known(operands.first()?))
        }
        Opcode::Call => calls::result(scope, operation, known),
        _ => None,
    }
}

/// What starts `offset` bytes into `base`.
fn at_byte_offset(scope: Scope, base: &Type, offset: &Operand) -> Option<Type> {
    if let Some(offset) = offset.integer() {
        let mut path = scope.layout.path_to(base, offset).ok()?;
        return Some(path.pop()?.selected);
    }
    // A dynamic offset indexes the first array that starts at the pointer.
    let module = scope.layout.module;
    for ty in module.leading_types(base) {
        match module.resolve(ty) {
            Type::Struct(_) => {}
            Type::Array(array) => return Some(array.element.clone()),
            _ => return None,
        }
    }
    None
}

/// The type that comes most often, if that is more than once.
fn most_repeated(types: impl Iterator<Item = Type>) -> Option<Type> {
    let mut counts: Vec<(Type, usize)> = Vec::new();
    for ty in types {
        match counts.iter_mut().find(|(known, _)| *known == ty) {
            Some((_, count)) => *count += 1,
            None => counts.push((ty, 1)),
        }
    }
    let (ty, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    (count > 1).then_some(ty)
}

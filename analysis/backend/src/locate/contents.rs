//! What is in a step that could be the real cause of its failure.

use spirv_lens_base::Span;
use spirv_lens_llvm::{FloatKind, ItemKind, Module, Type, Value};

use crate::rewrite::{Part, Step};

/// The types that a step mentions, also through named types. Outer ones come first.
pub(super) fn types_in(module: &Module, step: Step) -> Vec<&Type> {
    let mut written: Vec<&Type> = Vec::new();
    match (&module[step.item].kind, step.part) {
        (ItemKind::Function(function), Part::Instruction(index)) => {
            function.instructions()[index].operation.types(&mut |ty| written.push(ty));
        }
        (ItemKind::Function(function), Part::Parameter(index)) => {
            let parameter = &function.parameters[index];
            written.push(&parameter.ty);
            if let Some(pointee) = &parameter.pointee {
                written.push(&pointee.ty);
            }
        }
        (ItemKind::Function(function), Part::Item) => written.push(&function.result),
        (ItemKind::Global(global), Part::Item) => written.push(&global.ty),
        _ => {}
    }
    module.types_within(written)
}

/// The types of a step that could fail by themselves: the unusual ones, and then the named ones.
/// In each group, inner ones come first.
pub(super) fn suspect_types(module: &Module, step: Step) -> Vec<Type> {
    let mut types = types_in(module, step);
    types.reverse();
    let unusual = types.iter().copied().filter(|ty| is_unusual(ty));
    let named = types.iter().copied().filter(|ty| matches!(ty, Type::Named(_)));
    unusual.chain(named).cloned().collect()
}

fn is_unusual(ty: &Type) -> bool {
    match ty {
        Type::Integer(bits) => !matches!(bits, 1 | 8 | 16 | 32 | 64),
        Type::Float(kind) => {
            !matches!(kind, FloatKind::Half | FloatKind::Float | FloatKind::Double)
        }
        Type::Vector(vector) => {
            !matches!(vector.length, 2..=4) || vector.element.address_space().is_some()
        }
        Type::Array(array) => array.length == 0,
        Type::ScalableVector(_) | Type::Target(_) | Type::Byte(_) => true,
        _ => false,
    }
}

/// Those operands of an instruction that are constant expressions.
pub(super) fn constant_expressions(module: &Module, step: Step) -> Vec<Span> {
    let Some((_, instruction)) = step.instruction(module) else { return Vec::new() };
    let operands = instruction.operation.operands.iter();
    operands
        .filter(|operand| matches!(operand.value, Value::Expression(_)))
        .map(|operand| operand.span)
        .collect()
}

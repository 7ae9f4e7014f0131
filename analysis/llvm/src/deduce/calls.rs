//! What a call says about its arguments and its result.

use super::Scope;
use crate::{Builtin, CType, Detail, Name, Operand, Operation, Type};

/// Builtins whose result points to what their first argument does.
const CASTS: [&str; 6] = [
    "to_global",
    "to_local",
    "to_private",
    "__spirv_GenericCastToPtr",
    "__to_",
    "llvm.spv.generic.cast",
];

pub(super) fn result(
    scope: Scope,
    call: &Operation,
    known: &dyn Fn(&Operand) -> Option<Type>,
) -> Option<Type> {
    let (callee, arguments) = (call.callee()?, call.arguments());
    if call.calls("llvm.spv.resource.getpointer") {
        let [handle, index, ..] = arguments else { return None };
        return scope.layout.module.select(handle.ty.buffer_contents()?, index).cloned();
    }
    let symbol = callee.as_text().unwrap_or_default();
    let builtin = Builtin::decode(symbol);
    if CASTS.iter().any(|start| builtin.as_ref().map_or(symbol, Builtin::stem).starts_with(start)) {
        return known(arguments.first()?);
    }
    scope.signatures.get(callee)?.result.clone()
}

/// The pointee that the callee expects of each pointer argument, by the argument's index.
pub(super) fn expected(
    scope: Scope,
    caller: Option<&Name>,
    call: &Operation,
) -> Vec<(usize, Type)> {
    let (Some(callee), Detail::Call(detail)) = (call.callee(), &call.detail) else {
        return Vec::new();
    };
    let signature = scope.signatures.get(callee);
    let position = |name: &Name| scope.layout.module.find_global(name);
    let in_signature = |index: usize| {
        let parameter = signature?.parameters.get(index)?;
        if position(callee) > position(caller?) {
            parameter.guessed.clone()
        } else {
            parameter.deduced.clone()
        }
    };
    let pointers = call
        .arguments()
        .iter()
        .enumerate()
        .filter(|(_, argument)| argument.ty.address_space().is_some());
    let expect = |index: usize| {
        let attribute = detail.pointees.iter().find(|&&(argument, _)| argument as usize == index);
        let declared = || {
            let module = scope.layout.module;
            module[module.find_global(callee)?].function()?.parameters.get(index)?.pointee.as_ref()
        };
        (attribute.map(|(_, pointee)| pointee).or_else(declared).map(|pointee| pointee.ty.clone()))
            .or_else(|| in_signature(index))
            .or_else(|| in_mangled_name(callee, index))
    };
    pointers.filter_map(|(index, _)| Some((index, expect(index)?))).collect()
}

/// The backend reads any mangled name so, with no regard for a `this` or for whether the parameter
/// is a pointer.
pub(super) fn in_mangled_name(callee: &Name, index: usize) -> Option<Type> {
    let builtin = Builtin::decode_any(callee.as_text()?)?;
    if builtin.stem() == "printf" && index == 0 {
        return Some(Type::I8);
    }
    let named = builtin.parameters.as_ref()?.get(index)?;
    let base = std::iter::successors(Some(named), |ty| ty.pointee()).last()?;
    base.lowered()
        .filter(|_| !matches!(base, CType::Scalar(scalar) if scalar.name.ends_with("long long")))
}

/// What the first argument of an atomic builtin must point to.
pub(super) fn atomic_type(call: &Operation) -> Option<&Type> {
    call.arguments().first()?.ty.address_space()?;
    let builtin = Builtin::decode(call.callee()?.as_text()?)?;
    match builtin.stem() {
        "__spirv_AtomicStore" => Some(&call.arguments().last()?.ty),
        stem => Some(&call.ty).filter(|ty| {
            ty.is_number()
                && **ty != Type::I1
                && ["atomic_", "atom_", "__spirv_Atomic"]
                    .iter()
                    .any(|start| stem.starts_with(start))
        }),
    }
}

impl Type {
    /// What a `spirv.VulkanBuffer` handle gives access to.
    pub fn buffer_contents(&self) -> Option<&Self> {
        match self {
            Self::Target(target) if target.name == "spirv.VulkanBuffer" => target.types.first(),
            _ => None,
        }
    }
}

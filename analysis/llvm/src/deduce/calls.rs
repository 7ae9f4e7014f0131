//! What a call says about its arguments and its result.

use super::Scope;
use crate::{Builtin, CType, Call, Detail, Module, Name, Operand, Operation, Type};

/// How the names start of builtins whose result points to what their first argument does.
const CASTS: [&str; 6] = [
    "to_global",
    "to_local",
    "to_private",
    "__spirv_GenericCastToPtr",
    "__to_",
    "llvm.spv.generic.cast",
];

/// How the names of atomic builtins start.
const ATOMICS: [&str; 3] = ["atomic_", "atom_", "__spirv_Atomic"];

/// What the result points to. `known` gives the pointees of the arguments.
pub(super) fn result(
    scope: Scope,
    call: &Operation,
    known: &dyn Fn(&Operand) -> Option<Type>,
) -> Option<Type> {
    let callee = call.callee()?;
    if call.calls("llvm.spv.resource.getpointer") {
        let [handle, index, ..] = call.arguments() else { return None };
        return scope.layout.module.select(handle.ty.buffer_contents()?, index).cloned();
    }
    if is_cast(callee) {
        return known(call.arguments().first()?);
    }
    scope.signatures.get(callee)?.result.clone()
}

fn is_cast(callee: &Name) -> bool {
    let Some(symbol) = callee.as_text() else { return false };
    match Builtin::decode(symbol) {
        Some(builtin) => starts_with_any(builtin.stem(), &CASTS),
        None => starts_with_any(symbol, &CASTS),
    }
}

/// The pointee that the callee expects of each pointer argument, by the argument's index.
pub(super) fn expected(
    scope: Scope,
    caller: Option<&Name>,
    call: &Operation,
) -> Vec<(usize, Type)> {
    let mut expected = Vec::new();
    let (Some(callee), Detail::Call(detail)) = (call.callee(), &call.detail) else {
        return expected;
    };
    for (index, argument) in call.arguments().iter().enumerate() {
        if !argument.ty.is_pointer() {
            continue;
        }
        let pointee = in_attribute(scope.layout.module, callee, detail, index)
            .or_else(|| in_signature(scope, caller?, callee, index))
            .or_else(|| in_mangled_name(callee, index));
        if let Some(pointee) = pointee {
            expected.push((index, pointee));
        }
    }
    expected
}

/// What `byval(T)` or its like says, on the argument or else on the callee's parameter.
fn in_attribute(module: &Module, callee: &Name, call: &Call, index: usize) -> Option<Type> {
    let on_argument = call.pointees.iter().find(|&&(argument, _)| argument as usize == index);
    if let Some((_, attribute)) = on_argument {
        return Some(attribute.ty.clone());
    }
    let function = module[module.find_global(callee)?].function()?;
    let attribute = function.parameters.get(index)?.pointee.as_ref()?;
    Some(attribute.ty.clone())
}

fn in_signature(scope: Scope, caller: &Name, callee: &Name, index: usize) -> Option<Type> {
    let parameter = scope.signatures.get(callee)?.parameters.get(index)?;
    let module = scope.layout.module;
    let caller_is_earlier = module.find_global(caller) < module.find_global(callee);
    parameter.expected(caller_is_earlier)
}

/// The backend reads any mangled name so, with no regard for a `this` or for whether the parameter
/// is a pointer.
pub(super) fn in_mangled_name(callee: &Name, index: usize) -> Option<Type> {
    let builtin = Builtin::decode_any(callee.as_text()?)?;
    if builtin.stem() == "printf" && index == 0 {
        return Some(Type::I8);
    }
    let mut innermost = builtin.parameters.as_ref()?.get(index)?;
    while let Some(pointee) = innermost.pointee() {
        innermost = pointee;
    }
    match innermost {
        CType::Scalar(scalar) if scalar.name.ends_with("long long") => None,
        _ => innermost.lowered(),
    }
}

/// The arguments that the callee's mangled name declares as opaque objects of OpenCL, each with the
/// name of its type, such as `image2d_ro`.
pub(super) fn objects(call: &Operation) -> Vec<(&Operand, String)> {
    const PREFIX: &str = "ocl_";
    let mut objects = Vec::new();
    // Hardly any call has one, and a search is far cheaper than decoding.
    if let Some(symbol) = call.callee().and_then(Name::as_text)
        && symbol.contains(PREFIX)
        && let Some(Builtin { parameters: Some(parameters), .. }) = Builtin::decode_any(symbol)
    {
        for (argument, parameter) in call.arguments().iter().zip(&parameters) {
            if let CType::Named(name) = parameter
                && let Some(name) = name.strip_prefix(PREFIX)
            {
                objects.push((argument, name.to_owned()));
            }
        }
    }
    objects
}

/// What the first argument of an atomic builtin must point to.
pub(super) fn atomic_type(call: &Operation) -> Option<&Type> {
    if !call.arguments().first()?.ty.is_pointer() {
        return None;
    }
    let builtin = Builtin::decode(call.callee()?.as_text()?)?;
    if builtin.stem() == "__spirv_AtomicStore" {
        return Some(&call.arguments().last()?.ty);
    }
    // A boolean result tells of success, and is not the value in memory.
    let returns_value = call.ty.is_number() && call.ty != Type::I1;
    if returns_value && starts_with_any(builtin.stem(), &ATOMICS) { Some(&call.ty) } else { None }
}

fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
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

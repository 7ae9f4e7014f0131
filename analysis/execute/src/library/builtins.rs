//! The functions that a module only declares: OpenCL's builtins, and those that name an instruction
//! of SPIR-V, as `__spirv_BitReverse` does.

use spirv_lens_llvm::Builtin;
use spirv_lens_spirv::grammar;

use super::opencl_c::opencl_c;
use crate::code::{self, Lowered, Rounding, Space, Unmodelled, Value};
use crate::library::{Call, Modifiers, builtin_variable, instruction, opencl};

/// The call's name is the function's symbol.
pub(crate) fn external_function(call: Call) -> Lowered<Value> {
    let cast = |space: Space| call.each(|[pointer]| call.code.pointer_into(space, pointer));
    // clang does not mangle these.
    match call.name {
        "__hlsl_wave_get_lane_index" => return call.builtin(code::Builtin::LaneIndex),
        "__to_global" => return cast(Space::Global),
        "__to_local" => return cast(Space::Local),
        "__to_private" => return cast(Space::Private),
        _ => {}
    }
    let Some(decoded) = Builtin::decode(call.name) else {
        return Err(Unmodelled(format!("a call of the external function `@{}`", call.name)));
    };
    let call = Call { name: &decoded.name, modifiers: modifiers(&decoded.name), ..call };
    let lowered = builtin(&decoded, call);
    // Any function of C++ is mangled as a builtin is, and its bare name would tell the user little.
    if lowered == call.unknown() {
        return Err(Unmodelled(format!("a call of the external function `{}`", decoded.name)));
    }
    lowered
}

fn builtin(builtin: &Builtin, call: Call) -> Lowered<Value> {
    if builtin.name.starts_with("__spirv_ocl_") {
        return opencl(builtin.stem(), call);
    }
    let Some(name) = builtin.stem().strip_prefix("__spirv_") else {
        return opencl_c(builtin, call);
    };
    if let Some(variable) = name.strip_prefix("BuiltIn") {
        return match (code::Builtin::named(variable), call.scalars()) {
            (Some(variable), Ok([dimension])) => {
                Ok(vec![call.code.builtin(variable, dimension, call.scalar()?)])
            }
            _ => builtin_variable(call.code, variable, call.result),
        };
    }
    match name {
        // Each has its default.
        "SpecConstant" => Ok(call.skip(1).argument()?.to_vec()),
        "SpecConstantComposite" => Ok(call.arguments.concat()),
        _ => match name.split('_').next().and_then(grammar::opcode_named) {
            Some(opcode) => instruction(opcode, call),
            None => call.unknown(),
        },
    }
}

/// By the suffixes of a name such as `convert_int_sat_rte`.
fn modifiers(name: &str) -> Modifiers {
    let mut modifiers = Modifiers::default();
    for suffix in name.split('_') {
        match suffix {
            "sat" => modifiers.saturates = true,
            "rte" => modifiers.rounding = Some(Rounding::NearestEven),
            "rtz" => modifiers.rounding = Some(Rounding::TowardZero),
            "rtp" => modifiers.rounding = Some(Rounding::Up),
            "rtn" => modifiers.rounding = Some(Rounding::Down),
            _ => {}
        }
    }
    modifiers
}

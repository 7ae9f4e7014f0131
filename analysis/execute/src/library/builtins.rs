//! The builtins that name an instruction of SPIR-V, as `__spirv_BitReverse` does.

use spirv_lens_llvm::Builtin;
use spirv_lens_spirv::grammar;

use super::opencl_c::opencl_c;
use crate::code::{self, Lowered, Rounding, Value};
use crate::library::{Call, Modifiers, builtin_variable, instruction, opencl};

pub(crate) fn builtin(builtin: &Builtin, call: Call) -> Lowered<Value> {
    let call = Call { name: &builtin.name, modifiers: modifiers(&builtin.name), ..call };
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
        "SpecConstant" => Ok(call.values::<2>()?[1].to_vec()),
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

//! The OpenCL C function that an instruction of OpenCL.std stands for, as translation back to LLVM
//! names it.

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Builtin, CType, Qualifiers};
use spirv_lens_spirv::asm::{Inst, Operand};
use spirv_lens_spirv::{Op, ReadInst};

/// A type may hold itself, so the search for its first element has to give up.
const DEEPEST_ELEMENT: usize = 100;

/// Why an instruction has no mangled name.
pub enum Unmangled<'a> {
    /// It is no instruction of OpenCL.std, or one of its types is not known.
    NotApplicable,
    /// This argument is an untyped pointer whose pointee cannot be recovered.
    Pointee(&'a Operand),
}

/// The function that an `OpExtInst` stands for, with the C types of its parameters.
pub fn opencl_builtin(call: Inst<'_>) -> Result<Builtin, Unmangled<'_>> {
    let Some(("OpenCL.std", opcode)) = call.extended() else {
        return Err(Unmangled::NotApplicable);
    };
    if opcode.name == "printf" {
        return Ok(Builtin { name: "printf".to_owned(), parameters: None, result: None });
    }
    // A literal, such as the width of `vloadn`, goes into the name and is no parameter.
    let arguments = call.operands()[2..].iter().filter(|operand| operand.id().is_some());
    let mut parameters = Vec::new();
    for (index, argument) in arguments.enumerate() {
        parameters.push(parameter_type(call, opcode.name, index, argument)?);
    }
    let name = function_name(call, opcode.name).ok_or(Unmangled::NotApplicable)?;
    Ok(Builtin { name, parameters: Some(parameters), result: None })
}

/// The `vload` and `vstore` families, which move a vector through a pointer to its scalars.
#[derive(Clone, Copy, PartialEq)]
enum VectorAccess {
    Load,
    Store,
    /// Its last operand is a rounding mode.
    RoundingStore,
}

fn vector_access(instruction: &str) -> Option<VectorAccess> {
    match instruction {
        "vloadn" | "vload_half" | "vload_halfn" | "vloada_halfn" => Some(VectorAccess::Load),
        "vstoren" | "vstore_half" | "vstore_halfn" | "vstorea_halfn" => Some(VectorAccess::Store),
        "vstore_half_r" | "vstore_halfn_r" | "vstorea_halfn_r" => Some(VectorAccess::RoundingStore),
        _ => None,
    }
}

fn function_name(call: Inst, instruction: &str) -> Option<String> {
    if let Some(access) = vector_access(instruction) {
        return vector_access_name(call, instruction, access);
    }
    let name = match instruction {
        "fclamp" => "clamp",
        "fmax_common" => "max",
        "fmin_common" => "min",
        // `s_max` and `u_max` are both `max`.
        _ => {
            instruction.strip_prefix("s_").or(instruction.strip_prefix("u_")).unwrap_or(instruction)
        }
    };
    Some(name.to_owned())
}

/// Fills in the width for the `n` and the rounding mode for the `r`: `vstore_halfn_r` may be
/// `vstore_half4_rte`.
fn vector_access_name(call: Inst, instruction: &str, access: VectorAccess) -> Option<String> {
    let vector = if access == VectorAccess::Load { call.ty()? } else { call.input(2)?.ty()? };
    let mut name = instruction.trim_end_matches("_r").trim_end_matches('n').to_owned();
    if vector.components() > 1 {
        name += &vector.components().to_string();
    }
    if access == VectorAccess::RoundingStore {
        let mode = call.text_of(call.operands().last()?);
        name += &format!("_{}", mode.to_lowercase());
    }
    Some(name)
}

fn parameter_type<'a>(
    call: Inst<'a>,
    instruction: &str,
    index: usize,
    argument: &'a Operand,
) -> Result<CType, Unmangled<'a>> {
    let value = call.resolve(argument).ok_or(Unmangled::NotApplicable)?;
    let ty = value.ty().ok_or(Unmangled::NotApplicable)?;
    let parameter = match ty.storage_class() {
        Some(class) => {
            let (pointee, _) = value.points_to().ok_or(Unmangled::Pointee(argument))?;
            c_pointer(instruction, class, pointee)
        }
        None => c_type(ty, is_unsigned(instruction, index)),
    };
    parameter.ok_or(Unmangled::NotApplicable)
}

fn c_pointer(instruction: &str, class: &str, pointee: Inst) -> Option<CType> {
    let access = vector_access(instruction);
    // A whole array is passed as its first element.
    let element = std::iter::successors(Some(pointee), |ty| ty.member(Some(0)).ok())
        .take(DEEPEST_ELEMENT)
        .find(|ty| ty.scalar().width().is_some())?;
    let pointee = if access.is_some() { element.scalar() } else { element };
    let qualifiers = Qualifiers {
        space: AddressSpace::from_storage_class(class)?,
        is_const: access == Some(VectorAccess::Load) || instruction == "prefetch",
        is_volatile: false,
    };
    Some(CType::Pointer(qualifiers, Box::new(c_type(pointee, false)?)))
}

/// SPIR-V's integers have no sign in a kernel, so the instruction has to tell.
fn is_unsigned(instruction: &str, argument: usize) -> bool {
    if let Some(access) = vector_access(instruction) {
        let offset = if access == VectorAccess::Load { 0 } else { 1 };
        return argument == offset;
    }
    match instruction {
        "nan" => true,
        "s_upsample" | "shuffle" | "prefetch" => argument == 1,
        "shuffle2" => argument == 2,
        _ => instruction.starts_with("u_"),
    }
}

/// The C type of a number, or of a vector of numbers.
fn c_type(ty: Inst, is_unsigned: bool) -> Option<CType> {
    let scalar = ty.scalar();
    let name = match (scalar.op()?, scalar.width()?) {
        (Op::TypeFloat, 16) if scalar.is_bfloat() => "__bf16",
        (Op::TypeFloat, 16) if scalar.enumerant(1).is_none() => "half",
        (Op::TypeFloat, 32) => "float",
        (Op::TypeFloat, 64) => "double",
        (Op::TypeInt, 8) => "char",
        (Op::TypeInt, 16) => "short",
        (Op::TypeInt, 32) => "int",
        (Op::TypeInt, 64) => "long",
        _ => return None,
    };
    let sign = if is_unsigned && scalar.is(Op::TypeInt) { "u" } else { "" };
    let c_scalar = CType::scalar(&format!("{sign}{name}"))?;
    if ty.is(Op::TypeVector) {
        return Some(CType::Vector(ty.components(), Box::new(c_scalar)));
    }
    Some(c_scalar)
}

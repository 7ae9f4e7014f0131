//! The OpenCL C function that an instruction of OpenCL.std stands for, as translation back to LLVM
//! names it.

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Builtin, CType, Qualifiers};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand, Value};

pub enum Unmangled<'a> {
    /// It is no instruction of OpenCL.std, or one of its types is not known.
    NotApplicable,
    /// This argument is an untyped pointer whose pointee cannot be recovered.
    Pointee(&'a Operand),
}

pub fn opencl_builtin(call: Inst<'_>) -> Result<Builtin, Unmangled<'_>> {
    let (_, opcode) =
        call.extended().filter(|(set, _)| *set == "OpenCL.std").ok_or(Unmangled::NotApplicable)?;
    let arguments =
        call.operands()[2..].iter().filter(|argument| matches!(argument.value, Value::Id(_)));
    let parameter = |(index, argument): (usize, _)| {
        let value = call.resolve(argument).ok_or(Unmangled::NotApplicable)?;
        let ty = value.ty().ok_or(Unmangled::NotApplicable)?;
        let Some(class) = ty.storage_class() else {
            return c_type(ty, is_unsigned(opcode.name, index)).ok_or(Unmangled::NotApplicable);
        };
        let (whole, _) = value.points_to().ok_or(Unmangled::Pointee(argument))?;
        // A whole array is passed as its first element.
        let first = std::iter::successors(Some(whole), |ty| ty.member(Some(0)).ok())
            .take(100)
            .find(|ty| ty.scalar().width().is_some());
        let is_elementwise = opcode.name.starts_with("vload") || opcode.name.starts_with("vstore");
        let pointee = first
            .and_then(|first| c_type(if is_elementwise { first.scalar() } else { first }, false));
        let space = AddressSpace::from_storage_class(class).ok_or(Unmangled::NotApplicable)?;
        let is_const = opcode.name.starts_with("vload") || opcode.name == "prefetch";
        Ok(CType::Pointer(
            Qualifiers { space, is_const, is_volatile: false },
            Box::new(pointee.ok_or(Unmangled::NotApplicable)?),
        ))
    };
    if opcode.name == "printf" {
        return Ok(Builtin { name: "printf".to_owned(), parameters: None, result: None });
    }
    let parameters = arguments.enumerate().map(parameter).collect::<Result<_, _>>()?;
    Ok(Builtin {
        name: function_name(call, opcode.name).ok_or(Unmangled::NotApplicable)?,
        parameters: Some(parameters),
        result: None,
    })
}

fn function_name(call: Inst, instruction: &str) -> Option<String> {
    if !instruction.starts_with('v') {
        let name = instruction
            .strip_prefix("s_")
            .or(instruction.strip_prefix("u_"))
            .unwrap_or(instruction);
        let renamed = [("fclamp", "clamp"), ("fmax_common", "max"), ("fmin_common", "min")];
        return Some(
            renamed.iter().find(|entry| entry.0 == name).map_or(name, |entry| entry.1).to_owned(),
        );
    }
    // `vstore_halfn_r` is `vstore_half4_rte`.
    let stem = instruction.trim_end_matches("_r");
    let rounding = call
        .operands()
        .last()
        .filter(|_| stem != instruction)
        .map(|mode| format!("_{}", call.text_of(mode).to_lowercase()));
    let vector = if stem.starts_with("vload") { call.ty()? } else { call.input(2)?.ty()? };
    let width = Some(vector.components()).filter(|&count| count > 1).map(|count| count.to_string());
    Some(format!(
        "{}{}{}",
        stem.trim_end_matches('n'),
        width.unwrap_or_default(),
        rounding.unwrap_or_default()
    ))
}

/// SPIR-V's integers have no sign in a kernel, so the instruction has to tell.
fn is_unsigned(instruction: &str, argument: usize) -> bool {
    match instruction {
        "nan" => true,
        "s_upsample" | "shuffle" | "prefetch" => argument == 1,
        "shuffle2" => argument == 2,
        _ if instruction.starts_with("vload") => argument == 0,
        _ if instruction.starts_with("vstore") => argument == 1,
        _ => instruction.starts_with("u_"),
    }
}

fn c_type(ty: Inst, is_unsigned: bool) -> Option<CType> {
    let scalar = ty.scalar();
    let name = match (scalar.op()?, scalar.width()?, scalar.enumerant(1)) {
        (Op::TypeFloat, 16, Some("BFloat16KHR")) => "__bf16",
        (Op::TypeFloat, 16, None) => "half",
        (Op::TypeFloat, 32, _) => "float",
        (Op::TypeFloat, 64, _) => "double",
        (Op::TypeInt, 8, _) => "char",
        (Op::TypeInt, 16, _) => "short",
        (Op::TypeInt, 32, _) => "int",
        (Op::TypeInt, 64, _) => "long",
        _ => return None,
    };
    let scalar = CType::scalar(&format!(
        "{}{name}",
        if is_unsigned && scalar.is(Op::TypeInt) { "u" } else { "" }
    ))?;
    Some(if ty.is(Op::TypeVector) {
        CType::Vector(ty.components(), Box::new(scalar))
    } else {
        scalar
    })
}

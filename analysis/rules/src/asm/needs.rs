//! What each instruction needs to have enabled.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{Inst, Operand, Value};
use spirv_lens_spirv::grammar::{self, Needs};
use spirv_lens_spirv::{Op, ReadInst, width_needs};

use super::context::Context;
use super::memory::semantics::{Role, synchronizing_operands};
use crate::semantics::{DEVICE, OF_THE_VULKAN_MEMORY_MODEL, QUEUE_FAMILY};

/// Calls `visit` with each thing that the instruction needs, and the word that needs it.
pub fn needs_of(context: &Context, instruction: Inst, visit: &mut dyn FnMut(&'static Needs, Span)) {
    let Some(opcode) = instruction.opcode() else { return };
    let mut visit = |needs: &'static Needs, span: Span| {
        if !needs.is_nothing() {
            visit(needs, span);
        }
    };

    visit(&opcode.needs, instruction.opcode_span());
    for operand in instruction.operands() {
        match operand.value {
            Value::Enumerant(enumeration, value) => {
                for part in enumeration.parts(value) {
                    visit(&part.needs, instruction.span_of(operand));
                }
            }
            Value::Opcode(inner) => visit(&inner.needs, instruction.span_of(operand)),
            Value::Word if instruction.is(Op::ExtInst) => {
                if let Some((_, inner)) = instruction.extended() {
                    visit(&inner.needs, instruction.span_of(operand));
                }
            }
            _ => {}
        }
    }
    // These are newer than `Op`.
    if opcode.name.starts_with("FDot2Mix")
        && let Some(capability) = for_mixed_dot_product(instruction)
    {
        visit(needs_only(capability), instruction.opcode_span());
    }
    let Some(op) = opcode.op else { return };
    if let Some((needs, span)) = needs_of_width(instruction, op) {
        visit(needs, span);
    }
    if let Some(capability) = capability_for_types(context, instruction, op) {
        visit(needs_only(capability), instruction.opcode_span());
    }
    for (index, role) in synchronizing_operands(instruction) {
        if let Some(operand) = instruction.operands().get(index)
            && let Some(value) = instruction.resolve(operand).and_then(Inst::constant)
            && let Some(capability) = for_synchronizing(context, role, value)
        {
            visit(needs_only(capability), instruction.span_of(operand));
        }
    }
}

fn for_synchronizing(context: &Context, role: Role, value: u64) -> Option<&'static str> {
    match (role, value) {
        (Role::MemoryScope, QUEUE_FAMILY) => Some("VulkanMemoryModel"),
        (Role::MemoryScope, DEVICE) if context.declared.has("VulkanMemoryModel") => {
            Some("VulkanMemoryModelDeviceScope")
        }
        (Role::Semantics, bits) if bits & OF_THE_VULKAN_MEMORY_MODEL != 0 => {
            Some("VulkanMemoryModel")
        }
        _ => None,
    }
}

/// What the width of a scalar type or the length of a vector needs, and where that is written.
fn needs_of_width(ty: Inst, op: Op) -> Option<(&'static Needs, Span)> {
    let index = match op {
        Op::TypeInt | Op::TypeFloat => 0,
        Op::TypeVector => 1,
        _ => return None,
    };
    let operands = ty.operands();
    let needs = width_needs(op, ty.integer(index)?, operands.len())?;
    Some((needs, ty.span_of(&operands[index])))
}

/// The rules in the specification's text that depend on the types of the operands.
fn capability_for_types(context: &Context, instruction: Inst, op: Op) -> Option<&'static str> {
    use Op::*;
    let declared = context.declared;
    match op {
        Load | Store | CopyMemory | CopyMemorySized
            if declared.has("VulkanMemoryModel") && has_device_scope(instruction) =>
        {
            Some("VulkanMemoryModelDeviceScope")
        }
        Select | Phi | FunctionCall | PtrAccessChain | ConstantNull | Load
            if declared.has_logical_pointers() =>
        {
            for_variable_pointer(instruction.ty()?)
        }
        PtrEqual | PtrNotEqual | PtrDiff if declared.has_logical_pointers() => {
            for_variable_pointer(instruction.input(0)?.ty()?)
        }
        Variable if declared.has_logical_pointers() && !declared.has_relaxed_pointers() => {
            for_variable_pointer(instruction.ty()?.pointee()?)
        }
        UntypedVariableKHR
            if declared.has_logical_pointers() && !declared.has_relaxed_pointers() =>
        {
            for_variable_pointer(instruction.input_type(1)?)
        }
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
            for_dot_product(context, instruction.input(0)?.ty()?)
        }
        SpecConstantOp => for_specialized(instruction.spec_constant_op()?),
        ImageRead | ImageWrite | ImageSparseRead => for_image_access(instruction.input(0)?.ty()?),
        TypeImage => for_image_type(instruction),
        _ if instruction.is_atomic() => for_atomic(instruction, op),
        _ if declared.has_narrow_storage => for_narrow_arithmetic(instruction),
        _ => None,
    }
}

/// Under logical addressing, a pointer that is chosen or compared at run time is a *variable
/// pointer*.
fn for_variable_pointer(pointer_type: Inst) -> Option<&'static str> {
    match pointer_type.storage_class()? {
        "StorageBuffer" => Some("VariablePointersStorageBuffer"),
        "Workgroup" => Some("VariablePointers"),
        _ => None,
    }
}

/// Whether a memory operand, such as `MakePointerVisible %scope`, names the scope Device.
fn has_device_scope(access: Inst) -> bool {
    let is_mask = |operand: &&Operand| matches!(operand.value, Value::Enumerant(..));
    let after_mask = access.operands().iter().skip_while(|operand| !is_mask(operand));
    after_mask
        .filter_map(|operand| access.resolve(operand)?.constant())
        .any(|scope| scope == DEVICE)
}

fn for_dot_product(context: &Context, operand_type: Inst) -> Option<&'static str> {
    if operand_type.is(Op::TypeInt) {
        return Some("DotProductInput4x8BitPacked");
    }
    let is_four_bytes = operand_type.components() == 4 && operand_type.scalar().width()? == 8;
    if is_four_bytes && !context.declared.has("DotProductInputAll") {
        return Some("DotProductInput4x8Bit");
    }
    Some("DotProductInputAll")
}

fn for_mixed_dot_product(product: Inst) -> Option<&'static str> {
    let factor = product.input(0)?.ty()?.scalar();
    match (factor.width()?, product.ty()?.width()?) {
        (16, _) if factor.is_bfloat() => Some("DotProductBFloat16AccVALVE"),
        (16, 16) => Some("DotProductFloat16AccFloat16VALVE"),
        (16, 32) => Some("DotProductFloat16AccFloat32VALVE"),
        _ => None,
    }
}

/// The operations that only a kernel, or only a shader, may have in an `OpSpecConstantOp`.
fn for_specialized(op: Op) -> Option<&'static str> {
    use Op::*;
    match op {
        QuantizeToF16 => Some("Shader"),
        ConvertFToS
        | ConvertSToF
        | ConvertFToU
        | ConvertUToF
        | ConvertPtrToU
        | ConvertUToPtr
        | GenericCastToPtr
        | PtrCastToGeneric
        | Bitcast
        | FNegate
        | FAdd
        | FSub
        | FMul
        | FDiv
        | FRem
        | FMod
        | AccessChain
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain
        | UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR
        | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR => Some("Kernel"),
        _ => None,
    }
}

// The operands of `OpTypeImage`.
const TEXEL_TYPE: usize = 0;
const DIMENSION: usize = 1;
const ARRAYED: usize = 3;
const MULTISAMPLED: usize = 4;
const SAMPLED: usize = 5;

/// Whether the type is that of an image which is read and written without a sampler.
fn is_storage_image(ty: Inst) -> bool {
    ty.is(Op::TypeImage) && ty.integer(SAMPLED) == Some(2)
}

fn for_image_access(image: Inst) -> Option<&'static str> {
    if !is_storage_image(image) {
        return None;
    }
    let is_arrayed = image.integer(ARRAYED)? == 1;
    let is_multisampled = image.integer(MULTISAMPLED)? == 1;
    match image.enumerant(DIMENSION)? {
        "1D" => Some("Image1D"),
        "Rect" => Some("ImageRect"),
        "Buffer" => Some("ImageBuffer"),
        "Cube" if is_arrayed => Some("ImageCubeArray"),
        _ if is_arrayed && is_multisampled => Some("ImageMSArray"),
        _ => None,
    }
}

fn for_image_type(image: Inst) -> Option<&'static str> {
    if let Some(texel) = image.input(TEXEL_TYPE)
        && texel.is(Op::TypeInt)
        && texel.width() == Some(64)
    {
        return Some("Int64ImageEXT");
    }
    let is_attachment =
        matches!(image.enumerant(DIMENSION), Some("SubpassData" | "TileImageDataEXT"));
    if is_storage_image(image) && !is_attachment && image.integer(MULTISAMPLED) == Some(1) {
        return Some("StorageImageMultisample");
    }
    None
}

fn for_atomic(atomic: Inst, op: Op) -> Option<&'static str> {
    // `OpAtomicStore` has no result, and its value is its last operand.
    let ty = atomic.ty().or_else(|| atomic.input(3)?.ty())?;
    match (op, ty.width()?) {
        (_, 64) if ty.is(Op::TypeInt) => Some("Int64Atomics"),
        (Op::AtomicFAddEXT, 16) => Some("AtomicFloat16AddEXT"),
        (Op::AtomicFAddEXT, 32) => Some("AtomicFloat32AddEXT"),
        (Op::AtomicFAddEXT, 64) => Some("AtomicFloat64AddEXT"),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => Some("AtomicFloat16MinMaxEXT"),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => Some("AtomicFloat32MinMaxEXT"),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 64) => Some("AtomicFloat64MinMaxEXT"),
        _ => None,
    }
}

/// The capabilities for 8- and 16-bit storage let a shader load, convert and store such values, but
/// not compute with them.
fn for_narrow_arithmetic(instruction: Inst) -> Option<&'static str> {
    let computes =
        instruction.is(Op::ExtInst) || matches!(instruction.opcode()?.class, "Arithmetic" | "Bit");
    if !computes {
        return None;
    }
    let scalar = instruction.ty()?.scalar();
    // An encoding, such as bfloat16, has a capability of its own.
    let has_encoding = scalar.operands().len() > 1;
    match (scalar.op()?, scalar.width()?) {
        (Op::TypeInt, 8) => Some("Int8"),
        (Op::TypeInt, 16) => Some("Int16"),
        (Op::TypeFloat, 16) if !has_encoding => Some("Float16"),
        _ => None,
    }
}

/// The need for one capability. Needs are told apart by their address, so each has only one.
fn needs_only(capability: &str) -> &'static Needs {
    static BY_NAME: LazyLock<FxHashMap<&str, Needs>> = LazyLock::new(|| {
        let names = grammar::capabilities().enumerants.iter().map(|each| each.name);
        names.map(|name| (name, Needs { capabilities: vec![name], ..Needs::default() })).collect()
    });
    &BY_NAME[capability]
}

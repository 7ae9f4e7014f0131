use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{At, CALLS, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: CALLS,
    operation: Some(call),
    ty: Some(ty),
    ..Rule::new("capability/extension-builtin")
};

/// How the names of an extension's builtins start. The backend takes other names for ordinary
/// imported functions.
const BUILTINS: [(&str, &[&str]); 15] = [
    (
        "SPV_INTEL_media_block_io",
        &["intel_sub_group_media_block_", "__spirv_SubgroupImageMediaBlock"],
    ),
    (
        "SPV_INTEL_subgroups",
        &[
            "intel_sub_group_shuffle",
            "intel_sub_group_block_read",
            "intel_sub_group_block_write",
            "__spirv_SubgroupShuffle",
            "__spirv_SubgroupBlockRead",
            "__spirv_SubgroupBlockWrite",
            "__spirv_SubgroupImageBlock",
        ],
    ),
    ("SPV_INTEL_2d_block_io", &["__spirv_Subgroup2DBlock"]),
    (
        "SPV_INTEL_subgroup_matrix_multiply_accumulate",
        &["__spirv_SubgroupMatrixMultiplyAccumulateINTEL"],
    ),
    (
        "SPV_INTEL_bfloat16_conversion",
        &[
            "intel_convert_bfloat16",
            "intel_convert_as_bfloat16",
            "__spirv_ConvertFToBF16",
            "__spirv_ConvertBF16ToF",
        ],
    ),
    (
        "SPV_INTEL_split_barrier",
        &[
            "intel_work_group_barrier_",
            "__spirv_ControlBarrierArrive",
            "__spirv_ControlBarrierWait",
        ],
    ),
    ("SPV_INTEL_ternary_bitwise_function", &["__spirv_BitwiseFunctionINTEL"]),
    ("SPV_INTEL_bindless_images", &["__spirv_ConvertHandleTo"]),
    ("SPV_INTEL_predicated_io", &["__spirv_PredicatedLoadINTEL", "__spirv_PredicatedStoreINTEL"]),
    ("SPV_INTEL_tensor_float32_conversion", &["__spirv_RoundFToTF32INTEL"]),
    (
        UNIFORM_GROUP,
        &[
            "__spirv_GroupIMulKHR",
            "__spirv_GroupFMulKHR",
            "__spirv_GroupBitwise",
            "__spirv_GroupLogical",
        ],
    ),
    ("SPV_KHR_shader_clock", &["clock_read_", "__spirv_ReadClockKHR"]),
    ("SPV_KHR_subgroup_rotate", &["sub_group_rotate", "sub_group_clustered_rotate"]),
    (
        "SPV_KHR_bit_instructions",
        &[
            "bit_reverse",
            "bitfield_insert",
            "bitfield_extract_",
            "__spirv_BitField",
            "__spirv_BitReverse",
        ],
    ),
    (COOPERATIVE_MATRIX, &["__spirv_CooperativeMatrixLengthKHR"]),
];
const COOPERATIVE_MATRIX: &str = "SPV_KHR_cooperative_matrix";
const UNIFORM_GROUP: &str = "SPV_KHR_uniform_group_instructions";
/// The endings of `work_group_reduce_` and the scans that need [`UNIFORM_GROUP`].
const UNIFORM_OPERATIONS: [&str; 4] = ["_mul", "_and", "_or", "_xor"];

fn call(check: &Check, at: &At) -> Option<Finding> {
    let builtin = at.builtin?;
    if check.is_shader() {
        return None;
    }
    let name = builtin.stem();
    let (claim, extension) = if is_uniform_group_operation(name) {
        (Claim::Invalid, UNIFORM_GROUP)
    } else {
        (Claim::Refused, listed_extension(name)?)
    };
    if check.has_extension(extension) {
        return None;
    }
    Some(RULE.missing_extension(claim, at.span, &code(name), extension).once_for(extension))
}

fn is_uniform_group_operation(name: &str) -> bool {
    name.starts_with("work_group_") && UNIFORM_OPERATIONS.iter().any(|end| name.ends_with(end))
}

fn listed_extension(name: &str) -> Option<&'static str> {
    for (extension, prefixes) in &BUILTINS {
        if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            return Some(extension);
        }
    }
    None
}

fn ty(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let Type::Target(target) = ty else { return None };
    if target.name != "spirv.CooperativeMatrixKHR" || check.has_extension(COOPERATIVE_MATRIX) {
        return None;
    }
    let what = "a cooperative matrix";
    let finding = RULE.missing_extension(Claim::Refused, span, what, COOPERATIVE_MATRIX);
    Some(finding.once_for(COOPERATIVE_MATRIX))
}

use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { operation: Some(call), ty: Some(ty), ..Rule::new("capability/extension-builtin") };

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
        "SPV_KHR_uniform_group_instructions",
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
/// `work_group_reduce_` and the scans end in one of these under SPV_KHR_uniform_group_instructions.
const UNIFORM_OPERATIONS: [&str; 4] = ["_mul", "_and", "_or", "_xor"];

fn call(check: &Check, at: &At) -> Option<Finding> {
    let name = at.builtin.as_ref().filter(|_| !check.is_shader())?.stem();
    let is_uniform =
        name.starts_with("work_group_") && UNIFORM_OPERATIONS.iter().any(|end| name.ends_with(end));
    let listed = || {
        BUILTINS
            .iter()
            .find(|(_, starts)| starts.iter().any(|start| name.starts_with(start)))
            .map(|entry| entry.0)
    };
    let (claim, extension) = if is_uniform {
        (Claim::Invalid, "SPV_KHR_uniform_group_instructions")
    } else {
        (Claim::Refused, listed()?)
    };
    let message = || format!("{} needs the extension {extension}", code(name));
    check
        .lacks(extension)
        .then(|| RULE.finding(claim, at.span, message()).needs(extension).once_for(extension))
}

fn ty(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    (matches!(ty, Type::Target(target) if target.name == "spirv.CooperativeMatrixKHR")
        && check.lacks(COOPERATIVE_MATRIX))
    .then(|| {
        let message = format!("a cooperative matrix needs the extension {COOPERATIVE_MATRIX}");
        RULE.finding(Claim::Refused, span, message)
            .needs(COOPERATIVE_MATRIX)
            .once_for(COOPERATIVE_MATRIX)
    })
}

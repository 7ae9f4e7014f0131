//! The builtin variables of kernels and compute shaders.

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Three of `size_t` in a kernel, and of 32 bits in a shader.
    Triple,
    /// One `size_t` in a kernel, and 32 bits in a shader.
    Size,
    /// 32 bits.
    Uint,
    /// Four of 32 bits, with one bit for each invocation of the subgroup.
    Mask,
}

/// Each builtin with its shape and the OpenCL function that reads it.
const VARIABLES: [(&str, Shape, &str); 22] = [
    ("GlobalInvocationId", Shape::Triple, "get_global_id"),
    ("LocalInvocationId", Shape::Triple, "get_local_id"),
    ("WorkgroupId", Shape::Triple, "get_group_id"),
    ("WorkgroupSize", Shape::Triple, "get_local_size"),
    ("NumWorkgroups", Shape::Triple, "get_num_groups"),
    ("GlobalSize", Shape::Triple, "get_global_size"),
    ("GlobalOffset", Shape::Triple, "get_global_offset"),
    ("EnqueuedWorkgroupSize", Shape::Triple, "get_enqueued_local_size"),
    ("GlobalLinearId", Shape::Size, "get_global_linear_id"),
    ("LocalInvocationIndex", Shape::Size, "get_local_linear_id"),
    ("WorkDim", Shape::Uint, "get_work_dim"),
    ("SubgroupSize", Shape::Uint, "get_sub_group_size"),
    ("SubgroupMaxSize", Shape::Uint, "get_max_sub_group_size"),
    ("NumSubgroups", Shape::Uint, "get_num_sub_groups"),
    ("NumEnqueuedSubgroups", Shape::Uint, "get_enqueued_num_sub_groups"),
    ("SubgroupId", Shape::Uint, "get_sub_group_id"),
    ("SubgroupLocalInvocationId", Shape::Uint, "get_sub_group_local_id"),
    ("SubgroupEqMask", Shape::Mask, "get_sub_group_eq_mask"),
    ("SubgroupGeMask", Shape::Mask, "get_sub_group_ge_mask"),
    ("SubgroupGtMask", Shape::Mask, "get_sub_group_gt_mask"),
    ("SubgroupLeMask", Shape::Mask, "get_sub_group_le_mask"),
    ("SubgroupLtMask", Shape::Mask, "get_sub_group_lt_mask"),
];

#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub shape: Shape,
    /// The OpenCL function that reads it.
    pub reader: &'static str,
}

pub(crate) fn find(name: &str) -> Option<Known> {
    let &(_, shape, reader) = VARIABLES.iter().find(|(known, ..)| *known == name)?;
    Some(Known { shape, reader })
}

/// Whether the function reads one component of a builtin, and so takes its number.
pub(crate) fn takes_dimension(function: &str) -> bool {
    let variable = function.strip_prefix("__spirv_BuiltIn");
    VARIABLES.iter().any(|&(name, shape, reader)| {
        matches!(shape, Shape::Triple) && (reader == function || Some(name) == variable)
    })
}

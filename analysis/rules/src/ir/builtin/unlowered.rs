use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("builtin/unlowered") };

const OF_KERNELS: [&str; 3] =
    ["llvm.spv.global.size", "llvm.spv.global.offset", "llvm.spv.workgroup.size"];

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (claim, message, advice) = if at.calls("llvm.spv.resource.getdimensions") {
        (
            Claim::Refused,
            "the backend has no SPIR-V for the size of a resource",
            "pass the size in a constant buffer or a push constant",
        )
    } else if at.calls("llvm.dx.") && !at.calls("llvm.dx.resource.casthandle") {
        (
            Claim::Refused,
            "this is an intrinsic of DirectX, which the SPIR-V backend does not know",
            "call its counterpart in `llvm.spv.`, if it has one",
        )
    } else if check.is_for_vulkan() && OF_KERNELS.iter().any(|name| at.calls(name)) {
        (
            Claim::Invalid,
            "the backend reads this from a built-in variable that only a kernel has",
            "use the numbers of `\"hlsl.numthreads\"` as constants, and `llvm.spv.num.workgroups`",
        )
    } else if is_copy_with_narrow_stride(check, at) {
        (
            Claim::Invalid,
            "the backend gives this copy a stride of 32 bits, and a 64-bit target needs 64",
            "call `async_work_group_strided_copy` with a stride of 1",
        )
    } else {
        return None;
    };
    Some(RULE.finding(claim, at.span, message).note(advice))
}

fn is_copy_with_narrow_stride(check: &Check, at: &At) -> bool {
    let is_copy = at.builtin.is_some_and(|builtin| builtin.stem() == "async_work_group_copy");
    is_copy && check.target.is_some_and(|target| target.triple.pointer_bits() == 64)
}

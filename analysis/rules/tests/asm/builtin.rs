use expect_test::expect;

use crate::support::check;

// builtin/untyped-pointee

#[test]
fn an_untyped_pointer_of_unknown_origin_has_no_pointee() {
    check(expect![[r#"
        OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers"
        %cl = OpExtInstImport "OpenCL.std"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup
        %x = OpUndef %f32
        %opaque = OpUndef %untyped
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %f32 %cl fract %x %opaque
        ;                                ^^^^^^^ warning[builtin/untyped-pointee]: nothing tells what `%opaque` points to, so `fract` has no mangled name
        ;                                = note: translation back to LLVM takes the pointee from the variable or the access chain behind an untyped pointer: pass it through an `OpUntypedAccessChainKHR` with no index
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_access_chain_tells_the_pointee() {
    check(expect![[r#"
        OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers"
        %cl = OpExtInstImport "OpenCL.std"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup
        %x = OpUndef %f32
        %opaque = OpUndef %untyped
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %typed = OpUntypedAccessChainKHR %untyped %f32 %opaque
        %r = OpExtInst %f32 %cl fract %x %typed
        OpReturn
        OpFunctionEnd
    "#]]);
}

// builtin/variable-type

#[test]
fn an_id_in_a_kernel_is_as_wide_as_an_address() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpMemoryModel Physical64 OpenCL
        OpDecorate %id BuiltIn GlobalInvocationId
        ;---------------------------------------- related: decorated here
        %u32 = OpTypeInt 32 0
        %v3u32 = OpTypeVector %u32 3
        %pointer = OpTypePointer Input %v3u32
        %id = OpVariable %pointer Input
        ;                ^^^^^^^^ warning[builtin/variable-type]: `%id` is the builtin GlobalInvocationId, which is 3 × 64-bit integer, but it points to `%v3u32` (`<3 x u32>`)
    "#]]);
}

#[test]
fn an_id_in_a_shader_has_32_bits() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.1spv1.4
        OpCapability Shader
        OpCapability Linkage
        OpCapability Int64
        OpMemoryModel Logical GLSL450
        OpDecorate %id BuiltIn GlobalInvocationId
        ;---------------------------------------- related: decorated here
        %u64 = OpTypeInt 64 0
        %v3u64 = OpTypeVector %u64 3
        %pointer = OpTypePointer Input %v3u64
        %id = OpVariable %pointer Input
        ;                ^^^^^^^^ error[builtin/variable-type]: `%id` is the builtin GlobalInvocationId, which is 3 × 32-bit integer, but it points to `%v3u64` (`<3 x u64>`)
    "#]]);
}

#[test]
fn an_id_in_a_32_bit_kernel_has_32_bits() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Int64
        OpMemoryModel Physical32 OpenCL
        OpDecorate %id BuiltIn GlobalLinearId
        ;------------------------------------ related: decorated here
        %u64 = OpTypeInt 64 0
        %pointer = OpTypePointer Input %u64
        %id = OpVariable %pointer Input
        ;                ^^^^^^^^ warning[builtin/variable-type]: `%id` is the builtin GlobalLinearId, which is 1 × 32-bit integer, but it points to `%u64`
    "#]]);
}

#[test]
fn a_linear_id_is_one_size() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpMemoryModel Physical64 OpenCL
        OpDecorate %id BuiltIn GlobalLinearId
        ;------------------------------------ related: decorated here
        %u32 = OpTypeInt 32 0
        %pointer = OpTypePointer Input %u32
        %id = OpVariable %pointer Input
        ;                ^^^^^^^^ warning[builtin/variable-type]: `%id` is the builtin GlobalLinearId, which is 1 × 64-bit integer, but it points to `%u32`
    "#]]);
}

#[test]
fn a_count_has_32_bits_in_every_kernel() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Int64
        OpMemoryModel Physical64 OpenCL
        OpDecorate %count BuiltIn WorkDim
        ;-------------------------------- related: decorated here
        %u64 = OpTypeInt 64 0
        %pointer = OpTypePointer Input %u64
        %count = OpVariable %pointer Input
        ;                   ^^^^^^^^ warning[builtin/variable-type]: `%count` is the builtin WorkDim, which is 1 × 32-bit integer, but it points to `%u64`
    "#]]);
}

#[test]
fn a_mask_is_four_integers() {
    check(expect![[r#"
        OpCapability GroupNonUniformBallot
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        OpDecorate %mask BuiltIn SubgroupEqMask
        ;-------------------------------------- related: decorated here
        %u32 = OpTypeInt 32 0
        %pointer = OpTypePointer Input %u32
        %mask = OpVariable %pointer Input
        ;                  ^^^^^^^^ warning[builtin/variable-type]: `%mask` is the builtin SubgroupEqMask, which is 4 × 32-bit integer, but it points to `%u32`
    "#]]);
}

#[test]
fn a_coordinate_is_four_floats() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.1spv1.4
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        OpDecorate %at BuiltIn FragCoord
        ;------------------------------- related: decorated here
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %pointer = OpTypePointer Input %v2f32
        %at = OpVariable %pointer Input
        ;                ^^^^^^^^ error[builtin/variable-type]: `%at` is the builtin FragCoord, which is 4 × 32-bit float, but it points to `%v2f32` (`<2 x f32>`)
    "#]]);
}

#[test]
fn a_vertex_index_is_one_integer() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.1spv1.4
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        OpDecorate %index BuiltIn VertexIndex
        ;------------------------------------ related: decorated here
        %f32 = OpTypeFloat 32
        %pointer = OpTypePointer Input %f32
        %index = OpVariable %pointer Input
        ;                   ^^^^^^^^ error[builtin/variable-type]: `%index` is the builtin VertexIndex, which is 1 × 32-bit integer, but it points to `%f32`
    "#]]);
}

#[test]
fn facing_is_a_boolean() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.1spv1.4
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        OpDecorate %front BuiltIn FrontFacing
        ;------------------------------------ related: decorated here
        %u32 = OpTypeInt 32 0
        %pointer = OpTypePointer Input %u32
        %front = OpVariable %pointer Input
        ;                   ^^^^^^^^ error[builtin/variable-type]: `%front` is the builtin FrontFacing, which is a boolean, but it points to `%u32`
    "#]]);
}

#[test]
fn a_graphics_builtin_may_be_an_array() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.1spv1.4
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        OpDecorate %sizes BuiltIn PointSize
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %two = OpConstant %u32 2
        %Array = OpTypeArray %f32 %two
        %pointer = OpTypePointer Input %Array
        %sizes = OpVariable %pointer Input
    "#]]);
}

#[test]
fn a_compute_builtin_may_not_be_an_array() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.1spv1.4
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        OpDecorate %ids BuiltIn LocalInvocationIndex
        ;------------------------------------------- related: decorated here
        %u32 = OpTypeInt 32 0
        %two = OpConstant %u32 2
        %Ids = OpTypeArray %u32 %two
        %pointer = OpTypePointer Input %Ids
        %ids = OpVariable %pointer Input
        ;                 ^^^^^^^^ error[builtin/variable-type]: `%ids` is the builtin LocalInvocationIndex, which is 1 × 32-bit integer, but it points to `%Ids` (`[2 x u32]`)
    "#]]);
}

#[test]
fn a_builtin_of_the_right_type_is_quiet() {
    check(expect![[r#"
        OpCapability Kernel
        OpCapability Addresses
        OpCapability Linkage
        OpCapability Int64
        OpMemoryModel Physical64 OpenCL
        OpDecorate %id BuiltIn GlobalInvocationId
        %u64 = OpTypeInt 64 0
        %v3u64 = OpTypeVector %u64 3
        %pointer = OpTypePointer Input %v3u64
        %id = OpVariable %pointer Input
    "#]]);
}

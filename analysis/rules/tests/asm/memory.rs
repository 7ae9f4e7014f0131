//! The rules for barriers, atomics and the layout of buffers.

use expect_test::expect;

use crate::support::check;

#[test]
fn vulkan_limits_scopes_and_semantics() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.3
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %zero = OpConstant %u32 0
        %group = OpConstant %u32 2
        %in_order = OpConstant %u32 272
        %unordered = OpConstant %u32 256
        %any = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpControlBarrier %group %group %zero
        OpControlBarrier %group %zero %zero
        ;                       ^^^^^ error[memory/semantics]: Vulkan has no scope CrossDevice (0): use Device (1)
        OpControlBarrier %group %group %in_order
        ;                              ^^^^^^^^^ error[memory/semantics]: the semantics 272 are SequentiallyConsistent, which Vulkan lacks: use AcquireRelease (8)
        OpControlBarrier %group %group %unordered
        ;                              ^^^^^^^^^^ error[memory/semantics]: the semantics 256 name a memory but have no memory order: add AcquireRelease (8)
        OpMemoryBarrier %group %zero
        ;                      ^^^^^ error[memory/semantics]: the semantics 0 have no memory order, which Vulkan requires of a memory barrier
        OpMemoryBarrier %any %zero
        ;               ^^^^ error[memory/semantics]: in a shader a scope and semantics are constants, and `%any` is none
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_scope_device_needs_a_capability_in_vulkans_memory_model() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.3
        OpCapability Shader
        OpCapability VulkanMemoryModel
        OpMemoryModel Logical Vulkan
        OpEntryPoint GLCompute %main "main"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %device = OpConstant %u32 1
        %semantics = OpConstant %u32 72
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpMemoryBarrier %device %semantics
        ;               ^^^^^^^ error[capability/missing]: `%device` needs the capability VulkanMemoryModelDeviceScope
        ;               = fix: Add OpCapability VulkanMemoryModelDeviceScope
        ;               =   + OpCapability VulkanMemoryModelDeviceScope
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_constant_buffer_aligns_more_than_a_storage_buffer() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.3
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpDecorate %pair ArrayStride 4
        ;                            ^ error[memory/block-layout]: `%pair` has the stride 4, but its elements have to be aligned to 16: the next that fits is 16
        ;                            = note: a constant buffer has the layout std140; a device with scalarBlockLayout takes it as it is: --validator-flag=--scalar-block-layout
        ;                            = guess: Change to ArrayStride 16
        ;                            =   - OpDecorate %pair ArrayStride 4
        ;                            =   + OpDecorate %pair ArrayStride 16
        OpMemberDecorate %Data 0 Offset 0
        OpMemberDecorate %Overlapping 0 Offset 0
        OpMemberDecorate %Overlapping 1 Offset 4
        ;                                      ^ error[memory/block-layout]: member 1 of `%Overlapping` is at offset 4, but the member before it reaches to 8: the next that fits is 8
        ;                                      = note: a storage buffer and push constants have the layout std430
        ;                                      = guess: Change to Offset 8
        ;                                      =   - OpMemberDecorate %Overlapping 1 Offset 4
        ;                                      =   + OpMemberDecorate %Overlapping 1 Offset 8
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %two = OpConstant %u32 2
        %pair = OpTypeArray %u32 %two
        %Data = OpTypeStruct %pair
        %Overlapping = OpTypeStruct %pair %u32
        %in_storage = OpTypePointer StorageBuffer %Data
        %in_uniform = OpTypePointer Uniform %Data
        %in_push = OpTypePointer PushConstant %Overlapping
        %storage = OpVariable %in_storage StorageBuffer
        %uniform = OpVariable %in_uniform Uniform
        ;------- related: it is in this Uniform variable
        %push = OpVariable %in_push PushConstant
        ;---- related: it is in this PushConstant variable
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

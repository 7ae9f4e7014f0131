use expect_test::expect;

use crate::support::check;

// access-chain/index

#[test]
fn the_base_must_be_a_pointer() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %pair = OpUndef %Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %pair %one
        ;                              ^^^^^ error[access-chain/index]: the base must be a pointer, and `%pair` is `%Pair` (`{ u32, f32 }`)
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_index_must_be_an_integer() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %two = OpConstant %u32 2
        %Array = OpTypeArray %f32 %two
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Array = OpTypePointer CrossWorkgroup %Array
        %x = OpUndef %f32
        %to_array = OpUndef %global_Array
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_array %x
        ;                                        ^^ error[access-chain/index]: an index must be an integer, and `%x` is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_element_must_be_an_integer() {
    check(expect![[r#"
        OpCapability Addresses
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %x = OpUndef %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpPtrAccessChain %global_f32 %p %x
        ;                                    ^^ error[access-chain/index]: an index must be an integer, and `%x` is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_index_past_a_scalar_is_one_too_many() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %zero = OpConstant %u32 0
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_pair %one %zero
        ;                                            ^^^^^ error[access-chain/index]: this index is one too many: after 1 step the chain has reached `%f32`, which has no parts
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_member_is_chosen_by_a_constant() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %n = OpUndef %u32
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_pair %n
        ;                                       ^^ error[access-chain/index]: a member of `%Pair` (`{ u32, f32 }`) must be chosen by an `OpConstant`, and `%n` is none
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_member_past_the_last_is_out_of_range() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %two = OpConstant %u32 2
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_pair %two
        ;                                       ^^^^ error[access-chain/index]: member 2 is out of range: `%Pair` (`{ u32, f32 }`) has 2 members
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_negative_member_is_shown_with_its_sign() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %i32 = OpTypeInt 32 1
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %minus = OpConstant %i32 -1
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_pair %minus
        ;                                       ^^^^^^ error[access-chain/index]: member -1 is out of range: `%Pair` (`{ u32, f32 }`) has 2 members
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_array_may_be_indexed_at_run_time() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %two = OpConstant %u32 2
        %Array = OpTypeArray %f32 %two
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Array = OpTypePointer CrossWorkgroup %Array
        %n = OpUndef %u32
        %to_array = OpUndef %global_Array
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_array %n
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_undefined_index_is_only_an_undefined_name() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_f32 %to_pair %nowhere
        ;                                       ^^^^^^^^ error[syntax/undefined-name]: `%nowhere` is not defined
        OpReturn
        OpFunctionEnd
    "#]]);
}

// access-chain/result-type

#[test]
fn a_chain_gives_a_pointer() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %f32 %to_pair %one
        ;                  ^^^^ error[access-chain/result-type]: an access chain gives a pointer, and the result type is `%f32`
        ;                  = fix: Make the result type %_ptr_CrossWorkgroup_f32
        ;                  =   - %r = OpAccessChain %f32 %to_pair %one
        ;                  =   + %_ptr_CrossWorkgroup_f32 = OpTypePointer CrossWorkgroup %f32
        ;                  =   + %r = OpAccessChain %_ptr_CrossWorkgroup_f32 %to_pair %one
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_chain_keeps_the_storage_class() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %local_f32 = OpTypePointer Workgroup %f32
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %local_f32 %to_pair %one
        ;                  ^^^^^^^^^^ error[access-chain/result-type]: the result type `%local_f32` points into Workgroup, but the base `%to_pair` into CrossWorkgroup
        ;                  = fix: Make the result type %_ptr_CrossWorkgroup_f32
        ;                  =   - %r = OpAccessChain %local_f32 %to_pair %one
        ;                  =   + %_ptr_CrossWorkgroup_f32 = OpTypePointer CrossWorkgroup %f32
        ;                  =   + %r = OpAccessChain %_ptr_CrossWorkgroup_f32 %to_pair %one
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_fix_names_a_pointer_type_that_exists() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %right = OpTypePointer CrossWorkgroup %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_u32 %to_pair %one
        ;                  ^^^^^^^^^^^ error[access-chain/result-type]: the indices lead to `%f32`, but the result type points to `%u32`
        ;                  = fix: Make the result type %right
        ;                  =   - %r = OpAccessChain %global_u32 %to_pair %one
        ;                  =   + %r = OpAccessChain %right %to_pair %one
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_fix_declares_a_pointer_type_that_is_missing() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_u32 %to_pair %one
        ;                  ^^^^^^^^^^^ error[access-chain/result-type]: the indices lead to `%f32`, but the result type points to `%u32`
        ;                  = fix: Make the result type %_ptr_CrossWorkgroup_f32
        ;                  =   - %r = OpAccessChain %global_u32 %to_pair %one
        ;                  =   + %_ptr_CrossWorkgroup_f32 = OpTypePointer CrossWorkgroup %f32
        ;                  =   + %r = OpAccessChain %_ptr_CrossWorkgroup_f32 %to_pair %one
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn no_fix_when_the_new_name_is_taken() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %_ptr_CrossWorkgroup_f32 = OpTypeBool
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_u32 %to_pair %one
        ;                  ^^^^^^^^^^^ error[access-chain/result-type]: the indices lead to `%f32`, but the result type points to `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_untyped_chain_gives_an_untyped_pointer() {
    check(expect![[r#"
        OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup
        %opaque = OpUndef %untyped
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpUntypedAccessChainKHR %global_f32 %Pair %opaque %one
        ;                            ^^^^^^^^^^^ error[access-chain/result-type]: an untyped chain gives an untyped pointer, and the result type is `%global_f32` (`ptr<CrossWorkgroup, f32>`)
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_constant_chain_is_only_warned_of() {
    check(expect![[r#"
        OpCapability Kernel
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %r = OpSpecConstantOp %global_u32 AccessChain %to_pair %one
        ;                     ^^^^^^^^^^^ warning[access-chain/result-type]: the indices lead to `%f32`, but the result type points to `%u32`
    "#]]);
}

#[test]
fn the_right_result_types_are_quiet() {
    check(expect![[r#"
        OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup
        %to_pair = OpUndef %global_Pair
        %opaque = OpUndef %untyped
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %typed = OpAccessChain %global_f32 %to_pair %one
        %r = OpUntypedAccessChainKHR %untyped %Pair %opaque %one
        OpReturn
        OpFunctionEnd
    "#]]);
}

// access-chain/alignment

#[test]
fn a_load_by_address_needs_an_alignment() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %address_f32 = OpTypePointer PhysicalStorageBuffer %f32
        %p = OpUndef %address_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %f32 %p
        ;                ^^ error[access-chain/alignment]: `%p` is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand
        ;                = fix: Add Aligned 4
        ;                =   - %r = OpLoad %f32 %p
        ;                =   + %r = OpLoad %f32 %p Aligned 4
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_store_with_other_operands_needs_one_too() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %address_f32 = OpTypePointer PhysicalStorageBuffer %f32
        %p = OpUndef %address_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpStore %p %x None
        ;       ^^ error[access-chain/alignment]: `%p` is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand
        ;       = fix: Add Aligned 4
        ;       =   - OpStore %p %x None
        ;       =   + OpStore %p %x Aligned 4
        OpStore %p %x Volatile
        ;       ^^ error[access-chain/alignment]: `%p` is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand
        ;       = fix: Add Aligned 4
        ;       =   - OpStore %p %x Volatile
        ;       =   + OpStore %p %x Volatile|Aligned 4
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_struct_is_aligned_as_its_largest_scalar() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpCapability Float64
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %f64 = OpTypeFloat 64
        %two = OpConstant %u32 2
        %Array = OpTypeArray %f32 %two
        %Mixed = OpTypeStruct %Array %f64
        %address = OpTypePointer PhysicalStorageBuffer %Mixed
        %p = OpUndef %address
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %Mixed %p
        ;                  ^^ error[access-chain/alignment]: `%p` is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand
        ;                  = fix: Add Aligned 8
        ;                  =   - %r = OpLoad %Mixed %p
        ;                  =   + %r = OpLoad %Mixed %p Aligned 8
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_pointer_is_aligned_to_eight_bytes() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %address_f32 = OpTypePointer PhysicalStorageBuffer %f32
        %address = OpTypePointer PhysicalStorageBuffer %address_f32
        %p = OpUndef %address
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %address_f32 %p
        ;                        ^^ error[access-chain/alignment]: `%p` is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand
        ;                        = fix: Add Aligned 8
        ;                        =   - %r = OpLoad %address_f32 %p
        ;                        =   + %r = OpLoad %address_f32 %p Aligned 8
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn no_alignment_is_offered_for_a_type_without_a_size() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %address = OpTypePointer PhysicalStorageBuffer %bool
        %p = OpUndef %address
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %bool %p
        ;                 ^^ error[access-chain/alignment]: `%p` is a PhysicalStorageBuffer pointer, so this access needs an `Aligned` operand
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_aligned_access_and_another_storage_class_are_quiet() {
    check(expect![[r#"
        OpCapability PhysicalStorageBufferAddresses
        OpCapability Linkage
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %address_f32 = OpTypePointer PhysicalStorageBuffer %f32
        %p = OpUndef %address_f32
        %shared = OpUndef %local_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %f32 %p Volatile|Aligned 4
        OpStore %shared %r
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn another_result_type_is_a_guess_if_a_use_expects_the_old_one() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %global_u32 = OpTypePointer CrossWorkgroup %u32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %global_Pair = OpTypePointer CrossWorkgroup %Pair
        %to_pair = OpUndef %global_Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpAccessChain %global_u32 %to_pair %one
        ;                  ^^^^^^^^^^^ error[access-chain/result-type]: the indices lead to `%f32`, but the result type points to `%u32`
        ;                  = guess: Make the result type %global_f32
        ;                  =   - %r = OpAccessChain %global_u32 %to_pair %one
        ;                  =   + %r = OpAccessChain %global_f32 %to_pair %one
        OpStore %r %one
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_alignment_is_a_power_of_two() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %to_u32 = OpTypePointer Function %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %v = OpVariable %to_u32 Function
        %x = OpLoad %u32 %v Aligned 12
        ;                           ^^ error[access-chain/alignment]: an alignment is a power of two, and 12 is none
        ;                           = fix: Change to Aligned 4
        ;                           =   - %x = OpLoad %u32 %v Aligned 12
        ;                           =   + %x = OpLoad %u32 %v Aligned 4
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_logical_index_is_not_negative() {
    check(expect![[r#"
        OpCapability Shader
        OpCapability Linkage
        OpMemoryModel Logical GLSL450
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %i32 = OpTypeInt 32 1
        %back = OpConstant %i32 -1
        %v2 = OpTypeVector %u32 2
        %to_v2 = OpTypePointer Function %v2
        %to_u32 = OpTypePointer Function %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %v = OpVariable %to_v2 Function
        %p = OpAccessChain %to_u32 %v %back
        ;                             ^^^^^ error[access-chain/index]: `%back` is negative, and under logical addressing no index may be
        OpReturn
        OpFunctionEnd
    "#]]);
}

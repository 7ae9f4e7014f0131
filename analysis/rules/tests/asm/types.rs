use expect_test::expect;

use crate::support::check;

// type/composite

#[test]
fn a_scalar_is_no_composite() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeConstruct %f32 %x
        ;                         ^^^^ error[type/composite]: `%f32` is no composite
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_member_has_the_type_that_the_struct_gives_it() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %Pair = OpTypeStruct %u32 %f32
        %r = OpConstantComposite %Pair %one %one
        ;                                   ^^^^ error[type/composite]: `%one` is `%u32`, but member 1 of `%Pair` is `%f32`
    "#]]);
}

#[test]
fn an_element_has_the_type_that_the_array_gives_it() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %two = OpConstant %u32 2
        %Array = OpTypeArray %f32 %two
        %n = OpUndef %u32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeConstruct %Array %x %n
        ;                                   ^^ error[type/composite]: `%n` is `%u32`, but an element of `%Array` is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_composite_gets_all_its_parts() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %v4f32 = OpTypeVector %f32 4
        %x = OpUndef %f32
        %xy = OpUndef %v2f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeConstruct %v4f32 %xy %x
        ;                         ^^^^^^ error[type/composite]: `%v4f32` (`<4 x f32>`) has 4 parts, and this gives 3
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_vector_may_be_joined_from_shorter_ones() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %v4f32 = OpTypeVector %f32 4
        %x = OpUndef %f32
        %xy = OpUndef %v2f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeConstruct %v4f32 %xy %x %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_long_constant_may_be_continued() {
    check(expect![[r#"
        OpCapability LongCompositesINTEL
        OpExtension "SPV_INTEL_long_composites"
        %u32 = OpTypeInt 32 0
        %v2u32 = OpTypeVector %u32 2
        %one = OpConstant %u32 1
        %r = OpConstantComposite %v2u32 %one
        OpConstantCompositeContinuedINTEL %one
    "#]]);
}

#[test]
fn an_index_past_the_last_part_is_out_of_range() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %xy = OpUndef %v2f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeExtract %f32 %xy 2
        ;                                ^ error[type/composite]: index 2 is out of range: `%v2f32` (`<2 x f32>`) has 2 parts
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_index_into_a_scalar_is_out_of_range() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %pair = OpUndef %Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeExtract %f32 %pair 1 0
        ;                                    ^ error[type/composite]: index 0 is out of range: `%f32` has no parts
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_extraction_gives_the_type_of_the_part() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %pair = OpUndef %Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeExtract %f32 %pair 0
        ;                       ^^^^ error[type/composite]: the indices lead to `%u32`, and this is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_insertion_takes_the_type_of_the_part() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %n = OpUndef %u32
        %pair = OpUndef %Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCompositeInsert %Pair %n %pair 1
        ;                            ^^ error[type/composite]: the indices lead to `%f32`, and this is `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn parts_of_the_right_type_are_quiet() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %Pair = OpTypeStruct %u32 %f32
        %pair = OpUndef %Pair
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %part = OpCompositeExtract %f32 %pair 1
        %r = OpCompositeInsert %Pair %part %pair 1
        OpReturn
        OpFunctionEnd
    "#]]);
}

// type/operand-mismatch

#[test]
fn a_result_type_must_be_a_type() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %one = OpConstant %u32 1
        %r = OpUndef %one
        ;            ^^^^ error[type/operand-mismatch]: `%one` is no type
    "#]]);
}

#[test]
fn a_type_is_no_value() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCopyObject %f32 %f32
        ;                      ^^^^ error[type/operand-mismatch]: `%f32` is a type, and this needs a value
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_label_is_no_value() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %f32 %entry
        ;                ^^^^^^ error[type/operand-mismatch]: `%entry` is a label, and this needs a value
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_load_needs_a_pointer() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %f32 %x
        ;                ^^ error[type/operand-mismatch]: `%x` is `%f32`, and this needs a pointer
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_load_gives_the_pointee() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %u32 %p
        ;           ^^^^ error[type/operand-mismatch]: this loads `%u32`, but `%p` points to `%f32`
        ;           = guess: Load %f32
        ;           =   - %r = OpLoad %u32 %p
        ;           =   + %r = OpLoad %f32 %p
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_store_takes_the_pointee() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %n = OpUndef %u32
        %p = OpUndef %global_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpStore %p %n
        ;          ^^ error[type/operand-mismatch]: `%n` is `%u32`, but the pointee is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_untyped_pointer_loads_any_type() {
    check(expect![[r#"
        OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup
        %opaque = OpUndef %untyped
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpLoad %u32 %opaque
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_variable_has_a_pointer_type() {
    check(expect![[r#"
        %f32 = OpTypeFloat 32
        %r = OpVariable %f32 Workgroup
        ;               ^^^^ error[type/operand-mismatch]: a variable's type is a pointer, and this is `%f32`
    "#]]);
}

#[test]
fn a_variable_is_in_the_class_of_its_type() {
    check(expect![[r#"
        %f32 = OpTypeFloat 32
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %r = OpVariable %global_f32 Workgroup
        ;                           ^^^^^^^^^ error[type/operand-mismatch]: the variable is in Workgroup, but its type is `%global_f32` (`ptr<CrossWorkgroup, f32>`)
    "#]]);
}

#[test]
fn an_initializer_has_the_type_of_the_variable() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %one = OpConstant %u32 1
        %global_f32 = OpTypePointer CrossWorkgroup %f32
        %r = OpVariable %global_f32 CrossWorkgroup %one
        ;                                          ^^^^ error[type/operand-mismatch]: `%one` is `%u32`, but the variable is `%f32`
    "#]]);
}

#[test]
fn a_phi_joins_values_of_its_own_type() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranch %next
        %next = OpLabel
        %r = OpPhi %f32 %n %entry
        ;               ^^ error[type/operand-mismatch]: `%n` is `%u32`, but the result is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_select_needs_a_condition() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpSelect %f32 %n %x %x
        ;                  ^^ error[type/operand-mismatch]: `%n` is `%u32`, and `OpSelect` needs a condition
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_select_chooses_between_values_of_its_own_type() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %flag = OpUndef %bool
        %n = OpUndef %u32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpSelect %f32 %flag %x %n
        ;                           ^^ error[type/operand-mismatch]: `%n` is `%u32`, but the result is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_branch_needs_a_condition() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranchConditional %n %next %next
        ;                   ^^ error[type/operand-mismatch]: `%n` is `%u32`, and `OpBranchConditional` needs a condition
        %next = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_returned_value_has_the_type_of_the_function() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %gives_f32 = OpTypeFunction %f32
        %f = OpFunction %f32 None %gives_f32
        %entry = OpLabel
        OpReturnValue %n
        ;             ^^ error[type/operand-mismatch]: `%n` is `%u32`, but the function's result is `%f32`
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_function_with_a_result_returns_a_value() {
    check(expect![[r#"
        %f32 = OpTypeFloat 32
        %gives_f32 = OpTypeFunction %f32
        %f = OpFunction %f32 None %gives_f32
        %entry = OpLabel
        OpReturn
        ;^^^^^^^ error[type/operand-mismatch]: the function returns `%f32`, so this needs `OpReturnValue`
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_copy_keeps_the_type() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpCopyObject %f32 %n
        ;                      ^^ error[type/operand-mismatch]: `%n` is `%u32`, but the result is `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn float_arithmetic_needs_floats() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFAdd %u32 %n %n
        ;                ^^ error[type/operand-mismatch]: `%n` is `%u32`, and `OpFAdd` needs a float
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn float_arithmetic_keeps_the_type() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %v2f32 = OpTypeVector %f32 2
        %x = OpUndef %f32
        %xy = OpUndef %v2f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFMul %v2f32 %xy %x
        ;                      ^^ error[type/operand-mismatch]: `%x` is `%f32`, but the result is `%v2f32` (`<2 x f32>`)
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn integer_arithmetic_needs_integers() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpIAdd %u32 %n %x
        ;                   ^^ error[type/operand-mismatch]: `%x` is `%f32`, and `OpIAdd` needs an integer
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn integer_arithmetic_keeps_the_width() {
    check(expect![[r#"
        OpCapability Int64
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %u64 = OpTypeInt 64 0
        %n = OpUndef %u32
        %long = OpUndef %u64
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpIAdd %u32 %n %long
        ;                   ^^^^^ error[type/operand-mismatch]: `%long` is `%u64`, but the result is `%u32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn signed_and_unsigned_integers_mix() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %i32 = OpTypeInt 32 1
        %n = OpUndef %u32
        %signed = OpUndef %i32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpIAdd %u32 %n %signed
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn arithmetic_on_a_cooperative_matrix_is_left_to_the_validator() {
    check(expect![[r#"
        OpCapability CooperativeMatrixKHR
        OpExtension "SPV_KHR_cooperative_matrix"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %zero = OpConstant %u32 0
        %two = OpConstant %u32 2
        %Matrix = OpTypeCooperativeMatrixKHR %f32 %two %two %two %zero
        %matrix = OpUndef %Matrix
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFAdd %Matrix %matrix %matrix
        OpReturn
        OpFunctionEnd
    "#]]);
}

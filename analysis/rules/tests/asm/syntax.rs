use expect_test::expect;

use crate::support::check;

// syntax/parse

#[test]
fn an_operand_is_missing() {
    check(expect![[r#"
        %u32 = OpTypeInt 32
        ;                  ^ error[syntax/parse]: expected an integer from 0 to 2³² − 1 for Signedness before the end of the instruction
    "#]]);
}

#[test]
fn an_operand_is_too_many() {
    check(expect![[r#"
        %bool = OpTypeBool 1
        ;                  ^ error[syntax/parse]: `OpTypeBool` takes no more operands, found `1`
    "#]]);
}

#[test]
fn a_literal_must_be_in_the_range_of_its_type() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %big = OpConstant %u32 4294967296
        ;                      ^^^^^^^^^^ error[syntax/parse]: `4294967296` does not fit an unsigned integer of 32 bits
        %huge = OpConstant %f32 1e39
        ;                       ^^^^ error[syntax/parse]: `1e39` is too large for a float of 32 bits
        %most = OpConstant %u32 0xFFFFFFFF
    "#]]);
}

#[test]
fn a_literal_needs_a_numeric_type() {
    check(expect![[r#"
        %bool = OpTypeBool
        %yes = OpConstant %bool 1
        ;                       ^ error[syntax/parse]: `1` cannot be a `%bool`, which is no integer or float type
    "#]]);
}

#[test]
fn a_case_must_be_in_the_range_of_the_selector() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %n = OpUndef %u32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpSwitch %n %done 4294967296 %done
        ;                 ^^^^^^^^^^ error[syntax/parse]: `4294967296` does not fit an unsigned integer of 32 bits
        %done = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_extended_instruction_takes_all_its_operands() {
    check(expect![[r#"
        %cl = OpExtInstImport "OpenCL.std"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %f32 %cl fma %x %x
        ;                       ^^^ error[syntax/parse]: `fma` takes 3 operands, and this gives 2
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn operands_are_not_counted_beside_a_raw_word() {
    check(expect![[r#"
        %cl = OpExtInstImport "OpenCL.std"
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %f32 %cl fma %x !1
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn printf_takes_any_number_of_operands() {
    check(expect![[r#"
        %cl = OpExtInstImport "OpenCL.std"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %constant_f32 = OpTypePointer UniformConstant %f32
        %n = OpUndef %u32
        %x = OpUndef %f32
        %constant = OpUndef %constant_f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %u32 %cl printf %constant %x %n
        OpReturn
        OpFunctionEnd
    "#]]);
}

// syntax/unknown-word

#[test]
fn a_misspelled_opcode_gets_a_guess() {
    check(expect![[r#"
        %bool = OpTypeBoool
        ;       ^^^^^^^^^^^ warning[syntax/unknown-word]: `OpTypeBoool` is no opcode that is known here; did you mean `OpTypeBool`?
        ;       = guess: Change to OpTypeBool
        ;       =   - %bool = OpTypeBoool
        ;       =   + %bool = OpTypeBool
    "#]]);
}

#[test]
fn an_opcode_like_no_other_gets_none() {
    check(expect![[r#"
        OpWeighByMoonlightNV
        ;^^^^^^^^^^^^^^^^^^^ warning[syntax/unknown-word]: `OpWeighByMoonlightNV` is no opcode that is known here
    "#]]);
}

#[test]
fn a_misspelled_enumerant_gets_a_guess() {
    check(expect![[r#"
        OpCapability Shadre
        ;            ^^^^^^ warning[syntax/unknown-word]: `Shadre` is no Capability that is known here; did you mean `Shader`?
        ;            = guess: Change to Shader
        ;            =   - OpCapability Shadre
        ;            =   + OpCapability Shader
    "#]]);
}

#[test]
fn only_the_unknown_part_of_a_mask_is_blamed() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f = OpFunction %void Inline|Pur %fn
        ;                            ^^^ warning[syntax/unknown-word]: `Pur` is no FunctionControl that is known here; did you mean `Pure`?
        ;                            = guess: Change to Pure
        ;                            =   - %f = OpFunction %void Inline|Pur %fn
        ;                            =   + %f = OpFunction %void Inline|Pure %fn
        OpFunctionEnd
    "#]]);
}

#[test]
fn two_enumerants_that_are_no_mask_are_blamed_together() {
    check(expect![[r#"
        OpCapability Shader|Kernel
        ;            ^^^^^^^^^^^^^ warning[syntax/unknown-word]: `Shader|Kernel` is no Capability that is known here
    "#]]);
}

#[test]
fn a_misspelled_extended_instruction_gets_a_guess() {
    check(expect![[r#"
        %cl = OpExtInstImport "OpenCL.std"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %f32 %cl sqrtt %x
        ;                       ^^^^^ warning[syntax/unknown-word]: `sqrtt` is no instruction of this set that is known here; did you mean `sqrt`?
        ;                       = guess: Change to sqrt
        ;                       =   - %r = OpExtInst %f32 %cl sqrtt %x
        ;                       =   + %r = OpExtInst %f32 %cl sqrt %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_unknown_set_may_have_any_instruction() {
    check(expect![[r#"
        %notes = OpExtInstImport "NonSemantic.Notes"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpExtInst %void %notes 7
        OpReturn
        OpFunctionEnd
    "#]]);
}

// syntax/undefined-name

#[test]
fn an_id_like_no_other_is_just_undefined() {
    check(expect![[r#"
        %vector = OpTypeVector %element 2
        ;                      ^^^^^^^^ error[syntax/undefined-name]: `%element` is not defined
    "#]]);
}

#[test]
fn an_id_of_the_same_function_is_suggested_once() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %total = OpFAdd %f32 %x %x
        %a = OpFNegate %f32 %totl
        ;                   ^^^^^ error[syntax/undefined-name]: `%totl` is not defined; did you mean `%total`?
        ;                   = guess: Change to %total
        ;                   =   - %a = OpFNegate %f32 %totl
        ;                   =   - %b = OpFNegate %f32 %totl
        ;                   =   + %a = OpFNegate %f32 %total
        ;                   =   + %b = OpFNegate %f32 %total
        %b = OpFNegate %f32 %totl
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_id_outside_the_functions_is_suggested() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %scale = OpConstant %f32 2
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFNegate %f32 %scal
        ;                   ^^^^^ error[syntax/undefined-name]: `%scal` is not defined; did you mean `%scale`?
        ;                   = guess: Change to %scale
        ;                   =   - %r = OpFNegate %f32 %scal
        ;                   =   + %r = OpFNegate %f32 %scale
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn only_the_first_five_undefined_ids_get_a_guess() {
    check(expect![[r#"
        %type = OpTypeBool
        %Many = OpTypeStruct %a %b %c %d %typo %tape
        ;                    ^^ error[syntax/undefined-name]: `%a` is not defined
        ;                       ^^ error[syntax/undefined-name]: `%b` is not defined
        ;                          ^^ error[syntax/undefined-name]: `%c` is not defined
        ;                             ^^ error[syntax/undefined-name]: `%d` is not defined
        ;                                ^^^^^ error[syntax/undefined-name]: `%typo` is not defined; did you mean `%type`?
        ;                                = guess: Change to %type
        ;                                =   - %Many = OpTypeStruct %a %b %c %d %typo %tape
        ;                                =   + %Many = OpTypeStruct %a %b %c %d %type %tape
        ;                                      ^^^^^ error[syntax/undefined-name]: `%tape` is not defined
    "#]]);
}

#[test]
fn a_number_is_no_misspelling_of_another() {
    check(expect![[r#"
        %100 = OpTypeBool
        %102 = OpTypeVector %101 2
        ;                   ^^^^ error[syntax/undefined-name]: `%101` is not defined
    "#]]);
}

#[test]
fn raw_words_may_define_any_id() {
    check(expect![[r#"
        OpCapability Kernel
        !0x00020014 !1
        %2 = OpTypeVector %1 2
    "#]]);
}

// syntax/duplicate-name

#[test]
fn an_id_is_defined_once() {
    check(expect![[r#"
        %type = OpTypeBool
        ;---- related: the first definition
        %type = OpTypeVoid
        ;^^^^ error[syntax/duplicate-name]: `%type` is defined twice
    "#]]);
}

#[test]
fn two_functions_do_not_share_a_label() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %other = OpFunction %void None %fn
        %entry = OpLabel
        ;----- related: the first definition
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        ;^^^^^ error[syntax/duplicate-name]: `%entry` is defined twice
        OpReturn
        OpFunctionEnd
    "#]]);
}

// syntax/forward-reference

#[test]
fn a_type_is_defined_before_its_use() {
    check(expect![[r#"
        %vector = OpTypeVector %f32 2
        ;                      ^^^^ error[syntax/forward-reference]: `%f32` is used before its definition
        %f32 = OpTypeFloat 32
        ;--- related: defined here
    "#]]);
}

#[test]
fn a_type_cannot_hold_itself() {
    check(expect![[r#"
        %Node = OpTypeStruct %Node
        ;                    ^^^^^ error[syntax/forward-reference]: `%Node` is used before its definition
        ;---- related: defined here
    "#]]);
}

#[test]
fn a_forward_pointer_may_be_used_early() {
    check(expect![[r#"
        OpCapability Addresses
        OpTypeForwardPointer %next CrossWorkgroup
        %Node = OpTypeStruct %next
        %next = OpTypePointer CrossWorkgroup %Node
    "#]]);
}

#[test]
fn a_name_may_come_before_what_it_names() {
    check(expect![[r#"
        OpName %bool "bool"
        %bool = OpTypeBool
    "#]]);
}

// syntax/section-order

#[test]
fn code_belongs_inside_a_function() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %one = OpConstant %u32 1
        %r = OpNot %u32 %one
        ;    ^^^^^ error[syntax/section-order]: `OpNot` belongs inside a function
    "#]]);
}

#[test]
fn a_run_of_code_outside_a_function_is_one_fault() {
    check(expect![[r#"
        %u32 = OpTypeInt 32 0
        %one = OpConstant %u32 1
        %r = OpNot %u32 %one
        ;    ^^^^^ error[syntax/section-order]: `OpNot` belongs inside a function
        %s = OpNot %u32 %r
    "#]]);
}

#[test]
fn a_type_belongs_before_the_functions() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %bool = OpTypeBool
        ;       ^^^^^^^^^^ error[syntax/section-order]: `OpTypeBool` belongs before the functions
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_variable_comes_before_the_code() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %function_f32 = OpTypePointer Function %f32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFNegate %f32 %x
        %late = OpVariable %function_f32 Function
        ;       ^^^^^^^^^^ error[syntax/section-order]: `OpVariable` belongs at the start of the function's first block
        %later = OpVariable %function_f32 Function
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_variable_belongs_in_the_first_block() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %function_f32 = OpTypePointer Function %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranch %next
        %next = OpLabel
        %late = OpVariable %function_f32 Function
        ;       ^^^^^^^^^^ error[syntax/section-order]: `OpVariable` belongs at the start of the function's first block
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_type_after_a_function_is_out_of_order() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %first = OpFunction %void None %fn
        OpFunctionEnd
        %second = OpFunction %void None %fn
        ;         ---------- related: such as this one
        OpFunctionEnd
        %bool = OpTypeBool
        ;       ^^^^^^^^^^ error[syntax/section-order]: `OpTypeBool` must come before every `OpFunction`
    "#]]);
}

#[test]
fn variables_at_the_start_are_quiet() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %function_f32 = OpTypePointer Function %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpNoLine
        %first = OpVariable %function_f32 Function
        %second = OpVariable %function_f32 Function
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_late_instruction_is_blamed_and_not_those_before_it() {
    check(expect![[r#"
        %bool = OpTypeBool
        %void = OpTypeVoid
        ;       ---------- related: such as this one
        OpCapability Shader
        ;^^^^^^^^^^^ error[syntax/section-order]: `OpCapability` must come before every `OpTypeVoid`
    "#]]);
}

#[test]
fn an_early_instruction_is_blamed_and_not_those_after_it() {
    check(expect![[r#"
        %bool = OpTypeBool
        ;       ^^^^^^^^^^ error[syntax/section-order]: `OpTypeBool` must come after every `OpCapability`
        OpCapability Shader
        ;----------- related: such as this one
        OpCapability Kernel
    "#]]);
}

#[test]
fn a_misplaced_run_of_one_section_is_one_fault() {
    check(expect![[r#"
        %bool = OpTypeBool
        %void = OpTypeVoid
        %f32 = OpTypeFloat 32
        ;      ----------- related: such as this one
        OpName %bool "bool"
        ;^^^^^ error[syntax/section-order]: `OpName` must come before every `OpTypeFloat`
        OpName %void "void"
    "#]]);
}

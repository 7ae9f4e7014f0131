use expect_test::expect;

use crate::support::check;

// call/kernel

#[test]
fn an_entry_point_cannot_be_called() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %helper "helper"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %helper = OpFunction %void None %fn
        %start = OpLabel
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %void %helper
        ;                         ^^^^^^^ error[call/kernel]: `%helper` is an entry point, and SPIR-V does not let one be called
        ;                         = note: move its body into another function, and call that from both
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_entry_point_may_call() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %main "main"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %helper = OpFunction %void None %fn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %void %helper
        OpReturn
        OpFunctionEnd
    "#]]);
}

// call/signature

#[test]
fn only_a_function_can_be_called() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        ;- related: the callee
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %void %x
        ;                         ^^ error[call/signature]: `%x` is no function
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_call_gives_what_the_callee_returns() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %unary = OpTypeFunction %f32 %f32
        %square = OpFunction %f32 None %unary
        ;------ related: the callee
        %side = OpFunctionParameter %f32
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %u32 %square %x
        ;                   ^^^^ error[call/signature]: this call gives `%u32`, but `%square` returns `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_call_passes_every_argument() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %unary = OpTypeFunction %f32 %f32
        %square = OpFunction %f32 None %unary
        ;------ related: the callee
        %side = OpFunctionParameter %f32
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %f32 %square
        ;                        ^^^^^^^ error[call/signature]: `%square` takes 1 argument, and this call passes 0
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_argument_has_the_type_of_its_parameter() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %n = OpUndef %u32
        %unary = OpTypeFunction %f32 %f32
        %square = OpFunction %f32 None %unary
        ;------ related: the callee
        %side = OpFunctionParameter %f32
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %f32 %square %n
        ;                                ^^ error[call/signature]: argument 1 is `%u32`, but `%square` takes `%f32`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_call_that_matches_is_quiet() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %unary = OpTypeFunction %f32 %f32
        %square = OpFunction %f32 None %unary
        %side = OpFunctionParameter %f32
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %f32 %square %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_function_returns_what_its_type_says() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        ;-- related: the function's type
        %f32 = OpTypeFloat 32
        %f = OpFunction %f32 None %fn
        ;               ^^^^ error[call/signature]: this returns `%f32`, but its type says `%void`
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_function_has_as_many_parameters_as_its_type() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        ;-- related: the function's type
        %f32 = OpTypeFloat 32
        %f = OpFunction %void None %fn
        ;                          ^^^ error[call/signature]: its type has 0 parameters, and 2 follow
        %a = OpFunctionParameter %f32
        %b = OpFunctionParameter %f32
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_parameter_is_what_the_type_says() {
    check(expect![[r#"
        %void = OpTypeVoid
        %u32 = OpTypeInt 32 0
        %f32 = OpTypeFloat 32
        %takes_f32 = OpTypeFunction %void %f32
        ;--------- related: the function's type
        %f = OpFunction %void None %takes_f32
        %a = OpFunctionParameter %u32
        ;                        ^^^^ error[call/signature]: this parameter is `%u32`, but the function's type says `%f32`
        OpFunctionEnd
    "#]]);
}

#[test]
fn parameters_are_not_counted_while_one_is_misspelled() {
    check(expect![[r#"
        %void = OpTypeVoid
        %f32 = OpTypeFloat 32
        %takes_two = OpTypeFunction %void %f32 %f32
        %f = OpFunction %void None %takes_two
        %a = OpFunctionParamter %f32
        ;    ^^^^^^^^^^^^^^^^^^ warning[syntax/unknown-word]: `OpFunctionParamter` is no opcode that is known here; did you mean `OpFunctionParameter`?
        ;    = guess: Change to OpFunctionParameter
        ;    =   - %a = OpFunctionParamter %f32
        ;    =   + %a = OpFunctionParameter %f32
        OpFunctionEnd
    "#]]);
}

use expect_test::expect;

use crate::support::check;

// global/interface

#[test]
fn a_used_variable_must_be_listed() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %main "main"
        ;                         ^^^^^^ error[global/interface]: the entry point `"main"` uses `%shared`, but does not list it
        ;                         = fix: Add to the interface
        ;                         =   - OpEntryPoint Kernel %main "main"
        ;                         =   + OpEntryPoint Kernel %main "main" %shared
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %x = OpUndef %f32
        %shared = OpVariable %local_f32 Workgroup
        ;------ related: defined here
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpStore %shared %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_variables_of_callees_must_be_listed_too() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %main "main"
        ;                         ^^^^^^ error[global/interface]: the entry point `"main"` uses `%first %second`, but does not list them
        ;                         = fix: Add to the interface
        ;                         =   - OpEntryPoint Kernel %main "main"
        ;                         =   + OpEntryPoint Kernel %main "main" %first %second
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %x = OpUndef %f32
        %first = OpVariable %local_f32 Workgroup
        ;----- related: defined here
        %second = OpVariable %local_f32 Workgroup
        %helper = OpFunction %void None %fn
        %start = OpLabel
        OpStore %first %x
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpStore %second %x
        %r = OpFunctionCall %void %helper
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_old_version_lists_only_inputs_and_outputs() {
    check(expect![[r#"
        ; Version: 1.3
        OpCapability Kernel
        OpEntryPoint Kernel %main "main"
        ;                         ^^^^^^ error[global/interface]: the entry point `"main"` uses `%in`, but does not list it
        ;                         = fix: Add to the interface
        ;                         =   - OpEntryPoint Kernel %main "main"
        ;                         =   + OpEntryPoint Kernel %main "main" %in
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %input_f32 = OpTypePointer Input %f32
        %in = OpVariable %input_f32 Input
        ;-- related: defined here
        %shared = OpVariable %local_f32 Workgroup
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %value = OpLoad %f32 %in
        OpStore %shared %value
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn an_old_version_may_not_list_other_variables() {
    check(expect![[r#"
        ; Version: 1.3
        OpCapability Kernel
        OpEntryPoint Kernel %main "main" %shared
        ;                                ^^^^^^^ error[global/interface]: `%shared` is no Input or Output, and before SPIR-V 1.4 only those are listed
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %shared = OpVariable %local_f32 Workgroup
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_local_variable_may_not_be_listed() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %main "main" %own
        ;                                ^^^^ error[global/interface]: `%own` is a function's own variable
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %function_f32 = OpTypePointer Function %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %own = OpVariable %function_f32 Function
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn only_variables_may_be_listed() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %main "main" %one
        ;                                ^^^^ error[global/interface]: `%one` is no variable
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %one = OpConstant %u32 1
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_whole_interface_is_quiet() {
    check(expect![[r#"
        OpCapability Kernel
        OpEntryPoint Kernel %main "main" %shared
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %local_f32 = OpTypePointer Workgroup %f32
        %x = OpUndef %f32
        %shared = OpVariable %local_f32 Workgroup
        %unused = OpVariable %local_f32 Workgroup
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpStore %shared %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

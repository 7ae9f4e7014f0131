use expect_test::expect;

use crate::support::check;

#[test]
fn an_entry_point_cannot_be_called() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env opencl2.2
        OpCapability Kernel
        OpCapability Addresses
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main "main"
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

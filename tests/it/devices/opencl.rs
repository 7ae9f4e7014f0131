//! The environments of OpenCL.

use expect_test::expect;

use super::{doubling, messages, said};
use crate::support::check;

const OPENCL_3: &[&str] = &["--target-env", "opencl3.0"];

const KERNEL: &str = "target triple = \"spirv64-unknown-unknown\"
define spir_kernel void @fill(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
";

#[test]
fn a_version_mismatch_comes_with_the_triple_that_mends_it() {
    for (environment, version) in
        [("opencl1.2", "1.0"), ("opencl2.0", "1.0"), ("opencl2.1", "1.0"), ("opencl2.2", "1.2")]
    {
        let triple = format!("spirv64v{version}-unknown-unknown");
        let said = said(KERNEL, &["--target-env", environment]);
        let mismatch = format!(
            "llc emits SPIR-V 1.4, and {environment} takes at most {version}: use the triple \
             `{triple}`"
        );
        assert!(said.starts_with("1: error") && said.contains(&mismatch), "{said}");
        let error = &check(KERNEL, &["--target-env", environment]).diagnostics()[0];
        assert_eq!(error["remedies"][0], format!("it compiles with --triple {triple}"));
        assert_eq!(messages(KERNEL, &["--target-env", environment, "--triple", &triple]), "");
    }
    assert_eq!(messages(KERNEL, OPENCL_3), "");
}

#[test]
fn what_is_optional_in_opencl_3_is_a_warning_with_its_query() {
    let kernel = KERNEL.replace(
        "  store i32 1, ptr addrspace(1) %out",
        "  %any = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %old = atomicrmw add ptr addrspace(4) %any, i32 1 seq_cst
  %new = atomicrmw add ptr addrspace(4) %any, i32 1 seq_cst
  %real = uitofp i32 %old to double
  store double %real, ptr addrspace(1) %out",
    );
    expect![[r#"
        2: warning[capability/opencl-optional]: this needs the capability Float64, which is optional in OpenCL 3.0
          a device has it if `CL_DEVICE_DOUBLE_FP_CONFIG` is not 0
        3: warning[capability/opencl-optional]: this needs the capability GenericPointer, which is optional in OpenCL 3.0
          a device has it if `CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT` is true
        4: warning[capability/opencl-optional]: this needs an atomic with the memory scope CrossDevice, which is optional in OpenCL 3.0
          a device has it if `CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES` has `CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES`
        4: warning[capability/opencl-optional]: this needs an atomic with the ordering SequentiallyConsistent, which is optional in OpenCL 3.0
          a device has it if `CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES` has `CL_DEVICE_ATOMIC_ORDER_SEQ_CST`
    "#]].assert_eq(&said(&kernel, OPENCL_3));
}

#[test]
fn recursion_is_an_error_only_below_an_entry_point() {
    let recursive =
        "define spir_func void @again() {\n  call spir_func void @again()\n  ret void\n}\n";
    assert_eq!(messages(&format!("{KERNEL}{recursive}"), OPENCL_3), "");
    let calling = KERNEL.replace("  ret", "  call spir_func void @again()\n  ret");
    expect![[r#"
        8: error[capability/opencl]: this has a recursive call, which OpenCL 3.0 does not allow
    "#]]
    .assert_eq(&messages(&format!("{calling}{recursive}"), OPENCL_3));
}

#[test]
fn a_shader_gets_one_error() {
    let errors = check(&doubling("double"), OPENCL_3).errors();
    assert_eq!(errors, [(1, "capability/opencl".to_owned())]);
}

#[test]
fn assembly_that_is_valid_spirv_breaks_the_rules_of_opencl_3() {
    let text = "; Version: 1.2
OpCapability Kernel
OpCapability ImageBasic
OpCapability Sampled1D
OpCapability PipeStorage
OpMemoryModel Logical OpenCL
OpEntryPoint Kernel %main \"main\"
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%sound = OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly
%typed = OpTypeImage %u32 2D 0 0 0 0 Unknown ReadOnly
%arrayed = OpTypeImage %void 3D 0 1 0 0 Unknown ReadOnly
%bare = OpTypeImage %void 2D 0 0 0 0 Unknown
%multisampled = OpTypeImage %void 2D 0 0 1 0 Unknown ReadOnly
%line = OpTypeImage %void 1D 0 0 0 0 Unknown ReadOnly
%texels = OpTypeVector %u32 4
%none = OpConstant %u32 0
%device = OpConstant %u32 1
%subgroup = OpConstant %u32 3
%invocation = OpConstant %u32 4
%pointer = OpTypePointer Workgroup %u32
%count = OpVariable %pointer Workgroup
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
OpControlBarrier %device %device %none
OpControlBarrier %subgroup %subgroup %none
%old = OpAtomicIIncrement %u32 %count %invocation %none
%image = OpUndef %line
%texel = OpImageRead %texels %image %none ConstOffset %device
OpReturn
OpFunctionEnd
";
    assert_eq!(check(text, &[]).errors(), []);
    expect![[r#"
        3: warning[capability/opencl-optional]: the module needs the capability ImageBasic, which is optional in OpenCL 3.0
        5: warning[capability/opencl-optional]: the module needs the capability PipeStorage, which OpenCL 3.0 does not require
        6: error[capability/opencl]: this has the addressing model Logical, which OpenCL 3.0 does not allow
        11: error[capability/opencl]: this has an image whose sampled type is not void, which OpenCL 3.0 does not allow
        12: error[capability/opencl]: this has an array of images that are neither 1D nor 2D, which OpenCL 3.0 does not allow
        13: error[capability/opencl]: this has an image without an access qualifier, which OpenCL 3.0 does not allow
        14: warning[capability/opencl-optional]: this needs a multisampled image, which is optional in OpenCL 3.0
        26: error[capability/opencl]: this has the execution scope Device in `OpControlBarrier`, which OpenCL 3.0 does not allow
        27: warning[capability/opencl-optional]: this needs sub-groups, which is optional in OpenCL 3.0
        28: error[capability/opencl]: this has an atomic with the memory scope Invocation, which OpenCL 3.0 does not allow
        30: error[capability/opencl]: this has the image operand ConstOffset, which OpenCL 3.0 does not allow
    "#]].assert_eq(&messages(text, OPENCL_3));
}

//! Shaders as assembly and as binaries.

use expect_test::expect;
use serde_json::json;

use super::{messages, said};
use crate::support::{Folder, assembler, run};

const ROADMAP: &[&str] = &["--device", "VP_KHR_roadmap_2022"];

/// A compute shader, with further lines in each of its sections.
fn shader([declarations, modes, definitions, body]: [&str; 4]) -> String {
    format!(
        "OpCapability Shader\n{declarations}\nOpMemoryModel Logical GLSL450\n\
         OpEntryPoint GLCompute %main \"main\" {modes}\n\
         %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%u32 = OpTypeInt 32 0\n{definitions}\n\
         %main = OpFunction %void None %fn\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
    )
}

#[test]
fn a_capability_and_its_extension_are_one_error_in_text_and_in_a_binary() {
    let text = shader([
        "OpCapability ShaderClockKHR\nOpExtension \"SPV_KHR_shader_clock\"\n\
         OpExtension \"SPV_AMD_gcn_shader\"\nOpExtension \"SPV_INTEL_subgroups\"",
        "",
        "%pair = OpTypeVector %u32 2\n%subgroup = OpConstant %u32 3",
        "%time = OpReadClockKHR %pair %subgroup",
    ]);
    expect![[r#"
        2: error[capability/device]: the module needs the capability ShaderClockKHR, and for that the device lacks the extension `VK_KHR_shader_clock`
        4: error[capability/device]: the module needs the extension `SPV_AMD_gcn_shader`, and for that the device lacks the extension `VK_AMD_gcn_shader`
        5: warning[capability/device]: the module needs the extension `SPV_INTEL_subgroups`, which is not known to be in Vulkan
    "#]].assert_eq(&messages(&text, ROADMAP));

    let folder = Folder::new();
    let (source, binary) = (folder.file("a.spvasm", &text), folder.file("a.spv", ""));
    let mut assemble = std::process::Command::new(assembler().path);
    assert!(assemble.args([&source, "-o", &binary]).status().unwrap().success());
    let ran = run(&["check", &binary, "--format", "json", "--device", "vulkan1.2"], "");
    let found = Vec::from_iter(ran.diagnostics().iter().map(|each| each["message"].to_string()));
    expect![[r#"
        "the module needs SPIR-V 1.6, and for that the device lacks Vulkan 1.3"
        "the module needs the capability ShaderClockKHR, and for that the device lacks the extension `VK_KHR_shader_clock`"
        "the module needs the extension `SPV_AMD_gcn_shader`, and for that the device lacks the extension `VK_AMD_gcn_shader`"
        "the module needs the extension `SPV_INTEL_subgroups`, which is not known to be in Vulkan""#]].assert_eq(&found.join("\n"));
}

#[test]
fn the_version_counts_only_where_something_states_it() {
    let text = shader(["", "", "", ""]);
    assert_eq!(said(&text, &["--device", "vulkan1.1"]), "");
    assert_eq!(said(&format!("; Version: 1.3\n{text}"), &["--device", "vulkan1.1"]), "");
    expect![[r#"
        2: error[capability/device]: the module needs SPIR-V 1.4, and for that the device lacks Vulkan 1.2 or the extension `VK_KHR_spirv_1_4`
          the device is `vulkan1.1`, with Vulkan 1.1
          assemble it with `spirv-as --target-env spv1.3`
    "#]]
        .assert_eq(&said(&format!("; Version: 1.4\n{text}"), &["--device", "vulkan1.1"]));
}

#[test]
fn a_size_that_can_be_specialised_is_not_held_against_the_shader() {
    let with = |constant: &str| {
        let definitions = format!(
            "%one = OpConstant %u32 1\n%many = {constant} %u32 5000\n\
             %array = OpTypeArray %u32 %many\n%pointer = OpTypePointer Workgroup %array\n\
             %shared = OpVariable %pointer Workgroup"
        );
        let modes = "%shared\nOpExecutionModeId %main LocalSizeId %one %one %many";
        messages(&shader(["", modes, &definitions, "%all = OpLoad %array %shared"]), ROADMAP)
    };
    expect![[r#"
        5: error[capability/device-limit]: this needs a workgroup of 5000 invocations in z, and the device's `maxComputeWorkGroupSize[2]` is 64
        13: error[capability/device-limit]: this needs at least 20000 bytes of shared memory, and the device's `maxComputeSharedMemorySize` is 16384
    "#]].assert_eq(&with("OpConstant"));
    assert_eq!(with("OpSpecConstant"), "");
}

#[test]
fn shared_memory_that_the_shader_does_not_use_is_not_counted() {
    let definitions = "%many = OpConstant %u32 5000\n%array = OpTypeArray %u32 %many\n\
                       %pointer = OpTypePointer Workgroup %array\n\
                       %shared = OpVariable %pointer Workgroup";
    assert_eq!(messages(&shader(["", "%shared", definitions, ""]), ROADMAP), "");
}

#[test]
fn an_atomic_needs_the_feature_for_its_memory() {
    let features = json!({"shaderInt64": true, "shaderBufferInt64Atomics": true});
    let profile = json!({
        "capabilities": {"set": {"features": {"VkPhysicalDeviceVulkan12Features": features}}},
        "profiles": {"VP_TEST": {"api-version": "1.3.0", "capabilities": ["set"]}},
    });
    let folder = Folder::new();
    let text = shader([
        "OpCapability Int64Atomics",
        "%count",
        "%u64 = OpTypeInt 64 0\n%pointer = OpTypePointer Workgroup %u64\n\
         %count = OpVariable %pointer Workgroup\n\
         %workgroup = OpConstant %u32 2\n%relaxed = OpConstant %u32 0",
        "%old = OpAtomicIIncrement %u64 %count %workgroup %relaxed",
    ]);
    let device = folder.file("device.json", profile.to_string());
    expect![[r#"
        15: error[capability/device]: this needs `OpAtomicIIncrement` in shared memory, and for that the device lacks the feature `shaderSharedInt64Atomics`
    "#]].assert_eq(&messages(&text, &["--device", &device]));
}

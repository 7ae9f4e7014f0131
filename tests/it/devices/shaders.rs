//! Shaders in IR, on llc's real output.

use expect_test::expect;
use serde_json::json;

use super::{doubling, messages, said};
use crate::support::editor::Editor;
use crate::support::{Folder, check, kernels, run};

const ROADMAP_2022: &[&str] = &["--device", "VP_KHR_roadmap_2022"];
const ROADMAP_2024: &[&str] = &["--device", "VP_KHR_roadmap_2024"];

#[test]
fn a_capability_is_reported_with_its_feature_on_the_line_that_needs_it() {
    expect![[r#"
        2: error[capability/device]: this needs the capability Int8, and for that the device lacks the feature `shaderInt8`
          the device is `VP_KHR_roadmap_2022`, with Vulkan 1.3
          on a device that has it, enable `VkPhysicalDeviceVulkan12Features::shaderInt8`, from VK_KHR_shader_float16_int8
          Int8 is there only through the backend, which keeps the name of each resource as a string that nothing reads
        4: error[capability/device]: this needs the capability Float64, and for that the device lacks the feature `shaderFloat64`
          the device is `VP_KHR_roadmap_2022`, with Vulkan 1.3
          on a device that has it, enable `VkPhysicalDeviceFeatures::shaderFloat64`
    "#]].assert_eq(&said(&doubling("double"), ROADMAP_2022));
}

#[test]
fn bytes_of_the_shaders_own_are_not_put_down_to_the_backend() {
    let shader = doubling("float").replace("fadd float %x, %x", "fadd float %x, %back");
    let shader = shader.replace(
        "  %y =",
        "  %byte = fptoui float %x to i8\n  %back = uitofp i8 %byte to float\n  %y =",
    );
    expect![[r#"
        7: error[capability/device]: this needs the capability Int8, and for that the device lacks the feature `shaderInt8`
          the device is `VP_KHR_roadmap_2022`, with Vulkan 1.3
          on a device that has it, enable `VkPhysicalDeviceVulkan12Features::shaderInt8`, from VK_KHR_shader_float16_int8
    "#]].assert_eq(&said(&shader, ROADMAP_2022));
}

#[test]
fn narrow_data_in_a_buffer_is_a_warning_unless_the_device_lacks_its_feature() {
    let shader = doubling("half");
    expect![[r#"
        4: warning[capability/narrow-storage]: this has 16-bit data in a storage buffer, which needs the capability StorageBuffer16BitAccess, and the SPIR-V does not declare it
          spirv-val accepts that, but the device has to enable the feature `storageBuffer16BitAccess`
    "#]].assert_eq(&said(&shader, &[]));
    assert_eq!(said(&shader, ROADMAP_2024), said(&shader, &[]));
    expect![[r#"
        2: error[capability/device]: this needs the capability Int8, and for that the device lacks the feature `shaderInt8`
        4: error[capability/device]: this needs the capability Float16, and for that the device lacks the feature `shaderFloat16` or the extension `VK_AMD_gpu_shader_half_float`
        4: error[capability/device]: this needs 16-bit data in a storage buffer, and for that the device lacks the feature `storageBuffer16BitAccess`
    "#]].assert_eq(&messages(&shader, ROADMAP_2022));
}

#[test]
fn the_padding_of_a_constant_buffer_is_put_down_to_the_backend() {
    let layout = r#"<{ float, target("spirv.Padding", 12), <4 x float> }>, 2, 0)"#;
    let shader = doubling("float").replace(
        "  %y = fadd float %x, %x",
        &format!(
            r#"  %c = call target("spirv.VulkanBuffer", {layout} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @other)
  %q = call ptr addrspace(12) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", {layout} %c, i32 0)
  %y = load float, ptr addrspace(12) %q"#
        ),
    );
    let shader = shader + r#"@other = private constant [2 x i8] c"C\00""#;
    expect![[r#"
        7: note[capability/narrow-storage]: this has 8-bit data in a uniform buffer, which needs the capability UniformAndStorageBuffer8BitAccess, and the SPIR-V does not declare it
          spirv-val accepts that, but the device has to enable the feature `uniformAndStorageBuffer8BitAccess`
          the bytes are members that no instruction selects, which is how the backend writes padding
    "#]].assert_eq(&said(&shader, &[]));
}

#[test]
fn each_limit_is_reported() {
    let shader = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Constants = type <{ [8 x <4 x float>], float }>
@constants = external hidden addrspace(13) global %Constants
@small = internal addrspace(3) global [97 x float] undef
@large = internal addrspace(3) global [4000 x float] undef
define void @main() #0 {
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %c = getelementptr %Constants, ptr addrspace(13) @constants, i32 0, i32 1
  %x = load float, ptr addrspace(13) %c
  %p = getelementptr [97 x float], ptr addrspace(3) @small, i32 0, i32 %i
  store float %x, ptr addrspace(3) %p
  %q = getelementptr [4000 x float], ptr addrspace(3) @large, i32 0, i32 %i
  store float %x, ptr addrspace(3) %q
  ret void
}
attributes #0 = { "hlsl.numthreads"="17,16,1" "hlsl.shader"="compute" }
"#;
    expect![[r#"
        5: error[capability/device-limit]: this needs at least 16388 bytes of shared memory together with the shader's other variables, and the device's `maxComputeSharedMemorySize` is 16384
        6: error[capability/device-limit]: this needs a workgroup of 272 invocations, and the device's `maxComputeWorkGroupInvocations` is 256
        8: error[capability/device-limit]: this needs 132 bytes of push constants, and the device's `maxPushConstantsSize` is 128
    "#]].assert_eq(&messages(shader, ROADMAP_2022));
    let at_the_limits =
        shader.replace("[97 x", "[96 x").replace("[8 x", "[7 x").replace("17,16", "16,16");
    assert_eq!(messages(&at_the_limits, ROADMAP_2022), "");
}

#[test]
fn the_triple_that_is_named_for_an_older_device_mends_the_version() {
    let shader = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  ret void
}
"#;
    expect![[r#"
        1: error[capability/device]: the module needs SPIR-V 1.6, and for that the device lacks Vulkan 1.3
          the device is `vulkan1.2`, with Vulkan 1.2
          the triple `spirv1.5-unknown-vulkan1.2-compute` asks for SPIR-V 1.5
    "#]].assert_eq(&said(shader, &["--device", "vulkan1.2"]));
    let older = ["--device", "vulkan1.2", "--triple", "spirv1.5-unknown-vulkan1.2-compute"];
    assert_eq!(said(shader, &older), "");
    assert!(said(shader, &["--device", "vulkan1.1"]).contains("the backend has no triple"));
    // spirv-val finds the same for an older environment.
    let refused = check(&doubling("float"), &["--target-env", "vulkan1.2"]);
    assert_eq!(refused.error_lines(), [1]);
    assert!(refused.stdout.contains("use the triple `spirv1.5-unknown-vulkan1.2-compute`"));
}

#[test]
fn a_projects_device_is_a_path_from_its_file_and_an_option_wins() {
    let folder = Folder::new();
    let set = json!({"features": {"VkPhysicalDeviceFeatures": {"shaderFloat64": true}}});
    let profile = json!({"api-version": "1.4.0", "capabilities": ["set"]});
    let profile = json!({"capabilities": {"set": set}, "profiles": {"VP_OURS": profile}});
    folder.file("gpu/ours.json", profile.to_string());
    folder.file("spirv-lens.toml", "device = \"gpu/ours.json\"");
    let shader = folder.file("shaders/double.ll", doubling("double"));
    let errors = |file: &str, flags: &[&str]| {
        run(&[&["check", file, "--no-run", "--format", "json"], flags].concat(), "").error_lines()
    };
    assert_eq!(errors(&shader, &[]), [0; 0]);
    assert_eq!(errors(&shader, ROADMAP_2024), [4]);

    // A project may have kernels too, but one that is checked for a device by name cannot load.
    let kernel = folder.file("kernel.ll", kernels(1));
    assert_eq!(errors(&kernel, &[]), [0; 0]);
    assert_eq!(errors(&kernel, ROADMAP_2024).len(), 1);

    // The list is checked too, and what both lack is one error.
    folder.file("spirv-lens.toml", "device = \"roadmap-2024\"\ncapabilities = [\"Shader\"]");
    assert_eq!(errors(&shader, &[]), [2, 4]);
}

#[test]
fn a_device_that_cannot_be_used_stops_the_command() {
    check(&doubling("float"), &["--device", "VP_KHR_roadmp_2024"])
        .assert_refused("did you mean `VP_KHR_roadmap_2024`?");

    let folder = Folder::new();
    folder.file("notes.txt", "private words");
    folder.file("spirv-lens.toml", "device = \"notes.txt\"");
    let ran = run(&["check", &folder.file("shader.ll", doubling("float"))], "");
    ran.assert_refused("spirv-lens.toml: cannot use the device `notes.txt`: it is not JSON");
    assert!(!ran.stderr.contains("private"), "{ran:?}");
}

#[test]
fn the_server_has_the_setting() {
    let mut editor = Editor::with_settings(json!({"device": "VP_KHR_roadmap_2024"}));
    editor.open("untitled:1", "llvm", &doubling("double"));
    let diagnostics = editor.diagnostics(|all| !all.is_empty());
    assert_eq!(diagnostics[0]["code"], "capability/device");

    let mut editor = Editor::with_settings(json!({"device": "mine.json"}));
    let shown = editor.wait(|message| message["method"] == "window/showMessage");
    let message = shown["params"]["message"].as_str().unwrap();
    assert!(message.contains("`device` is ignored: cannot use the device `mine.json`"), "{shown}");
}

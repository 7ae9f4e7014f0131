//! The profile that the real vulkaninfo writes of lavapipe.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::{doubling, messages};
use crate::support::{Folder, check, line_of};

const SHARED_ATOMIC: &str = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
@sum = internal addrspace(3) global double undef
define void @main() #0 {
  %old = atomicrmw fadd ptr addrspace(3) @sum, double 1.0 syncscope("workgroup") monotonic
  ret void
}
attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
"#;

/// A path below the folder that `scripts/test` installs into, if it exists.
fn installed(path: &str) -> Option<PathBuf> {
    let data = match env::var_os("XDG_DATA_HOME") {
        Some(data) => PathBuf::from(data),
        None => env::home_dir()?.join(".local/share"),
    };
    let path = data.join("spirv-lens").join(path);
    path.exists().then_some(path)
}

/// The path of the profile, and its JSON.
fn write_profile(folder: &Folder) -> (String, Value) {
    let path = format!("{}/lavapipe.json", folder.path());
    let program = installed("vulkaninfo/bin/vulkaninfo").unwrap_or("vulkaninfo".into());
    let mut vulkaninfo = Command::new(program);
    vulkaninfo.args(["--json", "-o", &path]).env("VK_LOADER_DRIVERS_SELECT", "*lvp*");
    vulkaninfo.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    if let Some(manifests) = installed("lavapipe/share/vulkan/icd.d") {
        vulkaninfo.env("VK_DRIVER_FILES", manifests);
    }
    let ran = vulkaninfo.output().expect("scripts/test installs vulkaninfo");
    assert!(ran.status.success(), "{ran:?}");
    let profile = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    (path, profile)
}

#[test]
fn a_valid_shader_that_needs_a_missing_feature_gets_the_error() {
    let folder = Folder::new();
    let (path, profile) = write_profile(&folder);
    let features = &profile["capabilities"]["device"]["features"];
    let atomics = &features["VkPhysicalDeviceShaderAtomicFloatFeaturesEXT"];
    assert_eq!(atomics["shaderSharedFloat64AtomicAdd"], false);

    let extension = "--spirv-ext=+SPV_EXT_shader_atomic_float_add";
    assert_eq!(messages(SHARED_ATOMIC, &[extension]), "");
    let ran = check(SHARED_ATOMIC, &[extension, "--device", &path]);
    let line = line_of(SHARED_ATOMIC, "atomicrmw");
    assert_eq!((ran.status, ran.errors()), (1, vec![(line, "capability/device".to_owned())]));
    assert!(ran.stdout.contains("`shaderSharedFloat64AtomicAdd`"), "{ran:?}");

    let of_floats = SHARED_ATOMIC.replace("double", "float");
    assert_eq!(messages(&of_floats, &[extension, "--device", &path]), "");
    assert_eq!(messages(&doubling("double"), &["--device", &path]), "");
}

#[test]
fn its_own_limit_is_the_last_size_that_passes() {
    let folder = Folder::new();
    let (path, profile) = write_profile(&folder);
    let properties = &profile["capabilities"]["device"]["properties"]["VkPhysicalDeviceProperties"];
    let most = properties["limits"]["maxComputeWorkGroupSize"][0].as_u64().unwrap();
    let with_threads = |count: u64| {
        let shader = doubling("float").replace("1,1,1", &format!("{count},1,1"));
        check(&shader, &["--no-run", "--device", &path]).errors()
    };
    assert_eq!(with_threads(most), []);
    assert_eq!(with_threads(most + 1), [(3, "capability/device-limit".to_owned())]);
}

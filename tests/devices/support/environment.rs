//! Points the loaders at the drivers that `scripts/test` has installed. Without those, they find
//! the system's own.
#![allow(unsafe_code, reason = "the loaders and the drivers read their settings from variables")]

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Once;

/// A path below the folder of the tools, if it exists.
pub fn installed(path: &str) -> Option<PathBuf> {
    let data = match env::var_os("XDG_DATA_HOME") {
        Some(data) => PathBuf::from(data),
        None => env::home_dir()?.join(".local/share"),
    };
    let path = data.join("spirv-lens").join(path);
    path.exists().then_some(path)
}

/// Has to be called before a loader is opened.
pub fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if let Some(manifests) = installed("lavapipe/share/vulkan/icd.d") {
            set("VK_DRIVER_FILES", manifests);
        }
        if let Some(pocl) = installed("pocl") {
            set("OPENCL_DYLIB_PATH", pocl.join("lib/libOpenCL.so.1"));
            set("OCL_ICD_VENDORS", pocl.join("etc/OpenCL/vendors"));
        }
        set("MESA_SHADER_CACHE_DISABLE", "true");
        set("POCL_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("pocl"));
    });
}

fn set(name: &str, value: impl AsRef<OsStr>) {
    // SAFETY: no driver has been loaded yet, and Rust's own reads of the environment take a lock.
    unsafe { env::set_var(name, value) }
}

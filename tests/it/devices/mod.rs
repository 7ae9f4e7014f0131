//! Whether a module loads on a Vulkan device, or under a version of OpenCL.

mod assembly;
mod hover;
mod lavapipe;
mod opencl;
mod shaders;

use crate::support::check;

/// Doubles a number in a buffer. The type of that is `TYPE`.
const DOUBLING: &str = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"B\00"
define void @main() #0 {
  %buffer = call target("spirv.VulkanBuffer", [0 x TYPE], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x TYPE], 12, 1) %buffer, i32 0)
  %x = load TYPE, ptr addrspace(11) %p
  %y = fadd TYPE %x, %x
  store TYPE %y, ptr addrspace(11) %p
  ret void
}
attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
"#;

fn doubling(ty: &str) -> String {
    DOUBLING.replace("TYPE", ty)
}

/// Each diagnostic on one line, and its notes below it.
fn said(text: &str, flags: &[&str]) -> String {
    let mut said = String::new();
    for diagnostic in check(text, &[&["--no-run"], flags].concat()).diagnostics() {
        let [severity, code, message] =
            ["severity", "code", "message"].map(|key| diagnostic[key].as_str().unwrap());
        said += &format!("{}: {severity}[{code}]: {message}\n", diagnostic["line"]);
        for note in diagnostic["notes"].as_array().unwrap() {
            said += &format!("  {}\n", note.as_str().unwrap());
        }
    }
    said
}

/// The same without the notes.
fn messages(text: &str, flags: &[&str]) -> String {
    said(text, flags).split_inclusive('\n').filter(|line| !line.starts_with(' ')).collect()
}

//! What hover and the hints are told of a pointer into a builtin variable.

use spirv_lens_base::TargetChoice;
use spirv_lens_llvm::Module;
use spirv_lens_llvm::deduce::Signatures;
use spirv_lens_rules::ir::{BuiltinRead, Context, Shared};

/// The sentence and the OpenCL call for a load from `offset` in a builtin of type `ty`.
fn read(triple: &str, builtin: &str, ty: &str, offset: i32) -> String {
    let module = Module::parse(&format!(
        "@__spirv_BuiltIn{builtin} = external global {ty}
         define void @f() {{
           load i32, ptr getelementptr (i8, ptr @__spirv_BuiltIn{builtin}, i32 {offset})
           ret void
         }}"
    ));
    let triple = Some(triple.parse().unwrap());
    let target = TargetChoice { triple, ..TargetChoice::default() }.with_defaults();
    let context = Context {
        module: &module,
        target: Some(&target),
        signatures: &Signatures::default(),
        shared: &Shared::new(&module, Some(&target)),
    };
    let (_, function) = module.definitions().next().unwrap();
    let pointer = &function.instructions()[0].operation.operands[0];
    match BuiltinRead::at(&context, Some(function), pointer) {
        Some(read) => format!("{read}; {}", read.opencl_call().as_deref().unwrap_or("no call")),
        None => "nothing".to_owned(),
    }
}

const KERNEL: &str = "spirv64";
const SHADER: &str = "spirv1.6-unknown-vulkan1.3-compute";

#[test]
fn a_kernel_reads_a_builtin_by_a_call() {
    assert_eq!(
        read(KERNEL, "WorkgroupSize", "<3 x i64>", 16),
        "offset 16 of WorkgroupSize is `get_local_size(2)`; get_local_size(2)"
    );
    assert_eq!(
        read(KERNEL, "SubgroupEqMask", "<4 x i32>", 4),
        "offset 4 of SubgroupEqMask is component 1 of `get_sub_group_eq_mask()`; \
         get_sub_group_eq_mask()"
    );
    assert_eq!(
        read(KERNEL, "WorkDim", "i32", 0),
        "the builtin WorkDim is `get_work_dim()`; get_work_dim()"
    );
}

#[test]
fn a_shader_has_no_such_call() {
    assert_eq!(
        read(SHADER, "WorkgroupId", "<3 x i32>", 4),
        "offset 4 of WorkgroupId is its component 1; no call"
    );
    assert_eq!(read(SHADER, "SubgroupSize", "i32", 0), "this is the builtin SubgroupSize; no call");
}

#[test]
fn only_the_start_of_a_component_is_a_read() {
    assert_eq!(read(KERNEL, "WorkgroupSize", "<3 x i64>", 4), "nothing");
    assert_eq!(read(KERNEL, "WorkgroupSize", "<3 x i64>", 24), "nothing");
}

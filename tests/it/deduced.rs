use spirv_lens_base::AddressSpace;

use crate::support::{LLVM_VERSIONS, llc, run};

/// `function value pointee class` for each pointer.
fn types(text: &str, flags: &[&str]) -> Vec<String> {
    let rows = run(&[&["types", "-", "--format", "json"], flags].concat(), text).diagnostics();
    assert!(rows.iter().all(|row| row["source"] == "llc"), "{rows:?}");
    let fields = ["function", "value", "pointee", "storage_class"];
    rows.iter().map(|row| fields.map(|field| row[field].as_str().unwrap_or("-")).join(" ")).collect()
}

#[test]
fn parameters_globals_and_unnamed_values() {
    let text = "
@table = addrspace(2) constant [2 x i16] zeroinitializer
define spir_func void @write(ptr addrspace(1) %to) {
  store <4 x float> zeroinitializer, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @k(ptr addrspace(1), ptr addrspace(3) %unused) {
  %2 = alloca double
  store volatile double 0.0, ptr %2
  call spir_func void @write(ptr addrspace(1) %0)
  ret void
}";
    let expected = [
        "- @table [2 x i16] UniformConstant",
        "write %to <4 x float> CrossWorkgroup",
        "k %0 <4 x float> CrossWorkgroup",
        "k %unused i8 Workgroup",
        "k %2 double Function",
    ];
    for major in LLVM_VERSIONS {
        assert_eq!(types(text, &["--llc", llc(major).path.to_str().unwrap()]), expected, "LLVM {major}");
    }
}

#[test]
fn a_module_that_fails_later_still_has_types() {
    let found = types(include_str!("../../samples/broken/three-faults.ll"), &[]);
    assert!(found.contains(&"mask %bits i32 CrossWorkgroup".to_owned()), "{found:?}");
}

#[test]
fn the_table_of_storage_classes_is_the_backends() {
    for space in (0..14).map(AddressSpace) {
        let text = format!("define spir_func void @f(ptr addrspace({}) %p) {{\n  ret void\n}}", space.0);
        let extensions = "--spirv-ext=+SPV_INTEL_usm_storage_classes,+SPV_INTEL_function_pointers";
        let triple = if space.0 < 10 && space.0 != 8 { "spirv64" } else { "spirv1.6-unknown-vulkan1.3-compute" };
        let ran = run(&["diff", "-", "--format", "json", extensions, "--triple", triple], text);
        let pointer = ran.stdout.split("OpTypePointer ").nth(1).unwrap_or_else(|| panic!("{ran:?}"));
        assert_eq!(AddressSpace::from_storage_class(pointer.split(' ').next().unwrap()), Some(space));
    }
}

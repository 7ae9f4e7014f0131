//! The pointee types that `types` gives, from llc and from our own deduction.

use spirv_lens_base::AddressSpace;

use crate::support::{LLVM_VERSIONS, line_of, llc, run};

/// `function value pointee class` for each pointer.
fn types(text: &str, flags: &[&str]) -> Vec<String> {
    let rows = run(&[&["types", "-", "--format", "json"], flags].concat(), text).diagnostics();
    let source = if flags == ["--no-backend"] { "spirv-lens" } else { "llc" };
    assert!(rows.iter().all(|row| row["source"] == source), "{rows:?}");
    let fields = ["function", "value", "pointee", "storage_class"];
    rows.iter()
        .map(|row| fields.map(|field| row[field].as_str().unwrap_or("-")).join(" "))
        .collect()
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
        let llc = llc(major).path;
        assert_eq!(types(text, &["--llc", llc.to_str().unwrap()]), expected, "LLVM {major}");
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
        let text =
            format!("define spir_func void @f(ptr addrspace({}) %p) {{\n  ret void\n}}", space.0);
        let extensions = "--spirv-ext=+SPV_INTEL_usm_storage_classes,+SPV_INTEL_function_pointers";
        let is_for_shaders = matches!(space.0, 8 | 10..);
        let triple = if is_for_shaders { "spirv1.6-unknown-vulkan1.3-compute" } else { "spirv64" };
        let ran = run(&["diff", "-", "--format", "json", extensions, "--triple", triple], text);
        let Some((_, operands)) = ran.stdout.split_once("OpTypePointer ") else {
            panic!("{ran:?}")
        };
        let (class, _) = operands.split_once(' ').unwrap();
        assert_eq!(AddressSpace::from_storage_class(class), Some(space));
    }
}

/// Each way in which a pointer gets its type.
const SOURCES: &str = r#"
%S = type { i32, [4 x float] }
@g = addrspace(1) global %S zeroinitializer
@ref = addrspace(1) global ptr addrspace(1) @g
declare spir_func <4 x i16> @_Z6vload4mPU3AS1Ks(i64, ptr addrspace(1))
define spir_func void @early(ptr addrspace(1) %only.passed) {
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(1) %d, ptr byval(%S) %e, ptr addrspace(1) %none, i1 %which) {
entry:
  %slot = alloca ptr addrspace(1)
  %member = getelementptr %S, ptr addrspace(1) %a, i64 1, i32 1
  %x = load double, ptr addrspace(1) %b
  store i64 0, ptr addrspace(1) %b
  %old = atomicrmw add ptr addrspace(1) %c, i32 1 monotonic
  %v = call spir_func <4 x i16> @_Z6vload4mPU3AS1Ks(i64 0, ptr addrspace(1) %d)
  %generic = addrspacecast ptr addrspace(1) %member to ptr addrspace(4)
  %either = select i1 %which, ptr addrspace(1) %member, ptr addrspace(1) %member
  store ptr addrspace(1) %member, ptr %slot
  %again = load ptr addrspace(1), ptr %slot
  %loaded = load ptr addrspace(1), ptr addrspace(1) @ref
  call spir_func void @early(ptr addrspace(1) %b)
  call spir_func void @late(ptr addrspace(1) %member)
  br label %next
next:
  %joined = phi ptr addrspace(1) [ %member, %entry ]
  ret void
}
define spir_func void @late(ptr addrspace(1) %overruled) {
  store i32 0, ptr addrspace(1) %overruled
  ret void
}"#;

#[test]
fn the_built_in_deduction_is_the_backends() {
    let ours = types(SOURCES, &["--no-backend"]);
    assert_eq!(ours, types(SOURCES, &[]));
    assert!(ours.contains(&"late %overruled [4 x float] CrossWorkgroup".to_owned()), "{ours:?}");
}

#[test]
fn evidence_and_the_uses_that_disagree() {
    let rows = run(&["types", "-", "--format", "json"], SOURCES).diagnostics();
    let row = |value: &str| rows.iter().find(|row| row["value"] == value).unwrap();
    let line = line_of(SOURCES, "load double");
    assert_eq!(row("%b")["evidence"], format!("line {line} loads `double` through it"));
    assert_eq!(row("%b")["casts"], serde_json::json!([{"line": line + 1, "pointee": "i64"}]));
    assert_eq!(row("%only.passed")["evidence"], "`@k` passes such a pointer");
    assert_eq!(row("%member")["selects"], "`.member` of `%S`, at byte offset 24");
}

#[test]
fn a_chain_into_a_builtin_says_which_component_it_reads() {
    let text = "
@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
define spir_kernel void @k() {
  %any = addrspacecast ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 8) to ptr addrspace(4)
  %z = getelementptr i32, ptr addrspace(4) %any, i64 2
  %v = load volatile i64, ptr addrspace(4) %z
  ret void
}";
    let rows = run(&["types", "-", "--format", "json", "--no-backend"], text).diagnostics();
    assert_eq!(rows[2]["selects"], "offset 16 of WorkgroupSize is `get_local_size(2)`");
}

#[test]
fn an_image_has_no_pointee() {
    let text = "
define spir_kernel void @wide(ptr addrspace(1) %image, ptr addrspace(1) %out) {
  %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  store i32 %width, ptr addrspace(1) %out
  ret void
}
declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))";
    for flags in [&[][..], &["--no-backend"]] {
        assert_eq!(types(text, flags), ["wide %image - -", "wide %out i32 CrossWorkgroup"]);
    }
    let rows = run(&["types", "-", "--format", "json"], text).diagnostics();
    assert_eq!(rows[0]["type"], r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)"#);
}

#[test]
fn an_op_bitcast_is_promised_only_where_the_output_has_one() {
    let text = "
define float @first() {
  %row = alloca [3 x float]
  %x = load float, ptr %row
  ret float %x
}";
    for (triple, is_cast) in [("spirv64", true), ("spirv1.6-unknown-vulkan1.3-compute", false)] {
        let printed = |command: &str| run(&[command, "-", "--triple", triple], text).stdout;
        assert_eq!(printed("diff").contains("OpBitcast"), is_cast, "{triple}");
        let types = printed("types");
        assert_eq!(types.contains("OpBitcast"), is_cast, "{types}");
        assert_eq!(types.contains("by an access chain"), !is_cast, "{types}");
    }
}

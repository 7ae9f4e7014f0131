//! The backend tier alone, with no rule to help it.

use expect_test::expect;
use spirv_lens_base::{Diagnostic, LineIndex};
use spirv_lens_llvm::Module;

use crate::support::{LLVM_VERSIONS, VULKAN, backend, line_of, marked_lines};

/// Asserts that the faults are on the marked lines, and gives them in that order.
#[track_caller]
fn locate(major: u32, text: &str) -> Vec<Diagnostic> {
    let module = Module::parse(text);
    let verdict = backend(major, &module).check(&module, |_| {}).unwrap();
    let mut found: Vec<Diagnostic> =
        verdict.faults.into_iter().map(|fault| fault.diagnostic).collect();
    found.sort_by_key(|each| each.span);
    let lines: Vec<u32> =
        found.iter().map(|each| LineIndex::new(text).line(each.span.start)).collect();
    assert_eq!(lines, marked_lines(text), "LLVM {major}: {found:#?}");
    found
}

/// Asserts the code of the first fault on each LLVM, and gives that fault as the newest has it.
#[track_caller]
fn in_every_version(code: &str, text: &str) -> Diagnostic {
    let found = LLVM_VERSIONS.map(|major| locate(major, text).remove(0));
    assert_eq!(found.each_ref().map(|each| each.code), [code; 3]);
    found[2].clone()
}

/// What the diagnostic marks, and what it says.
fn describe(diagnostic: &Diagnostic, text: &str) -> String {
    format!("{}\n  {}: {}\n", &text[diagnostic.span], diagnostic.code, diagnostic.message)
}

#[test]
fn a_half_typed_line_is_blamed_and_not_the_next() {
    let text = "define void @f(i32 %a) {\n  %b = add i32 %a, ; fault\n  ret void\n}\n";
    assert_eq!(
        in_every_version("syntax/parse", text).message,
        "expected a value before the end of the line"
    );
}

#[test]
fn verifier_error() {
    let text = "
define i32 @f(i32 %a) {
  %b = add i32 %c, 1 ; fault
  %c = add i32 %a, 1
  ret i32 %b
}";
    let found = in_every_version("syntax/verifier", text);
    expect![[r#"
        %b = add i32 %c, 1
          syntax/verifier: `%b = add` is not valid IR: Instruction does not dominate all uses
    "#]]
    .assert_eq(&describe(&found, text));
    let related: Vec<&str> = found.related.iter().map(|each| &text[each.span]).collect();
    expect![[r#"
        [
            "%c = add i32 %a, 1",
        ]
    "#]]
    .assert_debug_eq(&related);
}

#[test]
fn cannot_select_is_said_in_the_users_names() {
    let text = "
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(2) %table) {
  %fine = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %bad = addrspacecast ptr addrspace(2) %table to ptr addrspace(4) ; fault
  %v = load i32, ptr addrspace(4) %bad
  store i32 %v, ptr addrspace(4) %fine
  ret void
}";
    assert_eq!(
        in_every_version("backend/cannot-select", text).message,
        "the backend cannot select the cast of `%table` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)"
    );
}

#[test]
fn an_initializer_is_blamed_and_not_the_function_that_llc_names() {
    let text = "
@a = addrspace(1) global i8 0
@b = addrspace(2) constant i8 0
@first = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @a to ptr addrspace(4))
@second = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(2) @b to ptr addrspace(4)) ; fault
define spir_kernel void @k() {
  store i8 1, ptr addrspace(1) @a
  ret void
}";
    let found = in_every_version("backend/cannot-select", text);
    assert_eq!(&text[found.span], "addrspacecast (ptr addrspace(2) @b to ptr addrspace(4))");
}

#[test]
fn unable_to_legalize_in_a_file_with_debug_info() {
    let text = r#"
define spir_kernel void @k(ptr addrspace(1) %p) !dbg !3 {
  %1 = atomicrmw and ptr addrspace(1) %p, i32 1 monotonic, !dbg !4
  %2 = atomicrmw nand ptr addrspace(1) %p, i32 %1 monotonic, !dbg !4 ; fault
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 3, scope: !3)"#;
    let found = in_every_version("backend/cannot-legalize", text);
    expect![[r#"
        %2 = atomicrmw nand ptr addrspace(1) %p, i32 %1 monotonic
          backend/cannot-legalize: the backend cannot legalize `%2 = atomicrmw nand`
    "#]]
    .assert_eq(&describe(&found, text));
}

#[test]
fn missing_extension() {
    let text = "
define spir_kernel void @k(ptr addrspace(1) %p) {
  %a = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %b = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic ; fault
  ret void
}";
    let found = in_every_version("backend/missing-extension", text);
    assert_eq!(
        found.message,
        "`%b = atomicrmw fadd` needs the extension SPV_EXT_shader_atomic_float_add"
    );
}

#[test]
fn unmet_requirements_name_the_extension_that_cures_them() {
    let text = r#"
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1, !spirv.Decorations !0 ; fault
  store i32 1, ptr addrspace(1) %q
  ret void
}
!0 = !{!1}
!1 = !{i32 6442, i32 0, i32 1}"#;
    for major in LLVM_VERSIONS {
        let found = locate(major, text).remove(0);
        assert!(found.message.contains("SPV_INTEL_cache_controls"), "{found:?}");
    }
}

#[test]
fn a_crash_is_located_and_called_a_backend_bug() {
    let text = "
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z12get_local_idv()
define spir_kernel void @k(ptr addrspace(1) %p) {
  %a = call spir_func i64 @_Z12get_local_idj(i32 0)
  %b = call spir_func i64 @_Z12get_local_idv() ; fault
  %c = add i64 %a, %b
  store i64 %c, ptr addrspace(1) %p
  ret void
}";
    let found = in_every_version("backend/crash", text);
    expect![[r#"
        %b = call spir_func i64 @_Z12get_local_idv()
          backend/crash: llc crashes on the call to `@_Z12get_local_idv`
    "#]]
    .assert_eq(&describe(&found, text));
    assert!(found.notes.iter().any(|note| note.contains("bug in the backend")), "{found:?}");
}

#[test]
fn a_crash_in_a_shader() {
    let text = "
@pair = internal addrspace(10) global { i32, i32 } zeroinitializer
@one = internal addrspace(10) global float 0.0
define void @main() #0 {
  store float 1.0, ptr addrspace(10) @one
  store float 1.0, ptr addrspace(10) @pair ; fault
  ret void
}";
    let text = format!("{VULKAN}{text}");
    expect![[r#"
        store float 1.0, ptr addrspace(10) @pair
          cast/unsupported: llc crashes on this `store`: the backend takes the pointer to point to another type than the stored one, as it does for an array's first element or a whole array
    "#]]
    .assert_eq(&describe(&locate(22, &text)[0], &text));
}

#[test]
fn invalid_output_in_a_function() {
    let text = "
define internal spir_func i32 @id(i32 %a) {
  ret i32 %a
}
define spir_kernel void @k(ptr addrspace(1) %p, i64 %wide) {
  %a = call spir_func i32 @id(i32 1)
  %b = call spir_func i32 @id(i64 %wide) ; fault
  store i32 %b, ptr addrspace(1) %p
  ret void
}";
    let found = in_every_version("backend/invalid-output", text);
    expect![[r#"
        %b = call spir_func i32 @id(i64 %wide)
          backend/invalid-output: the call to `@id` becomes invalid SPIR-V for spv1.6: OpFunctionCall Argument `%wide`'s type does not match Function `%i32`'s parameter type
    "#]].assert_eq(&describe(&found, text));
}

#[test]
fn a_type_is_blamed_at_its_first_use_and_linked_to_its_definition() {
    let text = "
%Packet = type { i32, [0 x i32] }
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 0, ptr addrspace(1) %q
  %data = getelementptr %Packet, ptr addrspace(1) %p, i64 1, i32 1, i64 2 ; fault
  store i32 1, ptr addrspace(1) %data
  ret void
}";
    let found = locate(22, text).remove(0);
    assert_eq!(
        LineIndex::new(text).line(found.related[0].span.start),
        line_of(text, "%Packet = type")
    );
}

#[test]
fn faults_in_other_functions_show_too() {
    let text = include_str!("../../samples/broken/three-faults.ll");
    for major in LLVM_VERSIONS {
        assert_eq!(locate(major, text).len(), 3);
    }
}

#[test]
fn setting_a_fault_aside_makes_no_new_one() {
    let text = r#"
@tag = addrspace(2) constant i8 0
@llvm.used = appending addrspace(1) global [1 x ptr addrspace(4)] [
  ptr addrspace(4) addrspacecast (ptr addrspace(2) @tag to ptr addrspace(4)) ; fault
], section "llvm.metadata"
define spir_kernel void @k() {
  ret void
}"#;
    assert_eq!(locate(22, text).len(), 1);
}

#[test]
fn one_fault_among_many_functions() {
    let kernel = |number: usize| {
        let stores = "  store volatile i32 1, ptr addrspace(1) %p\n".repeat(8);
        let load = match number {
            137 => "%v = load volatile <5 x i32>, ptr addrspace(1) %p ; fault",
            _ => "%v = load volatile <4 x i32>, ptr addrspace(1) %p",
        };
        format!(
            "define spir_kernel void @k{number}(ptr addrspace(1) %p) {{\n{stores}  {load}\n  \
             ret void\n}}\n"
        )
    };
    let text: String = (0..200).map(kernel).collect();
    expect![[r#"
        %v = load volatile <5 x i32>, ptr addrspace(1) %p
          type/unsupported: the type `<5 x i32>` in `%v = load` becomes invalid SPIR-V for spv1.6: a vector has 2, 3 or 4 elements, or in a kernel also 8 or 16
    "#]].assert_eq(&describe(&locate(22, &text)[0], &text));
}

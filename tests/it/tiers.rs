//! How the rules and the backend come to one answer.

use expect_test::expect;

use crate::support::{Folder, LLVM_VERSIONS, VULKAN, check, llc, run};

const CAST: &str = include_str!("../../samples/broken/constant-to-generic.ll");
/// The edit with which llc accepts [`CAST`].
const CONSTANT_TO_GLOBAL: &str = r"s/addrspace\(2\)/addrspace(1)/g";

#[test]
fn a_fault_that_both_see_has_the_rules_wording_and_the_tools_words() {
    let ran = check(CAST, &[]);
    expect![[r#"
        line 6: %from = addrspacecast ptr addrspace(2) %table to ptr addrspace(4)
          error[cast/constant-to-generic]: cannot cast `%table` from addrspace(2) (UniformConstant) to addrspace(4) (Generic)
    "#]].assert_eq(&ran.problems_in(CAST));
    assert!(ran.json()[0]["notes"].to_string().contains("cannot select"), "{ran:?}");
}

#[test]
fn a_backend_that_accepts_a_predicted_fault_withdraws_it() {
    let folder = Folder::new();
    assert_eq!(check(CAST, &["--no-backend"]).errors().len(), 1);
    assert_eq!(check(CAST, &["--llc", &folder.llc_after(CONSTANT_TO_GLOBAL)]).stdout, "[]\n");
}

#[test]
fn it_is_withdrawn_though_another_function_fails() {
    let folder = Folder::new();
    let other = "define spir_kernel void @other(ptr addrspace(1) %p) {
  atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
  ret void
}";
    let text = format!("{CAST}{other}");
    let ran = check(&text, &["--llc", &folder.llc_after(CONSTANT_TO_GLOBAL)]);
    expect![[r#"
        line 12: atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
          error[backend/cannot-legalize]: the backend cannot legalize `%1 = atomicrmw nand`
    "#]]
    .assert_eq(&ran.problems_in(&text));
}

#[test]
fn a_fixed_backend_clears_a_silent_fault() {
    let text = include_str!("../cases/other-atomic-load-silent.ll");
    let folder = Folder::new();
    assert_eq!(check(text, &[]).json()[0]["silent"], true);
    let fixed =
        folder.llc_after(r"s/load atomic i32, (ptr addrspace\(1\) %ready)/atomicrmw or \1, i32 0/");
    assert_eq!(check(text, &["--llc", &fixed]).stdout, "[]\n");
}

#[test]
fn a_miscompiled_offset_that_no_rule_predicts_is_found_in_the_output() {
    let body = "
@grid = internal addrspace(10) global [4 x { i32, i32, i32 }] zeroinitializer
define void @main() #0 {
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %p = getelementptr [4 x { i32, i32, i32 }], ptr addrspace(10) @grid, i32 0, i32 %i, i32 2
  store i32 1, ptr addrspace(10) %p
  ret void
}";
    let text = format!("{VULKAN}{body}");
    let folder = Folder::new();
    assert_eq!(check(&text, &[]).stdout, "[]\n");
    let ran = check(&text, &["--llc", &folder.llc_after("s/%i, i32 2/%i, i32 1/")]);
    expect![[r#"
        line 7: %p = getelementptr [4 x { i32, i32, i32 }], ptr addrspace(10) @grid, i32 0, i32 %i, i32 2
          error[access-chain/wrong-offset]: this addresses byte 8 + 12 × index, but its access chain addresses byte 4 + 12 × index
    "#]].assert_eq(&ran.problems_in(&text));
    assert_eq!(ran.json()[0]["silent"], true);
}

#[test]
fn it_says_what_this_backend_did_with_a_used_list() {
    let text = "@tag = addrspace(1) global i8 0\n\
        @llvm.compiler.used = appending addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @tag], section \"llvm.metadata\"\n\
        define spir_kernel void @k() {\n  ret void\n}";
    for major in LLVM_VERSIONS {
        let ran = check(text, &["--llc", llc(major).path.to_str().unwrap()]);
        let (status, words) =
            if major < 22 { (1, "emitted the list") } else { (0, "skipped the list") };
        assert_eq!(ran.status, status, "{ran:?}");
        assert!(ran.stdout.contains(words), "{ran:?}");
    }
}

#[test]
fn what_the_device_lacks_is_on_the_line_that_needs_it() {
    let folder = Folder::new();
    folder.file("spirv-lens.toml", "capabilities = ['Addresses', 'Vector16']");
    let text = "define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  store float %x, ptr addrspace(1) %p
  %wide = fpext float %x to double
  %root = call double @llvm.sqrt.f64(double %wide)
  %back = fptrunc double %root to float
  store float %back, ptr addrspace(1) %p
  ret void
}";
    let ran = run(&["check", &folder.file("a.ll", text), "--format", "json"], "");
    expect![[r#"
        line 3: %wide = fpext float %x to double
          error[capability/device]: this needs the capability Float64, which the device does not have
    "#]].assert_eq(&ran.problems_in(text));
}

#[test]
fn a_comment_allows_a_rule_on_its_line_or_on_the_next() {
    let status = |old: &str, new: &str| check(&CAST.replace(old, new), &[]).status;
    assert_eq!(status("; fault", "; spirv-lens: allow cast/constant-to-generic"), 0);
    let above = "entry:\n  ; spirv-lens: allow call/kernel, cast/constant-to-generic";
    assert_eq!(status("entry:", above), 0);
    assert_eq!(status("; fault", "; spirv-lens: allow call/kernel"), 1);
}

#[test]
fn the_configuration_sets_the_level_of_a_rule() {
    let folder = Folder::new();
    let path = folder.file("a.ll", CAST);
    folder.file("spirv-lens.toml", "[rules]\n'cast/constant-to-generic' = 'warning'");
    let printed = run(&["check", &path], "").stdout;
    assert!(printed.ends_with("0 errors and 1 warning in 1 file.\n"), "{printed}");

    folder.file("spirv-lens.toml", "[rules]\n'cast/constant-to-generik' = 'off'");
    run(&["check", &path], "").assert_refused("did you mean `cast/constant-to-generic`?");
}

//! How the rules and the backend come to one answer.

use crate::support::{Folder, LLVM_VERSIONS, VULKAN, check, line_of, llc, run};

const CAST: &str = include_str!("../../samples/broken/constant-to-generic.ll");

#[test]
fn a_fault_that_both_see_has_the_rules_wording_and_the_tools_words() {
    let found = check(CAST, &[]).diagnostics();
    assert_eq!((found.len(), &found[0]["code"]), (1, &"cast/constant-to-generic".into()));
    assert!(found[0]["notes"].to_string().contains("cannot select"), "{found:?}");
}

#[test]
fn a_backend_that_accepts_a_predicted_fault_withdraws_it() {
    let folder = Folder::new();
    assert_eq!(check(CAST, &["--no-backend"]).errors().len(), 1);
    assert_eq!(
        check(CAST, &["--llc", &folder.llc_after(r"s/addrspace\(2\)/addrspace(1)/g")]).stdout,
        "[]\n"
    );
}

#[test]
fn it_is_withdrawn_though_another_function_fails() {
    let folder = Folder::new();
    let text = format!(
        "{CAST}define spir_kernel void @other(ptr addrspace(1) %p) {{\n  atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic\n  ret void\n}}"
    );
    let ran = check(&text, &["--llc", &folder.llc_after(r"s/addrspace\(2\)/addrspace(1)/g")]);
    assert_eq!(ran.errors(), [(line_of(&text, "nand"), "backend/cannot-legalize".to_owned())]);
}

#[test]
fn a_fixed_backend_clears_a_silent_fault() {
    let (folder, text) = (Folder::new(), include_str!("../cases/other-atomic-load-silent.ll"));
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
    let (folder, text) = (Folder::new(), format!("{VULKAN}{body}"));
    assert_eq!(check(&text, &[]).stdout, "[]\n");
    let found = check(&text, &["--llc", &folder.llc_after("s/%i, i32 2/%i, i32 1/")]).json();
    assert_eq!(
        found[0]["message"],
        "this addresses byte 8 + 12 × index, but its access chain addresses byte 4 + 12 × index"
    );
    assert_eq!(
        (&found[0]["line"], &found[0]["silent"]),
        (&line_of(&text, "%p =").into(), &true.into())
    );
}

#[test]
fn it_says_what_this_backend_did_with_a_used_list() {
    let text = "@tag = addrspace(1) global i8 0\n\
        @llvm.compiler.used = appending addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @tag], section \"llvm.metadata\"\n\
        define spir_kernel void @k() {\n  ret void\n}";
    for major in LLVM_VERSIONS {
        let ran = check(text, &["--llc", llc(major).path.to_str().unwrap()]);
        let what = if major < 22 { "emitted the list" } else { "skipped the list" };
        assert!(ran.stdout.contains(what) && ran.status == i32::from(major < 22), "{ran:?}");
    }
}

#[test]
fn what_the_device_lacks_is_on_the_line_that_needs_it() {
    let folder = Folder::new();
    folder.file("spirv-lens.toml", "capabilities = ['Addresses', 'Vector16']");
    let text = "define spir_kernel void @k(ptr addrspace(1) %p, float %x) {\n  store float %x, ptr addrspace(1) %p\n  \
                %wide = fpext float %x to double\n  %root = call double @llvm.sqrt.f64(double %wide)\n  \
                %back = fptrunc double %root to float\n  store float %back, ptr addrspace(1) %p\n  ret void\n}";
    let ran = run(&["check", &folder.file("a.ll", text), "--format", "json"], "");
    assert_eq!(ran.errors(), [(3, "capability/device".to_owned())]);
    assert!(ran.stdout.contains("Float64"));
}

#[test]
fn levels_and_comments() {
    let folder = Folder::new();
    let status = |text: &str| run(&["check", &folder.file("a.ll", text)], "").status;
    assert_eq!(status(&CAST.replace("; fault", "; spirv-lens: allow cast/constant-to-generic")), 0);
    assert_eq!(
        status(&CAST.replace(
            "entry:",
            "entry:\n  ; spirv-lens: allow call/kernel, cast/constant-to-generic"
        )),
        0
    );
    assert_eq!(status(&CAST.replace("; fault", "; spirv-lens: allow call/kernel")), 1);
    folder.file("spirv-lens.toml", "[rules]\n'cast/constant-to-generic' = 'warning'");
    assert!(
        run(&["check", &folder.file("a.ll", CAST)], "")
            .stdout
            .ends_with("0 errors and 1 warning in 1 file.\n")
    );
    folder.file("spirv-lens.toml", "[rules]\n'cast/constant-to-generik' = 'off'");
    run(&["check", folder.path()], "").assert_refused("did you mean `cast/constant-to-generic`?");
}

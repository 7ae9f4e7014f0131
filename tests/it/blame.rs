//! Places that must not be blamed, and failures that have no place.

use expect_test::expect;
use spirv_lens_llvm::Module;

use crate::support::{Folder, Ran, VULKAN, backend, check, kernels, lens, line_of, marked_lines};

/// The stand-ins for llc misbehave on the `4711`.
const STORES: &str = "
define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  store i32 4711, ptr addrspace(1) %p
  store i32 3, ptr addrspace(1) %p
  ret void
}";

fn messages(ran: &Ran, code: &str) -> Vec<String> {
    let with_code = ran.diagnostics().into_iter().filter(|each| each["code"] == code);
    with_code.map(|each| each["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_constant_buffer_is_not_blamed_for_losing_its_handle() {
    let text = include_str!("../blame/six-faults.ll");
    // The search for further faults has a time limit, which a busy machine must not reach.
    let flags = ["--timeout", "600"];
    assert_eq!(check(text, &flags).error_lines(), marked_lines(text));

    // With this many, the rest of the function is set aside, and the store of the handle with it.
    // A rule knows the stores that the search has not reached.
    let more = "  store float %k, ptr %a5 ; fault\n".repeat(4);
    let text = text.replace("  %out =", &format!("{more}  %out ="));
    let ran = check(&text, &flags);
    assert_eq!(ran.error_lines(), marked_lines(&text));
    assert_eq!(
        messages(&ran, "backend/unfinished"),
        ["the search in this function stopped here; it may have more faults"]
    );
}

#[test]
fn the_variable_without_a_decoration_is_blamed_and_not_the_first() {
    let text = include_str!("../blame/decoration.ll").replace(", !spirv.Decorations !2", "");
    assert_eq!(check(&text, &[]).error_lines(), [line_of(&text, "@fade =")]);
}

#[test]
fn a_variable_is_not_blamed_for_losing_its_decoration() {
    let text = include_str!("../blame/decoration.ll");
    let ran = check(text, &[]);
    assert_eq!(ran.error_lines(), [line_of(text, "!2 =")]);
    assert_eq!(ran.json()[1]["related"][0]["line"], line_of(text, "@fade ="));
}

#[test]
fn a_returned_value_is_blamed_and_not_the_return() {
    let text = "
define <2 x float> @bounce(<2 x float> %ray, <2 x float> %n) {
  %r = call <2 x float> @llvm.spv.reflect.v2f32(<2 x float> %ray, <2 x float> %n) ; fault
  ret <2 x float> %r
}";
    assert_eq!(check(text, &[]).error_lines(), marked_lines(text));
}

#[test]
fn a_return_that_is_guilty_is_linked_to_its_value() {
    let text = "
define { float, i32 } @split(float %x) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %r ; fault
}";
    let ran = check(text, &[]);
    assert_eq!(ran.error_lines(), marked_lines(text));
    assert_eq!(ran.json()[0]["related"][0]["line"], line_of(text, "%r = call"));
}

#[test]
fn a_debug_record_is_blamed_and_not_the_return() {
    let text = include_str!("../blame/debug-record.ll");
    let ran = check(text, &[]);
    assert_eq!(ran.error_lines(), marked_lines(text));
    assert_eq!(ran.json()[0]["related"][0]["line"], line_of(text, "!6 ="));
}

#[test]
fn a_function_that_fails_only_when_complete_is_blamed_itself() {
    let folder = Folder::new();
    let llc = folder.llc_that("ret void", "echo 'LLVM ERROR: no epilogue' >&2; exit 1");
    let text = "define void @f() {\n  fence seq_cst\n  ret void\n}\n";
    expect![[r#"
        line 1: @f
          error[backend/error]: the backend refuses `@f`: no epilogue
    "#]]
    .assert_eq(&check(text, &["--llc", &llc]).problems_in(text));
}

#[test]
fn a_crash_in_some_runs_says_so() {
    let folder = Folder::new();
    let runs = folder.file("runs", "");
    // The first run crashes, and then each third.
    let crash =
        format!("count=$(wc -l < {runs}); echo >> {runs}; [ $((count % 3)) = 0 ] && kill -SEGV $$");
    let ran = check(STORES, &["--llc", &folder.llc_that("4711", &crash)]);
    expect![[r#"
        line 4: store i32 4711, ptr addrspace(1) %p
          error[backend/crash]: llc crashes on this `store`, in some runs only
    "#]]
    .assert_eq(&ran.problems_in(STORES));
    assert!(ran.stdout.contains("this place is a guess"), "{ran:?}");
}

#[test]
fn a_crash_after_a_variable_binding_is_that_fault() {
    let text = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [4 x i8] c"out\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 %i, i32 1, i32 0, ptr @name)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 0)
  store i32 4711, ptr addrspace(11) %p
  ret void
}
"#;
    // The real llc gets a constant, so that the only crash is the one at the store.
    let crash = r#"case $module in *4711*) kill -SEGV $$;; esac
        module=$(printf '%s\n' "$module" | sed 's/i32 %i,/i32 0,/')"#;
    let folder = Folder::new();
    let ran = check(text, &["--llc", &folder.llc_that("handlefrombinding", crash)]);
    assert_eq!(ran.errors(), [(5, "builtin/binding".to_owned())]);
    assert_eq!(ran.json()[0]["related"][0]["line"], 7, "{ran:?}");
}

#[test]
fn a_crash_in_one_run_only_has_no_line() {
    let folder = Folder::new();
    let crash = format!("mkdir '{}/once' 2>/dev/null && kill -SEGV $$", folder.path());
    let ran = check(STORES, &["--llc", &folder.llc_that("4711", &crash)]);
    assert_eq!(messages(&ran, "backend/crash"), ["llc crashes on this module, in some runs only"]);
}

#[test]
fn a_module_that_is_merely_large_has_no_guilty_line() {
    let folder = Folder::new();
    let text = kernels(3);
    // Each `store` takes 0.4 s, so that the third crosses the limit.
    let slow = r#"for _ in $(echo "$module" | grep -o store); do sleep 0.4; done"#;
    let ran = check(&text, &["--llc", &folder.llc_that("store", slow), "--timeout", "1"]);
    assert_eq!(ran.errors(), [(1, "backend/timeout".to_owned())]);
    assert_eq!(messages(&ran, "backend/timeout"), ["llc does not finish this module within 1 s"]);
}

#[test]
fn bad_machine_code_has_a_place_and_a_pass() {
    let text = "
define spir_kernel void @k(ptr addrspace(1) %p, i32 %a) {
  store i32 %a, ptr addrspace(1) %p
  %narrow = trunc i32 %a to i24
  %wide = zext i24 %narrow to i32
  store i32 %wide, ptr addrspace(1) %p
  ret void
}";
    let module = Module::parse(text);
    let mut backend = backend(22, &module);
    backend.target.llc_flags.push("-verify-machineinstrs".to_owned());
    let faults = backend.check(&module, |_| {}).unwrap().faults;
    let [fault] = &faults[..] else { panic!("{faults:?}") };
    assert_eq!(&text[fault.diagnostic.span], "%narrow = trunc i32 %a to i24");
    assert_eq!(fault.diagnostic.code, "backend/broken-ir");
    expect!["the backend's own passes turn `%narrow = trunc` into bad machine code: Generic truncate has destination type no smaller than source"].assert_eq(&fault.diagnostic.message);
    assert!(fault.words.ends_with("after pass 'SPIRV pre legalizer'"), "{}", fault.words);
}

const TWICE: &str = "define i32 @twice(i32 %n) {\n  %b = add i32 %n, %n\n  ret i32 %b\n}\n";

#[test]
fn a_library_may_export() {
    for triple in ["spirv1.6-vulkan1.3-library", "spirv1.6-unknown-vulkan1.3"] {
        let ran = check(TWICE, &["--triple", triple]);
        assert_eq!(ran.errors(), []);
        let note = "this is a library, so it is validated for spv1.6: the rules of vulkan1.3 apply \
                    once it is linked";
        assert_eq!(messages(&ran, "backend/library"), [note]);
    }
}

#[test]
fn a_library_is_still_validated() {
    let text = format!(
        "{TWICE}define i32 @f(float %x) {{\n  %r = call i32 @twice(float %x) ; fault\n  ret i32 %r\n}}"
    );
    let ran = check(&text, &["--triple", "spirv1.6-vulkan1.3-library"]);
    assert_eq!(ran.error_lines(), marked_lines(&text));
    assert!(ran.stdout.contains("OpFunctionCall"), "{ran:?}");
}

#[test]
fn an_export_from_a_shader_is_no_bug_of_the_backend() {
    let text = format!("{VULKAN}{TWICE}define void @main() #0 {{\n  ret void\n}}\n");
    let ran = check(&text, &[]);
    assert_eq!(ran.error_lines(), [line_of(&text, "@twice")]);
    assert!(ran.stdout.contains("is exported, and Vulkan does not link"), "{ran:?}");
    assert!(!ran.stdout.contains("the backend should"), "{ran:?}");
}

#[test]
fn a_missing_temporary_folder_is_named() {
    let folder = Folder::new();
    let missing = format!("{}/missing", folder.path());
    let run = |arguments: &[&str]| Ran::of(lens().env("TMPDIR", &missing).args(arguments), STORES);
    for arguments in [&["check", "-"][..], &["diff", "-"], &["compare", "-"], &["doctor"]] {
        let ran = run(arguments);
        ran.assert_refused(&format!("no temporary file can be written in `{missing}`"));
        assert!(ran.stdout.is_empty() && !ran.stderr.contains("Install"), "{ran:?}");
    }
    assert_eq!(run(&["check", "-", "--no-backend"]).status, 0);
}

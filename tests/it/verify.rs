//! What running both sides finds, what it lets pass, and where it puts the blame.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Folder, Ran, VULKAN, check, files_in, lens, line_of, marked_lines, run};

/// A kernel with `%out`, `%in` and this body.
fn kernel(body: &str) -> String {
    format!(
        "declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func float @_Z3sinf(float)
declare spir_func float @_Z3cosf(float)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
entry:
{body}
  ret void
}}
"
    )
}

fn verify(text: &str, flags: &[&str]) -> Value {
    let ran = run(&[&["verify", "-", "--format", "json", "--runs", "300"], flags].concat(), text);
    ran.json()[0].clone()
}

/// What `check` says if the backend compiles `text` as `sed` has changed it.
fn with_a_bug(text: &str, edit: &str) -> Ran {
    let folder = Folder::new();
    check(text, &["--llc", &folder.llc_after(edit)])
}

#[test]
fn each_real_miscompile_is_one_silent_error_that_shows_its_line() {
    let all = run(&["check", "tests/miscompiles", "--format", "json"], "").diagnostics();
    for path in
        files_in("tests/miscompiles").iter().filter(|path| path.extension().unwrap() == "ll")
    {
        let name = format!("tests/miscompiles/{}", path.file_name().unwrap().display());
        let errors: Vec<_> =
            all.iter().filter(|each| each["file"] == name && each["severity"] == "error").collect();
        let marked = marked_lines(&std::fs::read_to_string(path).unwrap());
        assert_eq!(errors.len(), marked.len(), "{name}: {errors:#?}");
        for (error, line) in errors.into_iter().zip(marked) {
            let mut places = error["related"].as_array().unwrap().iter().chain([error]);
            assert!(
                error["silent"] == true && places.any(|place| place["line"] == line),
                "{name}: {error:#?}"
            );
        }
    }
}

#[test]
fn a_rule_that_knows_the_cause_speaks_and_the_run_is_its_evidence() {
    let found = run(&["check", "tests/miscompiles/gep-first-index.ll", "--format", "json"], "")
        .diagnostics();
    let [only] = &found[..] else { panic!("{found:#?}") };
    assert_eq!(only["code"], "access-chain/first-index");
    assert!(
        only["notes"].to_string().contains(
            "a run confirms it: with a[0] = 0 the IR leaves 13 in o[0], and the SPIR-V 11"
        )
    );
}

#[test]
fn no_run_turns_it_off_and_the_last_line_tells_what_was_run() {
    let last_line = |flags: &[&str]| {
        run(&[&["check"], flags].concat(), "").stdout.lines().last().unwrap().to_owned()
    };
    assert_eq!(last_line(&["samples/tour/7-wrong-code.ll", "--no-run"]), "No errors in 1 file.");
    expect!["No errors in 1 file. Ran 1 function beside the SPIR-V on 1000 inputs, reaching 100% of the IR."].assert_eq(&last_line(&["samples/saxpy.ll"]));
}

const LOOP: &str = "  %n = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %new, %latch ]
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %v = load i32, ptr addrspace(1) %p
  %big = icmp sgt i32 %v, 1000
  br i1 %big, label %clip, label %latch
clip:
  %half = ashr i32 %v, 1
  br label %latch
latch:
  %w = phi i32 [ %half, %clip ], [ %v, %loop ]
  %new = add i32 %sum, %w
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %q = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %new, ptr addrspace(1) %q";

#[test]
fn the_blame_goes_to_the_instruction_that_the_backend_gets_wrong() {
    let text = kernel(LOOP);
    let mut problems = String::new();
    for edit in [
        "s/icmp sgt i32 %v/icmp sge i32 %v/",
        "s/ashr i32 %v, 1/ashr i32 %v, 2/",
        "s/label %clip, label %latch/label %latch, label %clip/",
        "s/%sum = phi i32 \\[ 0,/%sum = phi i32 [ 1,/",
        "s/%out, i32 2/%out, i32 -2/",
        "s/store i32 %new/store i32 %sum/",
        "s/add i32 %i, 1/add i32 %i, 0/",
    ] {
        problems += &with_a_bug(&text, edit).problems_in(&text);
    }
    expect![[r#"
        line 15: %big = icmp sgt i32 %v, 1000
          error[miscompile/value]: `icmp sgt i32 1000, 1000` is false, but the SPIR-V computes true
        line 18: %half = ashr i32 %v, 1
          error[miscompile/value]: `ashr i32 4096, 1` is 2048, but the SPIR-V computes 1024
        line 16: br i1 %big, label %clip, label %latch
          error[miscompile/control-flow]: the SPIR-V goes another way than `br i1 false, label %clip, label %latch`
        line 12: %sum = phi i32 [ 0, %entry ], [ %new, %latch ]
          error[miscompile/value]: `phi i32 [ 0, %entry ], [ %new, %latch ]` is 0, but the SPIR-V computes 1
        line 27: %q = getelementptr i32, ptr addrspace(1) %out, i32 2
          error[miscompile/value]: `getelementptr i32, ptr addrspace(1) %out, i32 2` is &%out[2], but the SPIR-V computes &%out[-2]
        line 28: store i32 %new, ptr addrspace(1) %q
          error[miscompile/memory]: `store i32 1, ptr addrspace(1) %q` stores 1 to %out[2], but the SPIR-V stores 0 to %out[2]
        line 23: %next = add i32 %i, 1
          error[miscompile/value]: `add i32 0, 1` is 1, but the SPIR-V computes 0
    "#]].assert_eq(&problems);
}

#[test]
fn a_missing_barrier_is_a_difference() {
    let text = "@tile = internal addrspace(3) global [64 x i32] undef\n".to_owned()
        + &kernel(
            "  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr [64 x i32], ptr addrspace(3) @tile, i64 0, i64 %id
  store i32 7, ptr addrspace(3) %own
  call spir_func void @_Z7barrierj(i32 1)
  %first = load i32, ptr addrspace(3) @tile
  %at = call spir_func i64 @_Z13get_global_idj(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %at
  store i32 %first, ptr addrspace(1) %q",
        );
    assert_eq!(verify(&text, &[])["verdict"], "agrees");
    let found = with_a_bug(&text, "/call spir_func void @_Z7barrierj/d");
    assert_eq!(
        found.errors(),
        [(line_of(&text, "%first ="), "miscompile/control-flow".to_owned())]
    );
}

#[test]
fn only_what_the_ir_leaves_open_may_differ() {
    let floats = "  %x = load float, ptr addrspace(1) %in\n  %p = getelementptr float, ptr addrspace(1) %in, i32 1\n  %y = load float, ptr addrspace(1) %p";
    let store = "  store float %r, ptr addrspace(1) %out";
    let reciprocal = "s/%r = fdiv (arcp )?float %x, 3.0/%r = fmul float %x, 0x3FD5555560000000/";
    let fused = "s/llvm.fmuladd/llvm.fma/";
    for (computation, edit, differs) in [
        ("%r = fdiv arcp float %x, 3.0", reciprocal, false),
        ("%r = fdiv float %x, 3.0", reciprocal, true),
        ("%r = call float @llvm.fmuladd.f32(float %x, float %y, float -1.0)", fused, false),
        (
            "%r = call spir_func float @_Z3sinf(float %x)",
            "s/call spir_func float @_Z3sinf/call spir_func float @_Z3cosf/",
            true,
        ),
        ("%r = freeze float poison", "s/freeze float poison/fadd float %x, 1.0/", false),
        (
            "%r = fadd nnan float %x, 0x7FF8000000000000",
            "s/fadd nnan float %x, 0x7FF8000000000000/fadd float %x, 1.0/",
            false,
        ),
        (
            "%a = alloca i32\n%n = ptrtoint ptr %a to i64\n%r = uitofp i64 %n to float",
            "s/%a = alloca/%b = alloca i32\\nstore volatile i32 0, ptr %b\\n&/",
            false,
        ),
    ] {
        let text = kernel(&format!("{floats}\n  {computation}\n{store}"));
        assert_eq!(!with_a_bug(&text, edit).errors().is_empty(), differs, "{computation}");
    }
}

#[test]
fn a_value_that_spirv_leaves_open_is_a_note() {
    let text = format!(
        "{VULKAN}define i32 @rest(i32 %x, i32 %y) {{\n  %r = srem i32 %x, %y\n  ret i32 %r\n}}"
    );
    let flags = ["--target-env", "spv1.6"];
    assert_eq!(verify(&text, &flags)["verdict"], "undefined");
    let found = check(&text, &flags);
    assert_eq!((found.status, &found.json()[0]["code"]), (0, &json!("miscompile/undefined")));
}

#[test]
fn what_cannot_be_compared_is_not_run_and_says_why() {
    let mut reasons = String::new();
    for body in [
        "  %v = call i32 @elsewhere()",
        "  %a = alloca i32\n  %p = getelementptr i32, ptr %a, i32 1\n  store i32 0, ptr %p",
        "  %a = alloca i1\n  %c = load i1, ptr %a\n  br i1 %c, label %next, label %next\nnext:",
        "  %old = atomicrmw nand ptr addrspace(1) %out, i32 1 monotonic",
    ] {
        let verdict = verify(&(kernel(body) + "declare i32 @elsewhere()"), &[]);
        assert_eq!((&verdict["verdict"], &verdict["runs"]), (&json!("not-run"), &json!(0)));
        reasons += &format!("{}\n", verdict["reason"].as_str().unwrap());
    }
    expect![[r#"
        the IR has a call of the external function `@elsewhere`, which is not modelled (line 8)
        the IR accesses memory outside its object (line 10)
        the IR depends on an undefined value (line 10)
        the module has no valid SPIR-V (line 8: the backend cannot legalize `%old = atomicrmw nand`)
    "#]]
    .assert_eq(&reasons);
}

#[test]
fn a_function_that_is_no_entry_point_has_its_result_compared() {
    let text = "define float @mask(i1 %b) {\n  %r = sitofp i1 %b to float\n  ret float %r\n}";
    let notes = &check(text, &[]).json()[0]["notes"];
    assert_eq!(notes[0], "with %b = true the result is -1.0 in the IR, and 1.0 in the SPIR-V");
}

#[test]
fn inputs_are_steered_into_nested_conditions() {
    let mut body = String::new();
    for (level, wanted) in [1234, -77, 99999, 31337].into_iter().enumerate() {
        body += &format!(
            "  %p{level} = getelementptr i32, ptr addrspace(1) %in, i32 {level}
  %v{level} = load i32, ptr addrspace(1) %p{level}
  %c{level} = icmp eq i32 %v{level}, {wanted}
  br i1 %c{level}, label %in{level}, label %done
in{level}:
"
        );
    }
    let text = kernel(&(body + "  store i32 1, ptr addrspace(1) %out\n  br label %done\ndone:"));
    let verdict = run(&["verify", "-", "--format", "json"], &text).json()[0].clone();
    assert_eq!(verdict["reached"], verdict["instructions"]);
}

#[test]
fn a_seed_gives_the_same_result_on_any_number_of_threads() {
    let verify = |threads: &str, seed: &str| {
        let mut command = lens();
        command.args(["verify", "tests/miscompiles", "--runs", "100", "--seed", seed]);
        Ran::of(command.env("RAYON_NUM_THREADS", threads), "").stdout
    };
    let first = verify("1", "7");
    assert_eq!(first, verify("4", "7"));
    assert_ne!(first, verify("4", "8"));
}

#[test]
fn verify_exits_with_1_for_a_difference_and_with_2_if_it_cannot_compare() {
    assert_eq!(run(&["verify", "samples/tour/7-wrong-code.ll"], "").status, 1);
    run(&["verify", "samples/saxpy.ll", "--function", "daxpy"], "")
        .assert_refused("no function `@daxpy`");
    run(&["verify", "samples/blur.spvasm"], "").assert_refused("needs LLVM IR");
    run(&["verify", "samples/saxpy.ll", "--no-backend"], "")
        .assert_refused("no SPIR-V to compare with");
}

//! Other backends, `compare`, `reduce`, `--round-trip` and `--link`.

use std::process::Stdio;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{
    Folder, LLVM_VERSIONS, Ran, check, clang, files_in, kernels, lens, line_of, llc, marked_lines,
    output_of, run,
};

const SAXPY: &str = include_str!("../../samples/saxpy.ll");
/// No llc can compile this. It takes the place of a `%w` in [`kernels`].
const NAND: &str = "%w = atomicrmw nand ptr addrspace(1) %a, i32 %v monotonic";

fn backends() -> Vec<String> {
    let tools = LLVM_VERSIONS.map(llc).into_iter().chain([clang(23)]);
    let mut names: Vec<String> = tools.map(|tool| tool.path.display().to_string()).collect();
    names.push("llvm-spirv".to_owned());
    names
}

fn diff(backend: &str, text: &str) -> Value {
    run(&["diff", "-", "--format", "json", "--backend", backend], text).json()
}

#[test]
fn every_backend_maps_lines_and_says_who_it_is() {
    let names = ["LLVM 20.", "LLVM 21.", "LLVM 22.", "clang 23.", "llvm-spirv 19."];
    for (backend, name) in backends().iter().zip(names) {
        let diff = diff(backend, SAXPY);
        assert!(diff["backend"].as_str().unwrap().starts_with(name), "{diff}");
        let rows = diff["spirv"].as_array().unwrap();
        let row = rows.iter().find(|row| row["text"].as_str().unwrap().contains("OpFMul")).unwrap();
        assert_eq!(row["line"], 17, "{name}");
        assert_eq!(row["origin"], "exact", "{name}");
    }
}

#[test]
fn every_backend_has_its_failure_located() {
    let text = kernels(4).replace("%w = add i32 %v, 2", "%w = call i32 asm \"\", \"=r\"()");
    for backend in backends() {
        assert_eq!(
            check(&text, &["--backend", &backend]).error_lines(),
            [line_of(&text, " asm ")],
            "{backend}"
        );
    }
    let text = kernels(4).replace("%w = add i32 %v, 2", NAND);
    let found = check(&text, &["--backend", "llvm-spirv"]).json();
    assert_eq!(found[0]["line"], line_of(&text, NAND));
    assert_eq!(found[0]["source"], "llvm-spirv");
}

#[test]
fn a_backend_too_old_for_the_file_is_reported_as_that() {
    let text = SAXPY.replace("addrspace(1) %x, ptr", "addrspace(1) dead_on_return %x, ptr");
    for backend in ["llc-20", "llvm-spirv"] {
        let found = check(&text, &["--backend", backend]);
        assert_eq!(found.errors(), [(6, "backend/too-old".to_owned())]);
        // The message names the tool's exact version.
        let problems = found.problems_in(&text);
        assert!(problems.starts_with("line 6: dead_on_return\n"), "{problems}");
    }
    check(SAXPY, &["--backend", "llc-7"]).assert_refused("there is no program `llc-7`");
}

#[test]
fn compare_shows_a_failure_that_a_later_llvm_has_mended() {
    let case = "tests/cases/cast-llvm-used-constant.ll";
    let ran = run(
        &["compare", case, "--format", "json", "--backend", "llc-22", "--backend", "clang-23"],
        "",
    );
    assert_eq!(ran.status, 1);
    let backends = &ran.json()[0]["backends"];
    assert_eq!(backends[0]["verdict"], "fails");
    assert_eq!(backends[1]["verdict"], "valid");
}

#[test]
fn compare_uses_every_backend_unless_some_are_named() {
    let printed = run(&["compare", "samples/saxpy.ll"], "").stdout;
    assert!(printed.lines().filter(|line| line.ends_with("valid")).count() >= 5, "{printed}");
}

#[test]
fn compare_ignores_ids_and_order() {
    assert_ne!(diff("llc-21", SAXPY)["spirv"], diff("llc-22", SAXPY)["spirv"]);
    assert_eq!(run(&["compare", "-", "--backend", "llc-21"], SAXPY).status, 0);
}

#[test]
fn compare_shows_the_line_or_the_capability_that_changed() {
    let folder = Folder::new();
    let compare = |edit: &str| {
        run(&["compare", "-", "--format", "json", "--backend", &folder.llc_after(edit)], kernels(2))
    };
    assert_eq!(compare("").status, 0);

    let subtracts = compare("s/add i32 %v, 1/sub i32 %v, 1/").json();
    let spirv = json!([["%w = OpIAdd %i32 %v %i32_1"], ["%w = OpISub %i32 %v %i32_1"]]);
    assert_eq!(subtracts[0]["lines"], json!([{"line": 15, "spirv": spirv}]));

    let add_double = r"s/^define spir_kernel void @k0/@wide = addrspace(1) global double 1.0\n&/";
    let wider = compare(add_double).json();
    let float64 = json!({"name": "Float64", "declared": [false, true]});
    assert!(wider[0]["capabilities"].as_array().unwrap().contains(&float64), "{wider}");
}

/// Each pair of its variables, parameters, blocks and callees is declared alike.
const TWINS: &str = "\
@left = internal addrspace(3) global i32 undef
@right = internal addrspace(3) global i32 undef
define internal spir_func i32 @up(i32 %x) { %y = add i32 %x, 1 ret i32 %y }
define internal spir_func i32 @down(i32 %x) { %y = sub i32 %x, 1 ret i32 %y }
define spir_kernel void @gap(i32 %hi, i32 %lo, i1 %c, ptr addrspace(1) %o) {
  %d = sub i32 %hi, %lo
  store i32 %d, ptr addrspace(3) @left
  store i32 %lo, ptr addrspace(3) @right
  br i1 %c, label %yes, label %no
yes:
  %u = call spir_func i32 @up(i32 %hi)
  store i32 %u, ptr addrspace(1) %o
  ret void
no:
  %v = load i32, ptr addrspace(3) @left
  %w = call spir_func i32 @down(i32 %v)
  store i32 %w, ptr addrspace(1) %o, align 4
  ret void
}
";

/// The lines of [`TWINS`] on which llc differs from one that first applies the sed script `edit`.
fn lines_changed_by(edit: &str) -> Vec<u64> {
    let folder = Folder::new();
    let patched = folder.llc_after(edit);
    let ran = run(&["compare", "-", "--format", "json", "--no-run", "--backend", &patched], TWINS);
    let comparison = &ran.json()[0];
    assert_eq!(comparison["backends"][1]["verdict"], "valid", "{edit}: {comparison}");
    let lines = comparison["lines"].as_array().unwrap();
    assert_eq!(ran.status, i32::from(!lines.is_empty()), "{edit}: {ran:?}");
    lines.iter().map(|each| each["line"].as_u64().unwrap_or(0)).collect()
}

#[test]
fn compare_tells_apart_ids_that_are_declared_alike() {
    assert_eq!(lines_changed_by("s/sub i32 %hi, %lo/sub i32 %lo, %hi/"), [6]);
    assert_eq!(lines_changed_by("/= load/s/@left/@right/"), [15]);
    assert_eq!(lines_changed_by("/= call/s/@down/@up/"), [16]);
    assert_eq!(lines_changed_by("s/%o, align 4/%o, align 2/"), [17]);
    assert!(lines_changed_by("s/label %yes, label %no/label %no, label %yes/").contains(&9));
}

#[test]
fn compare_notices_the_order_of_instructions() {
    let lines = lines_changed_by("/store i32 %d/{h;d};/store i32 %lo/G");
    assert!(lines == [7] || lines == [8], "{lines:?}");
}

#[test]
fn compare_allows_any_renaming_and_any_order_of_declarations() {
    for edit in [
        "s/@left/@other/;s/%hi/%high/g;s/@up/@next/",
        "s/@left/@was/;s/@right/@left/;s/@was/@right/",
        "/^@left/{h;d};/^@right/G",
        "/^define.*@up/{h;d};/^define.*@down/G",
    ] {
        assert!(lines_changed_by(edit).is_empty(), "{edit}");
    }
}

#[test]
fn compare_does_not_take_the_translators_wrapper_for_the_kernel() {
    let printed = run(&["compare", "-", "--backend", "llvm-spirv"], SAXPY).stdout;
    assert!(printed.contains("OpFunctionCall %void %saxpy"), "{printed}");
    assert!(!printed.contains("OpFMul"), "{printed}");
}

#[test]
fn compare_shows_the_paths_of_backends_with_one_version() {
    let folder = Folder::new();
    let patched = folder.llc_after("s/sub i32 %hi, %lo/sub i32 %lo, %hi/");
    let printed = run(&["compare", "-", "--backend", &patched], TWINS).stdout;
    let stock = llc(22).path.display().to_string();
    assert!(printed.contains(&format!("({stock})")), "{printed}");
    let swapped = printed.lines().find(|line| line.ends_with("%d = OpISub %i32 %lo %hi"));
    assert!(swapped.is_some_and(|line| line.contains(&patched)), "{printed}");

    let printed = run(&["compare", "-", "--backend", "llc-21"], TWINS).stdout;
    assert!(!printed.contains(&stock), "{printed}");
}

#[test]
fn compare_lists_the_files_of_a_folder_that_a_patch_changes() {
    let folder = Folder::new();
    for (name, text) in [
        ("same.ll", kernels(1)),
        ("code.ll", SAXPY.to_owned()),
        ("verdict.ll", kernels(1).replace("%w = add i32 %v, 0", NAND)),
    ] {
        folder.file(&format!("tests/{name}"), text);
    }
    let patched = folder.llc_after("s/nand/and/;s/fmul/fdiv/");
    let compare = |flags: &[&str]| {
        let arguments = ["compare", "tests", "--backend", &patched];
        Ran::of(lens().current_dir(folder.path()).args(arguments).args(flags), "")
    };
    let ran = compare(&[]);
    assert!(ran.stdout.starts_with("tests/code.ll: valid → miscompiles\n"), "{ran:?}");

    let ran = compare(&["--no-run"]);
    let expected = "tests/code.ll: the code differs on 1 line\n\
                    tests/verdict.ll: fails → valid\n\
                    2 of 3 files changed";
    assert!(ran.stdout.starts_with(expected), "{ran:?}");
}

#[test]
fn each_case_reduces_with_its_fault_kept() {
    let error_codes = |text: &str| -> Vec<String> {
        check(text, &[]).errors().into_iter().map(|(_, code)| code).collect()
    };
    for path in files_in("tests/cases") {
        let name = path.to_str().unwrap();
        if !name.ends_with(".ll") || name.ends_with(".ok.ll") {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let ran = run(&["reduce", "-"], &text);
        assert_eq!(ran.status, 0, "{name}: {ran:?}");
        let reduced = ran.stdout;
        assert!(reduced.starts_with("; RUN: llc -mtriple="), "{name}: {reduced}");
        assert_eq!(error_codes(&reduced), error_codes(&text)[..1], "{name}: {reduced}");
        assert!(marked_lines(&reduced).is_empty(), "{name}: {reduced}");
        let has_new_poison = reduced.matches("poison").count() > text.matches("poison").count();
        assert!(!has_new_poison, "{name}: {reduced}");
    }
}

#[test]
fn a_fault_among_many_functions_reduces_to_a_few_lines_on_every_backend() {
    let text = kernels(300).replace("%w = add i32 %v, 200\n", "%w = call i32 asm \"\", \"=r\"()\n");
    for backend in backends() {
        let reduced = run(&["reduce", "-", "--backend", &backend], &text).stdout;
        assert!(reduced.lines().count() <= 10, "{reduced}");
        assert!(reduced.contains("@k200") && reduced.contains(" asm "), "{reduced}");
    }
}

#[test]
fn reduce_keeps_to_the_chosen_fault_and_writes_a_report() {
    let folder = Folder::new();
    let report = format!("{}/report.md", folder.path());
    let reduced =
        run(&["reduce", "samples/broken/three-faults.ll", "--line", "12", "--report", &report], "")
            .stdout;
    assert!(reduced.contains("atomicrmw nand") && !reduced.contains("fadd"), "{reduced}");
    let report = std::fs::read_to_string(report).unwrap();
    for part in
        [reduced.trim(), "Versions: LLVM 22.", "-filetype=obj test.ll", "in the pass \"Legalizer\""]
    {
        assert!(report.contains(part), "no `{part}` in\n{report}");
    }
    run(&["reduce", "samples/saxpy.ll"], "").assert_refused("nothing to reduce");
}

#[test]
fn an_interrupted_reduction_gives_the_best_so_far() {
    let folder = Folder::new();
    let text = kernels(40).replace("%w = add i32 %v, 20\n", &format!("{NAND}\n"));
    let input = folder.file("in.ll", text);
    let fifo = format!("{}/fifo", folder.path());
    output_of("mkfifo", &[&fifo], "");
    // Only the reduction makes a parameter of `%v`.
    let llc = folder.llc_that("i32 %v)", &format!("echo > '{fifo}'; exec sleep 600"));
    let child = lens()
        .args(["reduce", &input, "--llc", &llc])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    // This returns once the reduction has come that far.
    std::fs::read(&fifo).unwrap();
    output_of("kill", &["-INT", &child.id().to_string()], "");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let reduced = String::from_utf8(output.stdout).unwrap();
    assert!(reduced.contains(NAND) && !reduced.contains("@k21"), "{reduced}");
}

#[test]
fn a_round_trip_reports_the_call_whose_pointee_changed() {
    let text = "
declare spir_func float @_Z5fractfPf(float, ptr)
declare spir_func i32 @_Z3clzj(i32)
declare spir_func <4 x float> @_Z6vload4mPU3AS1f(i64, ptr addrspace(1))
define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  %whole = alloca float
  %part = call spir_func float @_Z5fractfPf(float %x, ptr %whole)
  %zeros = call spir_func i32 @_Z3clzj(i32 7)
  %four = call spir_func <4 x float> @_Z6vload4mPU3AS1f(i64 0, ptr addrspace(1) %p)
  ret void
}";
    expect![[r#"
        line 8: @_Z3clzj
          warning[builtin/round-trip]: `@_Z3clzj` comes back from SPIR-V as `@_Z3clzi`
        line 9: @_Z6vload4mPU3AS1f
          warning[builtin/round-trip]: `@_Z6vload4mPU3AS1f` comes back from SPIR-V as `@_Z6vload4mPU3AS1Kf`
    "#]].assert_eq(&check(text, &["--round-trip"]).problems_in(text));
    assert_eq!(check(SAXPY, &["--round-trip"]).stdout, "[]\n");
}

const LIBRARY: &str = "define spir_func void @fill(ptr addrspace(1) %p) {
  store float 1.0, ptr addrspace(1) %p
  ret void
}
define spir_func void @fine() {
  ret void
}
";

/// A kernel that calls `@fine`, and then makes these `calls`.
fn program(calls: &str) -> String {
    format!(
        "declare spir_func void @fill(ptr addrspace(1))
declare spir_func void @absent()
declare spir_func void @fine()
define spir_kernel void @k(ptr addrspace(1) %p) {{
  call spir_func void @fine()
{calls}  ret void
}}
"
    )
}

/// The problems of `text` when it is linked with [`LIBRARY`].
fn link(text: &str) -> String {
    let folder = Folder::new();
    folder.file("main.ll", text);
    folder.file("library.ll", LIBRARY);
    let arguments = ["check", "--link", "--format", "json", "main.ll", "library.ll"];
    Ran::of(lens().current_dir(folder.path()).args(arguments), "").problems_in(text)
}

#[test]
fn linking_reports_every_import_that_fails() {
    assert_eq!(link(&program("")), "");
    let calls =
        "  call spir_func void @fill(ptr addrspace(1) %p)\n  call spir_func void @absent()\n";
    expect![[r#"
        line 1: @fill
          error[call/mismatched-import]: `fill` is imported as `fn(ptr<CrossWorkgroup, u8>) -> void`, and library.ll:1 defines it as `fn(ptr<CrossWorkgroup, f32>) -> void`
        line 2: @absent
          error[call/unresolved-import]: no module defines `absent`
    "#]].assert_eq(&link(&program(calls)));
}

#[test]
fn linking_reports_a_symbol_that_is_lost() {
    let used = r#"@llvm.compiler.used = appending global [1 x ptr] [ptr @absent], section "llvm.metadata""#;
    expect![[r#"
        line 8: @llvm.compiler.used
          warning[global/used-list]: SPIR-V has no way to keep the symbols in `@llvm.compiler.used` alive
        line 8: @absent
          warning[global/lost-symbol]: `@absent` is listed in `@llvm.compiler.used`, and is gone after the backend
    "#]].assert_eq(&link(&(program("") + used)));
}

//! Other backends, `compare`, `reduce`, `--round-trip` and `--link`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::{
    Folder, LLVM_VERSIONS, Ran, check, clang, files_in, kernels, lens, line_of, llc, marked_lines,
    run,
};

const SAXPY: &str = include_str!("../../samples/saxpy.ll");
const NAND: &str = "%w = atomicrmw nand ptr addrspace(1) %a, i32 %v monotonic";

fn backends() -> Vec<String> {
    LLVM_VERSIONS
        .map(llc)
        .into_iter()
        .chain([clang(23)])
        .map(|tool| tool.path.display().to_string())
        .chain(["llvm-spirv".to_owned()])
        .collect()
}

#[test]
fn every_backend_maps_lines_and_says_who_it_is() {
    for (backend, name) in
        backends().iter().zip(["LLVM 20.", "LLVM 21.", "LLVM 22.", "clang 23.", "llvm-spirv 19."])
    {
        let diff = run(&["diff", "-", "--format", "json", "--backend", backend], SAXPY).json();
        let row = diff["spirv"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["text"].as_str().unwrap().contains("OpFMul"))
            .unwrap();
        assert!(
            diff["backend"].as_str().unwrap().starts_with(name)
                && row["line"] == 17
                && row["origin"] == "exact",
            "{diff}"
        );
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
    assert_eq!(
        (&found[0]["line"], &found[0]["source"]),
        (&json!(line_of(&text, NAND)), &json!("llvm-spirv"))
    );
}

#[test]
fn a_backend_too_old_for_the_file_is_reported_as_that() {
    let text = SAXPY.replace("addrspace(1) %x, ptr", "addrspace(1) dead_on_return %x, ptr");
    for backend in ["llc-20", "llvm-spirv"] {
        assert_eq!(
            check(&text, &["--backend", backend]).errors(),
            [(6, "backend/too-old".to_owned())]
        );
    }
    check(SAXPY, &["--backend", "llc-7"]).assert_refused("there is no program `llc-7`");
}

#[test]
fn compare_shows_a_failure_that_a_later_llvm_has_mended() {
    let ran = run(
        &[
            "compare",
            "tests/cases/cast-llvm-used-constant.ll",
            "--format",
            "json",
            "--backend",
            "llc-22",
            "--backend",
            "clang-23",
        ],
        "",
    );
    assert_eq!(
        (
            ran.status,
            &ran.json()[0]["backends"][0]["verdict"],
            &ran.json()[0]["backends"][1]["verdict"]
        ),
        (1, &json!("fails"), &json!("valid"))
    );
    assert!(
        run(&["compare", "samples/saxpy.ll"], "")
            .stdout
            .lines()
            .filter(|line| line.ends_with("valid"))
            .count()
            >= 5
    );
}

#[test]
fn compare_ignores_ids_and_order_and_shows_the_line_that_changed() {
    let folder = Folder::new();
    let compare = |edit: &str| {
        run(&["compare", "-", "--format", "json", "--backend", &folder.llc_after(edit)], kernels(2))
    };
    let [old, new] = ["llc-21", "llc-22"].map(|backend| {
        run(&["diff", "-", "--format", "json", "--backend", backend], SAXPY).json()["spirv"].clone()
    });
    assert!(old != new && run(&["compare", "-", "--backend", "llc-21"], SAXPY).status == 0);
    assert_eq!(compare("").status, 0);
    let changed = compare("s/add i32 %v, 1/sub i32 %v, 1/").json()[0]["lines"].clone();
    assert_eq!(
        changed,
        json!([{"line": 15, "spirv": [["%w = OpIAdd %i32 %v %i32_1"], ["%w = OpISub %i32 %v %i32_1"]]}])
    );
    let wider =
        compare("s/^define spir_kernel void @k0/@wide = addrspace(1) global double 1.0\\n&/")
            .json()[0]["capabilities"]
            .clone();
    assert!(
        wider.as_array().unwrap().contains(&json!({"name": "Float64", "declared": [false, true]})),
        "{wider}"
    );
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
    let ran = Ran::of(
        lens().current_dir(folder.path()).args([
            "compare",
            "tests",
            "--backend",
            &folder.llc_after("s/nand/and/;s/fmul/fdiv/"),
        ]),
        "",
    );
    assert!(
        ran.stdout.starts_with(
            "tests/code.ll: the code differs on 1 line\ntests/verdict.ll: fails → valid\n2 of 3 files changed"
        ),
        "{ran:?}"
    );
}

#[test]
fn each_case_reduces_with_its_fault_kept() {
    let cases = files_in("tests/cases").into_iter().filter(|path| {
        path.extension().unwrap() == "ll" && !path.to_str().unwrap().ends_with(".ok.ll")
    });
    for path in cases {
        let text = std::fs::read_to_string(&path).unwrap();
        let (fault, reduced) = (check(&text, &[]).errors().remove(0), run(&["reduce", "-"], &text));
        assert!(
            reduced.status == 0 && reduced.stdout.starts_with("; RUN: llc -mtriple="),
            "{path:?}: {reduced:?}"
        );
        let codes: Vec<_> =
            check(&reduced.stdout, &[]).errors().into_iter().map(|each| each.1).collect();
        assert_eq!(codes, [fault.1], "{path:?}: {}", reduced.stdout);
        assert!(
            marked_lines(&reduced.stdout).is_empty()
                && reduced.stdout.matches("poison").count() <= text.matches("poison").count()
        );
    }
}

#[test]
fn a_fault_among_many_functions_reduces_to_a_few_lines_on_every_backend() {
    let text = kernels(300).replace("%w = add i32 %v, 200\n", "%w = call i32 asm \"\", \"=r\"()\n");
    for backend in backends() {
        let reduced = run(&["reduce", "-", "--backend", &backend], &text).stdout;
        assert!(
            reduced.lines().count() <= 10 && reduced.contains("@k200") && reduced.contains(" asm "),
            "{reduced}"
        );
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
    assert!(
        [
            reduced.trim(),
            "Versions: LLVM 22.",
            "-filetype=obj test.ll",
            "in the pass \"Legalizer\""
        ]
        .iter()
        .all(|part| report.contains(part)),
        "{report}"
    );
    run(&["reduce", "samples/saxpy.ll"], "").assert_refused("nothing to reduce");
}

#[test]
fn an_interrupted_reduction_gives_the_best_so_far() {
    let folder = Folder::new();
    let (input, signal) = (
        folder.file("in.ll", kernels(40).replace("%w = add i32 %v, 20\n", &format!("{NAND}\n"))),
        format!("{}/signal", folder.path()),
    );
    crate::support::output_of("mkfifo", &[&signal], "");
    // Only the reduction makes a parameter of `%v`.
    let llc = folder.llc_that("i32 %v)", &format!("echo > '{signal}'; exec sleep 600"));
    let child = lens()
        .args(["reduce", &input, "--llc", &llc])
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(std::fs::File::open(&signal).unwrap()).read_line(&mut String::new()).unwrap();
    crate::support::output_of("kill", &["-INT", &child.id().to_string()], "");
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.code() == Some(130) && text.contains(NAND) && !text.contains("@k21"),
        "{text}"
    );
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
  %zeros = call spir_func i32 @_Z3clzj(i32 7) ; fault
  %four = call spir_func <4 x float> @_Z6vload4mPU3AS1f(i64 0, ptr addrspace(1) %p) ; fault
  ret void
}";
    let found: Vec<Value> = check(text, &["--round-trip"])
        .diagnostics()
        .into_iter()
        .filter(|each| each["code"] == "builtin/round-trip")
        .collect();
    assert_eq!(
        found.iter().map(|each| each["line"].as_u64().unwrap() as u32).collect::<Vec<_>>(),
        marked_lines(text),
        "{found:#?}"
    );
    assert_eq!(found[0]["message"], "`@_Z3clzj` comes back from SPIR-V as `@_Z3clzi`");
    assert_eq!(check(SAXPY, &["--round-trip"]).stdout, "[]\n");
}

#[test]
fn linking_reports_every_import_that_fails_and_every_symbol_that_is_lost() {
    let folder = Folder::new();
    let library = folder.file("library.ll", "define spir_func void @fill(ptr addrspace(1) %p) {\n  store float 1.0, ptr addrspace(1) %p\n  ret void\n}\ndefine spir_func void @fine() {\n  ret void\n}\n");
    let link = |text: &str| {
        run(&["check", "--link", "--format", "json", &folder.file("main.ll", text), &library], "")
    };
    let program = |calls: &str| {
        format!(
            "declare spir_func void @fill(ptr addrspace(1))\ndeclare spir_func void @absent()\ndeclare spir_func void @fine()\ndefine spir_kernel void @k(ptr addrspace(1) %p) {{\n  call spir_func void @fine()\n{calls}  ret void\n}}\n"
        )
    };
    let failed = link(&program(
        "  call spir_func void @fill(ptr addrspace(1) %p)\n  call spir_func void @absent()\n",
    ));
    assert_eq!(
        failed.errors(),
        [(1, "call/mismatched-import".to_owned()), (2, "call/unresolved-import".to_owned())]
    );
    assert!(failed.stdout.contains("library.ll:1 defines it as"), "{failed:?}");
    assert_eq!(link(&program("")).stdout, "[]\n");
    let kept = "@llvm.compiler.used = appending global [1 x ptr] [ptr @absent], section \"llvm.metadata\"\n";
    let lost = link(&(program("") + kept)).diagnostics();
    assert!(
        lost.iter().any(|each| each["code"] == "global/lost-symbol" && each["line"] == 8),
        "{lost:#?}"
    );
}

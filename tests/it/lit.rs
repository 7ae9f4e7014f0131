//! `test`: lit's verdicts, the diagnostics of checks, and writing checks.

use std::fs;

use crate::support::{Folder, MISCOMPILED, Ran, check, files_in, lens, root, run};

const INCREMENT: &str = include_str!("../../samples/lit/increment.ll");
const BODY: &str = "\
define spir_kernel void @gap(i32 %hi, i32 %lo, ptr addrspace(1) %o) {
  %d = sub i32 %hi, %lo
  store i32 %d, ptr addrspace(1) %o
  ret void
}
";
const LLC: &str = "llc -O0 -mtriple=spirv64 %s";

/// Runs `test` on a file with this text.
fn test(text: &str, flags: &[&str]) -> Ran {
    let path = Folder::new();
    run(&[&["test", &path.file("a test.ll", text)], flags].concat(), "")
}

/// The verdict of a test with these directives above [`BODY`]. `LLC` in them compiles it.
fn verdict(directives: &[&str]) -> String {
    let header: String = directives.iter().map(|line| format!("; {line}\n")).collect();
    verdict_in(&test(&(header.replace("LLC", LLC) + BODY), &[]))
}

fn verdict_in(ran: &Ran) -> String {
    let all = format!("{}{}", ran.stdout, ran.stderr);
    let summary = all.lines().find_map(|line| line.strip_prefix("1 test: 1 "));
    summary.unwrap_or_else(|| panic!("{ran:?}")).trim_end_matches('.').to_owned()
}

#[test]
fn each_example_has_its_verdict() {
    let expected = [
        ("negative.ll", "passed", vec![]),
        ("opt.ll", "passed", vec![]),
        ("second-run-line.ll", "failed", vec![2]),
        ("stale-check.ll", "failed", vec![3]),
        ("stop-after.ll", "passed", vec![]),
        ("verify-machineinstrs.ll", "failed", vec![1]),
        ("xfail.ll", "failed as expected", vec![]),
    ];
    assert_eq!(files_in("tests/lit").len(), expected.len());
    for (name, verdict, lines) in expected {
        let path = format!("tests/lit/{name}");
        let ran = run(&["test", &path], "");
        assert_eq!((&*verdict_in(&ran), ran.status), (verdict, (verdict == "failed").into()));
        assert_eq!(run(&["test", &path, "--format", "json"], "").error_lines(), lines, "{name}");
    }
}

#[test]
fn the_verdicts_are_lits() {
    let cases: [(&[&str], &str); 16] = [
        (&["RUN: LLC \\", "RUN: -o - | FileCheck %s", "CHECK: OpISub"], "passed"),
        (&["RUN: LLC -o %t", "RUN: FileCheck %s < %t", "CHECK: OpISub"], "passed"),
        (&["RUN: LLC -o %t && FileCheck %s --input-file=%t", "CHECK-NOT: OpISub"], "failed"),
        (&["RUN: LLC -filetype=obj -o - | spirv-val", "XFAIL: *"], "passed unexpectedly"),
        (&["RUN: not LLC -o -"], "failed"),
        (&["RUN: not --crash LLC -o -"], "failed"),
        (&["RUN: false | true"], "failed"),
        (&["RUN: false || true"], "passed"),
        (&["RUN: false", "XFAIL: no-such-feature"], "failed"),
        (&["RUN: false", "REQUIRES: spirv-tools && no-such-feature"], "unsupported"),
        (&["RUN: false", "UNSUPPORTED: target={{.*}}"], "unsupported"),
        (&["RUN: %if no-such-feature %{ false %} %else %{ true %}"], "passed"),
        (&["RUN: %if spirv-tools %{ false %}"], "failed"),
        (
            &["DEFINE: %{it} = true", "RUN: %{it}", "REDEFINE: %{it} = false", "RUN: not %{it}"],
            "passed",
        ),
        (&["RUN: true", "END.", "RUN: false"], "passed"),
        (&["RUN: true \\"], "failed"),
    ];
    for (directives, expected) in cases {
        assert_eq!(verdict(directives), expected, "{directives:?}");
    }
}

#[test]
fn a_feature_can_be_given() {
    let text = "; REQUIRES: my-device\n; RUN: true\n";
    assert_eq!(verdict_in(&test(text, &["--feature", "my-device"])), "passed");
}

#[test]
fn a_check_in_a_part_fails_on_its_line_of_the_whole() {
    let text = format!(
        "; RUN: split-file %s %t\n\
         ; RUN: llc -O0 -mtriple=spirv64 %t/a.ll -o - | FileCheck %t/a.ll\n\
         ;--- a.ll\n; CHECK: OpIMul\n{BODY}"
    );
    assert_eq!(test(&text, &["--format", "json"]).errors(), [(4, "test/check".to_owned())]);
}

#[test]
fn a_failing_check_says_what_it_wanted_and_what_came_nearest() {
    let text = INCREMENT.replace("OpIAdd", "OpISub");
    let found = test(&text, &["--format", "json"]).diagnostics();
    let [failure] = &found[..] else { panic!("{found:?}") };
    let (message, notes) = (failure["message"].as_str().unwrap(), failure["notes"].to_string());
    assert_eq!(failure["line"], 8);
    assert!(message.contains("OpISub %") && !message.contains("Word"), "{message}");
    assert!(notes.contains("the search began in line") && notes.contains("OpIAdd"), "{notes}");
    let related: Vec<_> =
        failure["related"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert_eq!(related, [1, 11]);
    assert_eq!(check(&text, &[]).status, 0);
}

#[test]
fn a_note_does_not_name_the_temporary_folder() {
    let ran = test("; RUN: echo %t | FileCheck %s\n; CHECK: absent\n", &["--format", "json"]);
    let notes = ran.diagnostics()[0]["notes"].to_string();
    assert!(notes.contains("`Output/a test.ll.tmp`"), "{notes}");
}

#[test]
fn dead_directives_need_no_tool() {
    let ran = run(&["test", "tests/lit/stale-check.ll", "--no-backend", "--format", "json"], "");
    let codes: Vec<_> = ran.diagnostics().iter().map(|each| each["code"].clone()).collect();
    assert_eq!(codes, ["test/not-run", "test/undefined-capture", "test/misspelt"]);
}

#[test]
fn a_line_that_may_not_run_is_named_and_writes_nothing() {
    let folder = Folder::new();
    let outside = format!("{}/written", folder.path());
    for (command, reason) in [
        (format!("touch {outside}"), "`touch` is not among the programs"),
        (format!("{LLC} -o {outside}"), "neither a temporary file"),
        (format!("{LLC} -o={outside}"), "neither a temporary file"),
        (format!("echo > {outside}"), "neither a temporary file"),
        (format!("{LLC} -load={outside}"), "is not among the arguments"),
        (format!("{LLC} -time-trace-file {outside}"), "is not among the arguments"),
        (format!("{LLC} @{outside}"), "is not among the arguments"),
        ("echo > %S/../written".to_owned(), "neither a temporary file"),
        ("%clang %s".to_owned(), "only lit's configuration knows"),
    ] {
        let path = folder.file("tests/a.ll", format!("; RUN: {command}\n{BODY}"));
        let ran = run(&["test", &path], "");
        assert_eq!((&*verdict_in(&ran), ran.status), ("not run", 2), "{command}");
        assert!(ran.stdout.contains(reason), "{ran:?}");
        assert!(!fs::exists(&outside).unwrap(), "{command}");
    }
}

#[test]
fn a_test_changes_only_copies() {
    let folder = Folder::new();
    let beside = folder.file("Inputs/data", "kept\n");
    let text = "; RUN: cat %S/Inputs/data | count 1\n; RUN: echo > %S/Inputs/data\n; RUN: rm %s\n";
    let path = folder.file("a.ll", text);
    assert_eq!(verdict_in(&run(&["test", folder.path()], "")), "passed");
    assert_eq!([beside, path].map(|file| fs::read_to_string(file).unwrap()), ["kept\n", text]);
}

#[test]
fn a_missing_file_check_is_said_once() {
    let mut command = lens();
    command.args(["test", "tests/lit", "samples/lit"]).env("SPIRV_LENS_FILECHECK", "/no/such");
    let ran = Ran::of(&mut command, "");
    assert_eq!(ran.stderr.matches("SPIRV_LENS_FILECHECK").count(), 1, "{ran:?}");
    assert!(ran.stdout.contains("not run: samples/lit/increment.ll"), "{ran:?}");
}

#[test]
fn machine_ir_is_refused() {
    let folder = Folder::new();
    run(&["test", &folder.file("a.mir", "# RUN: true\n")], "").assert_refused("machine IR");
}

#[test]
fn a_test_saved_on_windows_passes() {
    assert_eq!(
        verdict_in(&test(&format!("\u{feff}{}", INCREMENT.replace('\n', "\r\n")), &[])),
        "passed"
    );
}

/// The text after `test --update`, which has to succeed.
fn updated(text: &str) -> String {
    let folder = Folder::new();
    let path = folder.file("a.ll", text);
    let ran = run(&["test", "--update", &path], "");
    assert_eq!((&*verdict_in(&ran), ran.status), ("passed", 0), "{ran:?}");
    fs::read_to_string(path).unwrap()
}

#[test]
fn written_checks_have_names_and_change_nothing_else() {
    let stale = INCREMENT.replace("OpIAdd", "OpISub").replace('\n', "\r\n");
    let new = updated(&stale);
    let others = |text: &str| -> String {
        text.split_inclusive('\n').filter(|line| !line.starts_with("; CHECK")).collect()
    };
    assert_eq!(others(&new), others(&stale));
    assert!(new.contains("; CHECK-DAG: %[[#i32:]] = OpTypeInt 32 0{{$}}\r\n"), "{new}");
    assert!(new.contains("%[[#next:]] = OpIAdd %[[#i32]] %[[#n]] %[[#i32_1]]\r\n"), "{new}");
    assert_eq!(updated(&new), new);
}

#[test]
fn written_checks_pass_for_a_kernel_and_a_shader() {
    for sample in ["saxpy.ll", "tour/5-structured-control-flow.ll"] {
        let text = fs::read_to_string(root().join("samples").join(sample)).unwrap();
        assert!(updated(&text).contains("; CHECK-NEXT: OpFunctionEnd"), "{sample}");
    }
}

#[test]
fn written_checks_notice_swapped_operands() {
    let folder = Folder::new();
    let swapping = folder.llc_after("s/sub i32 %hi, %lo/sub i32 %lo, %hi/");
    assert_eq!(verdict_in(&test(&updated(BODY), &["--llc", &swapping])), "failed");
}

#[test]
fn wrong_and_invalid_output_is_not_recorded() {
    let recursive = "target triple = \"spirv1.6-unknown-vulkan1.3-compute\"\n\
                     define void @main() #0 {\n  call void @main()\n  ret void\n}\n\
                     attributes #0 = { \"hlsl.numthreads\"=\"1,1,1\" \"hlsl.shader\"=\"compute\" }\n";
    for (text, cause) in
        [(MISCOMPILED, "the output is wrong"), (recursive, "the output is invalid")]
    {
        let folder = Folder::new();
        let path = folder.file("a.ll", text);
        run(&["test", "--update", &path], "").assert_refused(cause);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn a_reduction_keeps_the_failing_check() {
    let text = format!("{}{BODY}", INCREMENT.replace("OpIAdd", "OpIMul"));
    let reduced = run(&["reduce", "-"], text).stdout;
    assert!(reduced.contains("add i32") && !reduced.contains("@gap"), "{reduced}");
    let found = test(&reduced, &["--format", "json"]).diagnostics();
    assert!(found[0]["message"].as_str().unwrap().contains("OpIMul"), "{found:?}");
}

#[test]
fn a_reduced_miscompile_fails_until_the_backend_is_mended() {
    let reduced = run(&["reduce", "-"], MISCOMPILED).stdout;
    assert_eq!(verdict_in(&test(&reduced, &[])), "failed");
    let folder = Folder::new();
    let mended =
        folder.llc_after("s/sitofp i1 (%[a-z]+) to float/select i1 \\1, float -1.0, float 0.0/");
    assert_eq!(verdict_in(&test(&reduced, &["--llc", &mended])), "passed", "{reduced}");
}

//! What every command shares: input, output and exit status.

use expect_test::expect;
use serde_json::json;

use crate::support::{Folder, Ran, check, lens, llc, run};

const BROKEN: &str = include_str!("../../samples/broken/three-faults.ll");
const SAXPY: &str = include_str!("../../samples/saxpy.ll");

#[test]
fn json_counts_columns_in_characters() {
    let text = "define void @f(ptr %\"é\") {\n  store i32 0, ptr %\"é\" x\n  ret void\n}";
    let expected = json!([{
        "file": "<stdin>", "line": 2, "column": 25, "end_line": 2, "end_column": 26, "severity": "error",
        "code": "syntax/parse", "message": "expected `,` or the end of the instruction, found `x`",
        "source": "spirv-lens", "silent": false, "notes": [], "remedies": [], "related": [], "fixes": [],
        "origin": null,
    }]);
    assert_eq!(check(text, &["--no-backend"]).json(), expected);
}

#[test]
fn a_folder_is_reported_in_order_and_left_as_it_was() {
    let folder = Folder::new();
    let scratch = Folder::new();
    let files =
        [folder.file("a b/é.LL", BROKEN), folder.file("ok.ll", SAXPY), folder.file("z.ll", "x")];
    folder.file("notes.txt", "x");
    let ran = Ran::of(
        lens().args(["check", folder.path(), "--format", "json"]).env("TMPDIR", scratch.path()),
        "",
    );
    let named: Vec<_> = ran.diagnostics().iter().map(|each| each["file"].clone()).collect();
    assert_eq!(named, [0, 0, 0, 2].map(|index| json!(files[index])));
    assert_eq!(std::fs::read_to_string(&files[0]).unwrap(), BROKEN);
    assert_eq!(std::fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_result() {
    let windows = format!("\u{FEFF}{}", BROKEN.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = check(BROKEN, &[]).stdout.replace(r"\n", r"\r\n");
    for bytes in [windows.as_bytes(), &utf16] {
        assert_eq!(run(&["check", "-", "--format", "json"], bytes).stdout, expected);
    }
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let ran =
        run(&["check", "missing.ll", "samples/broken/three-faults.ll", "--format", "json"], "");
    ran.assert_refused("cannot read missing.ll");
    assert_eq!(ran.errors().len(), 3);
}

#[test]
fn bad_input_names_its_cause() {
    run(&["check", "--no-backend", "-"], b"\x7fELF\0\0").assert_refused("binary file");
    run(&["check", "-"], b"BC\xC0\xDE").assert_refused("llvm-dis");
    run(&["diff", "samples"], "").assert_refused("is a folder");
    check(SAXPY, &["--triple", "x86_64"]).assert_refused("not a SPIR-V triple");
    check(SAXPY, &["-O", "7"]).assert_refused("not an optimisation level");
    check(SAXPY, &["--target-env", "metal"]).assert_refused("not a target environment");
    check(SAXPY, &["--spirv-ext", "+SPV_NO_such"]).assert_refused("SPV_NO_such");
    check(SAXPY, &["--timeout", "0"]).assert_refused("above 0");
    check(SAXPY, &["--llc", "/no/such/llc"])
        .assert_refused("there is no program `/no/such/llc`. Install LLVM");
}

#[test]
fn an_llc_without_the_target_is_refused() {
    let folder = Folder::new();
    let llc = folder
        .script("llc", "printf 'LLVM version 19.1.7\\n  Registered Targets:\\n    x86 - X86\\n'");
    check(SAXPY, &["--llc", &llc])
        .assert_refused("(LLVM 19.1.7) was built without the SPIR-V target");
}

#[test]
fn an_old_validator_is_a_warning_and_no_fault_of_the_file() {
    let folder = Folder::new();
    let script = "[ $1 = --version ] && echo SPIRV-Tools v2019.1 && exit
                  echo 'error: line 0: Invalid opcode: 61' >&2
                  exit 1";
    let ran = check(SAXPY, &["--spirv-val", &folder.script("spirv-val", script)]);
    assert_eq!(ran.status, 0);
    expect![[r#"
        line 2: target triple = "spirv64-unknown-unknown"
          warning[backend/old-validator]: spirv-val is too old for this module, so the output is not validated
    "#]].assert_eq(&ran.problems_in(SAXPY));
}

#[test]
fn text_from_a_file_cannot_drive_the_terminal() {
    let text = "define spir_kernel void @\"\x1b[2J\"(ptr %\"\x1b[31m\") {
  atomicrmw nand ptr %\"\x1b[31m\", i32 1 monotonic ; \x1b]0;x\x07
  ret void
}";
    for command in ["check", "types", "diff"] {
        let ran = Ran::of(lens().args([command, "-"]).env("CLICOLOR_FORCE", "1"), text);
        assert_eq!(ran.status, 1);
        assert!(!ran.stdout.contains("\x1b[2J") && !ran.stdout.contains("\x1b]"), "{ran:?}");
    }
}

#[test]
fn doctor_lists_the_tools_and_the_remedy() {
    let ran = run(&["doctor"], "");
    assert!(ran.status == 0 && ran.stdout.contains(&format!("llc: {}", llc(22))), "{ran:?}");
    let ran = run(&["doctor", "--spirv-val", "/no/such"], "");
    assert!(ran.status == 1 && ran.stdout.contains("Install a recent SPIRV-Tools"), "{ran:?}");
}

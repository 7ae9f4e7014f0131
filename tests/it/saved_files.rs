//! Files as people save them, and as LLVM's own tests are written.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Folder, check, llc, marked_lines, output_of, run};

const IR: &str = include_str!("../../samples/broken/three-faults.ll");
const ASSEMBLY: &str = include_str!("../../samples/broken/three-faults.spvasm");

/// As Windows saves it.
fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Each with the same text at the same places.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let latin1 = [b"; caf\xE9 ", &text.as_bytes()[2..]].concat();
    let plain = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{FEFF}{text}"),
        text.replace("\n  ", "\n\t\t"),
        text.trim_end().to_owned(),
    ];
    plain.map(String::into_bytes).into_iter().chain([utf16(text), latin1]).collect()
}

#[test]
fn each_variant_has_the_diagnostics_of_the_clean_file() {
    for (text, name) in [(IR, "my shaders/é à.LL"), (ASSEMBLY, "my shaders/é à.SPVASM")] {
        let clean = diagnostics_of(name, text.as_bytes());
        assert_eq!(clean.len(), 3);
        for bytes in variants(text) {
            assert_eq!(diagnostics_of(name, &bytes), clean);
        }
    }
}

/// Without the fixes, whose text follows the file's line breaks and indentation.
fn diagnostics_of(name: &str, bytes: &[u8]) -> Vec<[Value; 6]> {
    let folder = Folder::new();
    let found = run(&["check", &folder.file(name, bytes), "--format", "json"], "").diagnostics();
    let keys = ["line", "column", "end_column", "code", "message", "notes"];
    found.iter().map(|each| keys.map(|key| each[key].clone())).collect()
}

#[test]
fn a_space_from_a_web_page_is_named() {
    let folder = Folder::new();
    for (name, text) in
        [("a.ll", "declare\u{A0}void @f()"), ("a.spvasm", "OpCapability\u{A0}Shader")]
    {
        let found = run(&["check", &folder.file(name, text), "--format", "json"], "").diagnostics();
        assert!(found[0]["message"].as_str().unwrap().contains("<U+00A0>"), "{found:?}");
    }
}

#[test]
fn fixing_changes_no_other_byte_or_refuses() {
    let folder = Folder::new();
    let fix = |bytes: &[u8]| {
        let path = folder.file("a.spvasm", bytes);
        (run(&["check", "--fix", "--no-backend", &path], "").status, std::fs::read(path).unwrap())
    };
    let (_, fixed) = fix(ASSEMBLY.as_bytes());
    let fixed = String::from_utf8(fixed).unwrap();
    assert!(fixed.contains("OpCapability Int64"));
    for (before, expected) in variants(ASSEMBLY).into_iter().zip(variants(&fixed)) {
        let (status, after) = fix(&before);
        let shown = String::from_utf8_lossy(&after);
        if status == 2 {
            assert!(str::from_utf8(&before).is_err(), "UTF-8 was refused:\n{shown}");
            assert!(after == before, "{shown}");
        } else {
            assert_eq!(status, 1, "{shown}");
            assert!(after == expected, "{shown}");
        }
    }
}

#[test]
fn bitcode_is_read_through_llvm_dis_and_never_changed() {
    let folder = Folder::new();
    let bitcode = output_of(llc(22).companion("llvm-as").unwrap().path, &["-", "-o", "-"], IR);
    let path = folder.file("a.bc", &bitcode);
    assert_eq!(run(&["check", &path, "--fix", "--format", "json"], "").errors().len(), 3);
    assert_eq!(std::fs::read(&path).unwrap(), bitcode);
    run(&["check", &folder.file("cut.bc", &bitcode[..40])], "").assert_refused("llvm-dis");
}

const ATOMIC: &str = "define spir_kernel void @k(ptr addrspace(1) %p) {
  %v = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic ; fault
  ret void
}
";

#[test]
fn the_user_picks_a_run_line() {
    let run_lines = r"; RUN: llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s
; RUN: %if spirv-tools %{ llc -mtriple=spirv32 \
; RUN:   --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o - -filetype=obj | spirv-val %}
";
    let text = format!("{run_lines}{ATOMIC}");
    assert_eq!(check(&text, &[]).error_lines(), marked_lines(&text));
    assert_eq!(check(&text, &["--run-line", "2"]).json(), json!([]));
    check(&text, &["--run-line", "3"]).assert_refused("no RUN line 3 for llc: the file has 2");
}

#[test]
fn each_part_of_a_split_file_is_its_own_module_with_its_own_flags() {
    let unmarked = ATOMIC.replace(" ; fault", "");
    let text = format!(
        "; RUN: split-file %s %t
; RUN: llc -mtriple=spirv64 --spirv-ext=+SPV_EXT_shader_atomic_float_add %t/with.ll
; RUN: cd %t && llc -mtriple=spirv64 without.ll
;--- with.ll
{unmarked}
;--- expected.txt
no IR
;--- without.ll
{ATOMIC}"
    );
    for flags in [&[][..], &["--no-backend"], &["--run-line", "2"]] {
        assert_eq!(check(&text, flags).error_lines(), marked_lines(&text));
    }
    assert_eq!(check(&text, &["--run-line", "1"]).status, 0);
    assert!(run(&["diff", "-"], &text).stdout.contains("OpAtomicFAddEXT"));
}

#[test]
fn a_part_past_the_limit_is_named() {
    let padding = format!("; {}\n", "x".repeat(1 << 20));
    let parts: String = (0..66).map(|number| format!(";--- {number}.ll\n")).collect();
    let text = format!("; RUN: split-file %s %t\n{padding}{parts}");
    let problems = check(&text, &["--no-backend"]).problems_in(&text);
    expect![[r#"
        line 67: ;--- 64.ll
          warning[backend/unfinished]: this part is not checked: the file has too many parts for its size
        line 68: ;--- 65.ll
          warning[backend/unfinished]: this part is not checked: the file has too many parts for its size
    "#]].assert_eq(&problems);
}

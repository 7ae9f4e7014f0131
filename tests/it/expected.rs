//! Faults that a lit test expects, or never gets to.

use expect_test::expect;

use crate::support::{Folder, check, run};

/// llc refuses it without an extension.
const FLOAT_ATOMIC: &str = "define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  ret void
}
";

/// How the fault of `FLOAT_ATOMIC` is shown under these lines: its severity and its first note.
fn shown_under(head: &str, flags: &[&str]) -> String {
    let diagnostics = check(&format!("{head}\n{FLOAT_ATOMIC}"), flags).diagnostics();
    let fault = diagnostics.iter().find(|each| each["code"] == "capability/float-atomic").unwrap();
    match fault["severity"].as_str().unwrap() {
        "error" => "error".to_owned(),
        severity => format!("{severity}: {}", fault["notes"][0].as_str().unwrap()),
    }
}

#[test]
fn a_fault_is_shown_as_the_test_takes_it() {
    let mut shown = String::new();
    for head in [
        "; RUN: llc -O0 %s",
        "; RUN: not llc -O0 %s",
        "; RUN: not --crash llc -O0 %s",
        "; RUN: llc -O0 %s | not FileCheck %s",
        "; RUN: llc -O0 %s | not spirv-val",
        "; RUN: llc -O0 %s\n; XFAIL: *",
        "; RUN: llc -O0 -stop-after=irtranslator %s",
        "; RUN: opt -S -passes=verify %s",
        "; RUN: opt -O2 %s | llc -O0",
    ] {
        let with_tools = shown_under(head, &[]);
        assert_eq!(with_tools, shown_under(head, &["--no-backend"]), "{head}");
        shown += &format!("{head}\n    {with_tools}\n");
    }
    expect![[r#"
        ; RUN: llc -O0 %s
            error
        ; RUN: not llc -O0 %s
            note: the test expects llc to fail
        ; RUN: not --crash llc -O0 %s
            note: the test expects llc to fail
        ; RUN: llc -O0 %s | not FileCheck %s
            error
        ; RUN: llc -O0 %s | not spirv-val
            error
        ; RUN: llc -O0 %s
        ; XFAIL: *
            note: the test is expected to fail
        ; RUN: llc -O0 -stop-after=irtranslator %s
            note: the test does not get this far: it has `-stop-after=irtranslator`
        ; RUN: opt -S -passes=verify %s
            note: the test does not get this far: its opt writes no SPIR-V
        ; RUN: opt -O2 %s | llc -O0
            warning: the test compiles what opt makes of the file, which may not have this fault
    "#]]
    .assert_eq(&shown);
}

#[test]
fn a_slip_of_the_pen_is_not_what_a_test_expects() {
    for head in ["; RUN: not llc -O0 %s", "; XFAIL: *"] {
        let text = format!("{head}\ndefine i32 @f() {{\n  ret i32 %nothing\n}}\n");
        assert_eq!(check(&text, &[]).error_lines(), [3], "{head}");
    }
}

#[test]
fn stopping_early_is_no_excuse_for_a_fault_before_that() {
    let text = "; RUN: llc -O0 -stop-after=instruction-select %s
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %old = atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
          ret void
        }";
    assert_eq!(check(text, &[]).error_lines(), [3]);
    assert!(check(&text.replace("instruction-select", "irtranslator"), &[]).errors().is_empty());
}

#[test]
fn fixing_leaves_a_test_as_it_is_meant() {
    let folder = Folder::new();
    for head in [
        "; RUN: not llc -O0 %s\n; RUN: llc -O0 --spirv-ext=+SPV_EXT_shader_atomic_float_add %s",
        "; RUN: llc -O0 %s\n; RUN: not llc -O0 -mtriple=spirv32 %s",
        "; RUN: llc -O0 %s\n; XFAIL: *",
        "; RUN: llvm-as %s -o %t.bc\n; RUN: llvm-spirv %t.bc",
        "; RUN: llvm-as %s | llvm-dis",
    ] {
        let text = format!("{head}\n{FLOAT_ATOMIC}");
        let file = folder.file("a.ll", &text);
        run(&["check", "--fix", &file], "");
        assert_eq!(std::fs::read_to_string(file).unwrap(), text);
    }
}

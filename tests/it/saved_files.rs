//! Files as people save them, and as LLVM's own tests are written.

use serde_json::{Value, json};

use crate::support::{Folder, check, llc, marked_lines, output_of, run};

const IR: &str = include_str!("../../samples/broken/three-faults.ll");
const ASSEMBLY: &str = include_str!("../../samples/broken/three-faults.spvasm");

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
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
    let folder = Folder::new();
    for (text, name) in [(IR, "my shaders/é à.LL"), (ASSEMBLY, "my shaders/é à.SPVASM")] {
        let summary = |bytes: &[u8]| {
            let found =
                run(&["check", &folder.file(name, bytes), "--format", "json"], "").diagnostics();
            found
                .iter()
                .map(|each| {
                    ["line", "column", "end_column", "code", "message", "notes"]
                        .map(|key| each[key].clone())
                })
                .collect::<Vec<[Value; 6]>>()
        };
        let clean = summary(text.as_bytes());
        assert_eq!(clean.len(), 3);
        variants(text).iter().for_each(|bytes| assert_eq!(summary(bytes), clean));
    }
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
        (run(&["check", "--fix", &path], "").status, std::fs::read(path).unwrap())
    };
    let fixed = String::from_utf8(fix(ASSEMBLY.as_bytes()).1).unwrap();
    assert!(fixed.contains("OpCapability Int64"));
    for (before, after) in variants(ASSEMBLY).into_iter().zip(variants(&fixed)) {
        let outcome = fix(&before);
        assert!(
            outcome == (1, after)
                || outcome == (2, before.clone()) && String::from_utf8(before).is_err(),
            "{}",
            String::from_utf8_lossy(&outcome.1)
        );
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

const ATOMIC: &str = "define spir_kernel void @k(ptr addrspace(1) %p) {\n  %v = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic ; fault\n  ret void\n}\n";

#[test]
fn the_user_picks_a_run_line() {
    let text = format!(
        "; RUN: not llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s\n\
         ; RUN: %if spirv-tools %{{ llc -mtriple=spirv32 \\\n; RUN:   --spirv-ext=+SPV_EXT_shader_atomic_float_add %s -o - -filetype=obj | spirv-val %}}\n{ATOMIC}"
    );
    assert_eq!(check(&text, &[]).error_lines(), marked_lines(&text));
    assert_eq!(check(&text, &["--run-line", "2"]).json(), json!([]));
    check(&text, &["--run-line", "3"]).assert_refused("no RUN line 3 for llc: the file has 2");
}

#[test]
fn each_part_of_a_split_file_is_its_own_module_with_its_own_flags() {
    let text = format!(
        "; RUN: split-file %s %t\n; RUN: llc -mtriple=spirv64 --spirv-ext=+SPV_EXT_shader_atomic_float_add %t/with.ll\n; RUN: not llc -mtriple=spirv64 %t/without.ll\n\
         ;--- with.ll\n{}\n;--- expected.txt\nno IR\n;--- without.ll\n{ATOMIC}",
        ATOMIC.replace(" ; fault", "")
    );
    for flags in [&[][..], &["--no-backend"], &["--run-line", "2"]] {
        assert_eq!(check(&text, flags).error_lines(), marked_lines(&text));
    }
    assert_eq!(check(&text, &["--run-line", "1"]).status, 0);
    assert!(run(&["diff", "-"], &text).stdout.contains("OpAtomicFAddEXT"));
}

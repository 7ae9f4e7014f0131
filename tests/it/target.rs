//! Where the target comes from.

use expect_test::expect;
use serde_json::Value;

use crate::support::{Folder, check, run};

const EMPTY: &str = "define spir_func void @f() {\n  ret void\n}\n";

/// The flags that llc gets for `head` followed by a function.
fn flags(folder: &Folder, head: &str, options: &[&str]) -> String {
    let path = folder.file("deep/a.ll", format!("{head}\n{EMPTY}"));
    let ran = run(&[&["diff", &path], options].concat(), "");
    let Some(heading) = ran.stdout.lines().next() else { panic!("{ran:?}") };
    let (_, flags) = heading.split_once(": llc ").unwrap();
    flags.to_owned()
}

#[test]
fn option_then_run_line_then_triple_then_configuration() {
    let folder = Folder::new();
    assert_eq!(flags(&folder, "", &[]), "-mtriple=spirv64 -O0");
    folder.file(
        "spirv-lens.toml",
        "triple = 'spirv32'\nopt-level = 1\nextensions = ['SPV_KHR_bfloat16']",
    );
    assert_eq!(flags(&folder, "", &[]), "-mtriple=spirv32 -O1 --spirv-ext=+SPV_KHR_bfloat16");
    let triple = "target triple = \"spir64-unknown-unknown\"";
    assert!(flags(&folder, triple, &[]).starts_with("-mtriple=spirv64-unknown-unknown -O1"));
    let run_line = format!(
        "; RUN: llc -O2 \\\n; RUN:  -mtriple=spirv64v1.3 --spirv-ext=all %s | FileCheck %s -O3\n{triple}"
    );
    assert_eq!(flags(&folder, &run_line, &[]), "-mtriple=spirv64v1.3 -O2 --spirv-ext=all");
    assert_eq!(
        flags(&folder, &run_line, &["--triple", "spirv32", "-O0"]),
        "-mtriple=spirv32 -O0 --spirv-ext=all"
    );
}

#[test]
fn a_run_line_passes_only_allowed_flags() {
    let line = "; RUN: llc -load=x.so @file -o out -time-trace-file=t --spirv-emit-op-names %s";
    assert_eq!(flags(&Folder::new(), line, &[]), "-mtriple=spirv64 -O0 --spirv-emit-op-names");
}

#[test]
fn another_target_gets_syntax_checks_only() {
    let text = "target triple = \"x86_64-linux-gnu\"\ndefine void @f(<5 x i8> %v) {\n  ret void\n}";
    let ran = check(text, &[]);
    assert_eq!(ran.status, 0);
    assert_eq!(ran.json()[0]["code"], "backend/other-target");
    expect!["this file is for `x86_64-linux-gnu`, so only its syntax is checked"]
        .assert_eq(ran.json()[0]["message"].as_str().unwrap());
    expect![[r#"
        line 2: <5 x i8> %v
          error[type/vector-size]: `<5 x i8>` is not a SPIR-V vector: kernels allow 2, 3, 4, 8 or 16 components
    "#]].assert_eq(&check(text, &["--triple", "spirv64"]).problems_in(text));
}

#[test]
fn a_bad_configuration_is_refused_with_its_line() {
    let folder = Folder::new();
    let file = folder.file("a.ll", EMPTY);
    for (configuration, cause) in
        [("\nllc = 'evil'", "line 2: unknown field `llc`"), ("version = 9", "format version 9")]
    {
        folder.file("spirv-lens.toml", configuration);
        run(&["check", &file, "--no-backend"], "").assert_refused(cause);
    }
}

#[test]
fn the_schema_describes_the_keys_that_are_read() {
    let schema = include_str!("../../editors/vscode/spirv-lens.schema.json");
    let schema: Value = serde_json::from_str(schema).unwrap();
    let keys = schema["properties"].as_object().unwrap();
    let folder = Folder::new();
    folder.file("a.ll", "");
    let check_under = |configuration: &str| {
        folder.file("spirv-lens.toml", configuration);
        run(&["check", folder.path(), "--no-backend"], "")
    };

    let mut examples = String::new();
    for (key, about) in keys {
        if let Some(example) = about["examples"].get(0) {
            examples += &format!("{key} = {example}\n");
        }
    }
    assert_eq!(check_under(&examples).status, 0);

    // The refusal of an unknown key lists the known ones, each in backticks.
    let refusal = check_under("other = 1").stderr;
    let (_, list) = refusal.split_once("expected").unwrap();
    let mut known: Vec<&str> = list.split('`').skip(1).step_by(2).collect();
    known.sort_unstable();
    let mut described: Vec<&str> = keys.keys().map(String::as_str).collect();
    described.sort_unstable();
    assert_eq!(known, described);
}

use crate::support::{Folder, check, run};

const EMPTY: &str = "define spir_func void @f() {\n  ret void\n}\n";

/// The flags that llc gets for `head` followed by a function.
fn flags(folder: &Folder, head: &str, options: &[&str]) -> String {
    let ran = run(
        &[&["diff", &folder.file("deep/a.ll", format!("{head}\n{EMPTY}"))], options].concat(),
        "",
    );
    let first = ran.stdout.lines().next().unwrap_or_else(|| panic!("{ran:?}"));
    first.split_once(": llc ").unwrap().1.to_owned()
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
    assert_eq!((ran.status, ran.json()[0]["code"].as_str()), (0, Some("backend/other-target")));
    assert_eq!(check(text, &["--triple", "spirv64"]).error_lines(), [2]);
}

#[test]
fn a_bad_configuration_is_refused_with_its_line() {
    let folder = Folder::new();
    let file = folder.file("a.ll", EMPTY);
    for (configuration, cause) in
        [("\nllc = 'evil'", "line 2: unknown field `llc`"), ("version = 9", "format version 9")]
    {
        folder.file("spirv-lens.toml", configuration);
        run(&["check", &file], "").assert_refused(cause);
    }
}

#[test]
fn the_schema_describes_the_keys_that_are_read() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../editors/vscode/spirv-lens.schema.json")).unwrap();
    let (folder, keys) = (Folder::new(), schema["properties"].as_object().unwrap());
    folder.file("a.ll", "");
    let examples = keys
        .iter()
        .filter_map(|(key, about)| Some(format!("{key} = {}\n", about["examples"].get(0)?)));
    folder.file("spirv-lens.toml", examples.collect::<String>());
    assert_eq!(run(&["check", folder.path(), "--no-backend"], "").status, 0);
    folder.file("spirv-lens.toml", "other = 1");
    let refusal = run(&["check", folder.path()], "").stderr;
    let mut known: Vec<&str> =
        refusal.split_once("expected").unwrap().1.split('`').skip(1).step_by(2).collect();
    known.sort_unstable();
    let mut described: Vec<&str> = keys.keys().map(String::as_str).collect();
    described.sort_unstable();
    assert_eq!(known, described);
}

//! What other people's CI reads.

use serde_json::json;

use crate::support::{Folder, Ran, lens_without_tools, output_of, run, run_without_tools};

#[test]
fn sarif_has_rules_places_and_fixes() {
    let folder = Folder::new();
    folder.file("a b/é.spvasm", include_str!("../../samples/broken/three-faults.spvasm"));
    let mut command = lens_without_tools();
    command.current_dir(folder.path()).args(["check", ".", "--no-backend", "--format", "sarif"]);
    let log = Ran::of(&mut command, "").json();
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap().len(), 3);

    let result = &log["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "capability/missing");
    assert_eq!(result["level"], "error");
    let region = json!({"startLine": 20, "startColumn": 26, "endLine": 20, "endColumn": 28});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%20b/%C3%A9.spvasm"}, "region": region})
    );
    let replacement = &result["fixes"][0]["artifactChanges"][0]["replacements"][0];
    let inserted = replacement["insertedContent"]["text"].as_str().unwrap();
    assert_eq!(inserted.trim(), "OpCapability Int64");
}

#[test]
fn github_gets_one_command_for_each_diagnostic() {
    let printed =
        run(&["check", "samples/broken/three-faults.ll", "--format", "github"], "").stdout;
    let first = "::error file=samples/broken/three-faults.ll,line=6,endLine=6,col=3,";
    assert!(printed.starts_with(first), "{printed}");
    assert!(printed.contains("%0Anote: llc"), "{printed}");
    assert_eq!(printed.lines().filter(|line| line.starts_with("::error ")).count(), 3);
}

#[test]
fn a_warning_fails_only_when_asked() {
    let dead_cast = "define spir_kernel void @k(ptr addrspace(2) %c) {
  %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)
  ret void
}";
    assert_eq!(run(&["check", "-", "--no-backend"], dead_cast).status, 0);
    assert_eq!(run(&["check", "-", "--no-backend", "--deny-warnings"], dead_cast).status, 1);
}

#[test]
fn a_folder_walk_honours_ignore_files() {
    let folder = Folder::new();
    for (name, text) in [
        (".gitignore", "build/\n"),
        (".ignore", "old.ll\n"),
        ("build/a.ll", "?"),
        ("old.ll", "?"),
        ("new.LL", ""),
    ] {
        folder.file(name, text);
    }
    assert_eq!(run(&["check", folder.path(), "--no-backend"], "").stdout, "No errors in 1 file.\n");
}

#[test]
fn bash_can_read_its_completions() {
    let completions = run_without_tools(&["completions", "bash"], "").stdout;
    let press_tab = "
        COMP_WORDS=(spirv-lens red)
        COMP_CWORD=1
        _spirv__lens spirv-lens red spirv-lens 2>/dev/null || _spirv-lens spirv-lens red spirv-lens
        echo ${COMPREPLY[@]}";
    assert_eq!(output_of("bash", &[], completions + press_tab), b"reduce\n");
}

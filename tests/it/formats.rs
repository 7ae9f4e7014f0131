//! What other people's CI reads.

use serde_json::json;

use crate::support::{Folder, Ran, lens, run};

const WARNED: &str = "define spir_kernel void @k(ptr addrspace(2) %c) {\n  %g = addrspacecast ptr addrspace(2) %c to ptr addrspace(4)\n  ret void\n}";

#[test]
fn sarif_has_rules_places_and_fixes() {
    let folder = Folder::new();
    folder.file("a b/é.spvasm", include_str!("../../samples/broken/three-faults.spvasm"));
    let log =
        Ran::of(lens().current_dir(folder.path()).args(["check", ".", "--format", "sarif"]), "")
            .json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        (&log["version"], &result["ruleId"], &result["level"]),
        (&json!("2.1.0"), &json!("capability/missing"), &json!("error"))
    );
    let region = json!({"startLine": 20, "startColumn": 26, "endLine": 20, "endColumn": 28});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%20b/%C3%A9.spvasm"}, "region": region})
    );
    assert!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"]
            .as_str()
            .unwrap()
            .contains("OpCapability Int64")
    );
    assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), 3);
}

#[test]
fn github_gets_one_command_for_each_diagnostic() {
    let printed =
        run(&["check", "samples/broken/three-faults.ll", "--format", "github"], "").stdout;
    assert!(
        printed.starts_with("::error file=samples/broken/three-faults.ll,line=6,endLine=6,col=3,")
            && printed.contains("%0Anote: llc"),
        "{printed}"
    );
    assert_eq!(printed.lines().filter(|line| line.starts_with("::error ")).count(), 3);
}

#[test]
fn a_warning_fails_only_when_asked() {
    assert_eq!(
        [&[][..], &["--deny-warnings"]].map(|flags| run(
            &[&["check", "-"], flags].concat(),
            WARNED
        )
        .status),
        [0, 1]
    );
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
    assert_eq!(run(&["check", folder.path()], "").stdout, "No errors in 1 file.\n");
}

#[test]
fn bash_can_read_its_completions() {
    let script = run(&["completions", "bash"], "").stdout
        + "COMP_WORDS=(spirv-lens red); COMP_CWORD=1; _spirv__lens spirv-lens red spirv-lens 2>/dev/null || _spirv-lens spirv-lens red spirv-lens; echo ${COMPREPLY[@]}";
    assert_eq!(crate::support::output_of("bash", &[], script), b"reduce\n");
}

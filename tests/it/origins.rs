//! Following `!dbg` and `OpLine` to the source program.

use serde_json::Value;

use crate::sources::KERNEL;
use crate::support::{Folder, clang, line_of, output_of, run};

/// The path of the IR that clang makes of [`KERNEL`], which is `a.cl` beside it.
pub fn ir_with_debug_info(folder: &Folder) -> String {
    let source = folder.file("a.cl", KERNEL);
    let flags = ["--target=spirv64", "-O2", "-g", "-S", "-emit-llvm", &source, "-o", "-"];
    folder.file("a.ll", output_of(clang(22).path, &flags, ""))
}

fn first_diagnostic(path: &str) -> Value {
    run(&["check", path, "--format", "json"], "").diagnostics().remove(0)
}

fn assembly(file: &str) -> String {
    format!(
        r#"OpCapability Kernel
           OpCapability Addresses
           OpCapability Linkage
           OpMemoryModel Physical64 OpenCL
           %file = OpString "{file}"
           %int = OpTypeInt 32 0
           %float = OpTypeFloat 32
           %type = OpTypeFunction %int %int
           %f = OpFunction %int None %type
           %x = OpFunctionParameter %int
           %entry = OpLabel
           OpLine %file 3 10
           %y = OpIAdd %int %x %x
           %z = OpIAdd %float %x %y
           OpReturnValue %y
           OpFunctionEnd"#
    )
}

#[test]
fn each_format_has_the_source_line_and_the_inlined_calls() {
    let folder = Folder::new();
    let path = ir_with_debug_info(&folder);
    let origin = &first_diagnostic(&path)["origin"];
    assert_eq!([&origin["line"], &origin["column"]], [3, 10]);
    assert_eq!([&origin["function"], &origin["state"]], ["mask", "current"]);

    let human = run(&["check", &path], "").stdout;
    assert!(human.contains("return -(value < limit);") && human.contains("`mask` is inlined here"));

    let sarif = run(&["check", &path, "--format", "sarif"], "").json();
    let related = sarif["runs"][0]["results"][0]["relatedLocations"].as_array().unwrap();
    let call = &related.last().unwrap()["physicalLocation"];
    assert!(call["artifactLocation"]["uri"].as_str().unwrap().ends_with("/a.cl"));
    assert_eq!(call["region"]["startLine"], line_of(KERNEL, "masks[i] ="));
}

#[test]
fn a_source_that_has_changed_or_is_missing_is_said_to_be_so() {
    let folder = Folder::new();
    let path = ir_with_debug_info(&folder);
    let source = folder.file("a.cl", KERNEL.replace('\n', "\r\n"));
    assert_eq!(first_diagnostic(&path)["origin"]["state"], "current");

    folder.file("a.cl", format!("// More.\n{KERNEL}"));
    let printed = run(&["check", &path], "").stdout;
    assert!(printed.contains("a.cl has changed since") && !printed.contains("static float"));

    std::fs::remove_file(source).unwrap();
    assert!(run(&["check", &path], "").stdout.contains("a.cl is missing"));
    assert_eq!(first_diagnostic(&path)["origin"]["line"], 3);
}

#[test]
fn a_source_is_found_beside_a_module_that_has_moved() {
    let ir = std::fs::read(ir_with_debug_info(&Folder::new())).unwrap();
    let folder = Folder::new();
    let source = folder.file("a.cl", KERNEL);
    assert_eq!(first_diagnostic(&folder.file("a.ll", ir))["origin"]["file"], source);
}

#[test]
fn op_line_holds_until_op_no_line() {
    let folder = Folder::new();
    folder.file("a.cl", KERNEL);
    let path = folder.file("a.spvasm", assembly("a.cl"));
    assert!(run(&["check", &path], "").stdout.contains("return -(value < limit);"));

    folder.file("a.spvasm", assembly("a.cl").replace("%z =", "OpNoLine\n%z ="));
    assert_eq!(first_diagnostic(&path)["origin"], Value::Null);
}

#[test]
fn each_fault_has_the_op_line_that_holds_for_it() {
    let faults = "%a = OpCopyObject %int %no1
        %b = OpCopyObject %int %no2
        OpNoLine
        %c = OpCopyObject %int %no3
        OpLine %file 1 1
        %d = OpCopyObject %int %no4
        OpBranch %next
        %next = OpLabel
        %e = OpCopyObject %int %no5
        %z =";
    let text = assembly("a.cl").replace("%z =", faults);
    let found = run(&["check", "--no-backend", "--format", "json", "-"], &text).diagnostics();
    let lines: Value = found[..5].iter().map(|each| each["origin"]["line"].clone()).collect();
    assert_eq!(lines, serde_json::json!([3, 3, null, 1, null]));
}

#[test]
fn a_module_cannot_have_any_file_quoted() {
    let folder = Folder::new();
    let secret = folder.file("secret.txt", "one\ntwo\nthe password\n");
    let printed = run(&["check", &folder.file("a.spvasm", assembly(&secret))], "").stdout;
    assert!(
        printed.contains("secret.txt is not shown") && !printed.contains("password"),
        "{printed}"
    );
}

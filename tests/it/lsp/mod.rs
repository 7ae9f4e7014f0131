mod abilities;
mod assembly;
mod editing;
mod engine;
mod large;
mod lit;
mod log;
mod navigation;
mod requests;
mod runs;
mod settings;
mod sources;
mod transport;

use serde_json::{Value, json};

use crate::support::editor::Editor;
use crate::support::line_of;

const SAXPY: &str = include_str!("../../../samples/saxpy.ll");
/// A rule predicts that llc refuses this without an extension.
const FLOAT_ATOMIC: &str = "\
define spir_kernel void @k(ptr addrspace(1) %p) {
  %v = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  ret void
}
";

#[test]
fn a_backend_fault_in_unsaved_text_comes_and_goes() {
    let mut editor = Editor::editing(SAXPY);
    let fault = "  %\"😀\" = atomicrmw nand ptr addrspace(1) %y, i32 1 monotonic\n";
    editor.replace("  ret void", &format!("{fault}  ret void"));
    let found = editor.diagnostics(|found| found.iter().any(|each| each["source"] == "llc"));
    let line = line_of(&editor.text, "nand") - 1;
    let end = fault.trim_end().encode_utf16().count();
    assert_eq!(
        found[0]["range"],
        json!({"start": {"line": line, "character": 2}, "end": {"line": line, "character": end}})
    );
    editor.replace(fault, "");
    editor.diagnostics(<[Value]>::is_empty);
}

#[test]
fn hover_names_the_pointee_and_the_storage_class() {
    let hover = Editor::editing(SAXPY).hover("%|px = ");
    assert!(hover.contains("`float`") && hover.contains("CrossWorkgroup"), "{hover}");
}

#[test]
fn a_missing_llc_is_said_and_syntax_is_still_checked() {
    let mut editor = Editor::with_settings(json!({"llc": "/no/such/llc"}));
    editor.open("untitled:1", "llvm", "define void @f( {");
    let message = editor.wait(|message| message["method"] == "window/showMessage");
    assert!(message["params"]["message"].as_str().unwrap().contains("`spirvLens.llc` is wrong"));
    assert_eq!(editor.diagnostics(|found| !found.is_empty())[0]["code"], "syntax/parse");
}

#[test]
fn exit_ends_the_process() {
    let mut editor = Editor::editing(SAXPY);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

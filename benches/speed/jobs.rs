//! Whether the time of each job grows in step with the number of things that it works on.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::measure::{command_time, median, milliseconds};
use crate::modules::{self, Form};
use crate::session::URI;

type TimeAtScale = fn(usize) -> f64;

/// The name says what it is at scale 1.
const JOBS: [(&str, TimeAtScale); 13] = [
    ("rename a value with 100 uses, and apply that", rename),
    ("format 1,000 lines of assembly, and apply that", format),
    ("hints for 1,000 byte offsets to members", hints),
    ("`types` on the same", |scale| command("types", &byte_offsets(scale))),
    ("`check` on the same", |scale| command("check", &byte_offsets(scale))),
    ("`types` on each member of a struct of 1,000", |scale| command("types", &wide_struct(scale))),
    ("`check` on the same", |scale| command("check", &wide_struct(scale))),
    ("`check` on 300 misspelt globals", |scale| command("check", &misspelt_globals(scale))),
    ("`check` on 1,000 unclosed `/*`", |scale| command("check", &"/* open\n".repeat(1000 * scale))),
    ("`check` on 1,000 CHECK lines", |scale| command("check", &check_lines(scale))),
    ("`check` on 200 shaders with 1,000 helpers", |scale| command("check", &shaders(scale))),
    ("`run` of a kernel with 1,000 globals", |scale| command("run", &globals(scale))),
    ("`run` of a function of 1,000 lines", |scale| command("run", &modules::ir(1, 1000 * scale))),
];

pub fn print_table() {
    println!("\n| Job | 1× | 10× |\n|---|--:|--:|");
    for (name, time_at_scale) in JOBS {
        println!("| {name} | {:.0} | {:.0} |", time_at_scale(1), time_at_scale(10));
    }
}

fn command(name: &str, text: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("module.ll");
    std::fs::write(&path, text).unwrap();
    command_time(crate::lens().args([name, "--no-backend", "--format", "json"]).arg(path))
}

/// The time of `job`, in a server that has checked the text.
fn in_editor(form: Form, text: &str, job: impl Fn(&mut Editor)) -> f64 {
    median(|| {
        let mut editor = Editor::with_settings(json!({"noBackend": true}));
        editor.open(URI, form.language_id(), text);
        editor.diagnostics(|_| true);
        milliseconds(|| job(&mut editor))
    })
}

fn rename(scale: usize) -> f64 {
    in_editor(Form::Ir, &modules::ir(1, 1000 * scale), |editor| {
        let answer = editor.ask_at("rename", "%|data", json!({"newName": "particles"}));
        apply_at_once(editor, answer["changes"][URI].as_array().unwrap());
    })
}

fn format(scale: usize) -> f64 {
    in_editor(Form::Assembly, &modules::assembly(1, 1000 * scale), |editor| {
        let edits = editor.ask_all("formatting");
        apply_at_once(editor, &edits);
    })
}

fn hints(scale: usize) -> f64 {
    in_editor(Form::Ir, &byte_offsets(scale), |editor| {
        assert!(editor.ask_all("inlayHint").len() >= 1000 * scale);
    })
}

/// Sends `edits` in one notification, as an editor does, and waits until they are in effect.
fn apply_at_once(editor: &mut Editor, edits: &[Value]) {
    let change = |edit: &Value| json!({"range": edit["range"], "text": edit["newText"]});
    let changes: Vec<Value> = edits.iter().rev().map(change).collect();
    let document = json!({"uri": URI, "version": 2});
    let parameters = json!({"textDocument": document, "contentChanges": changes});
    editor.notify("textDocument/didChange", parameters);
    editor.request("textDocument/documentSymbol", json!({"textDocument": document}));
}

/// `template` that many times, each with its number in the place of `#`.
fn numbered(count: usize, template: &str) -> String {
    let mut text = String::new();
    for number in 0..count {
        writeln!(text, "{}", template.replace('#', &number.to_string())).unwrap();
    }
    text
}

fn byte_offsets(scale: usize) -> String {
    let body = numbered(
        1000 * scale,
        "  %e# = getelementptr %Pair, ptr addrspace(1) %data, i64 #
  %p# = getelementptr i8, ptr addrspace(1) %e#, i64 4
  store float 1.0, ptr addrspace(1) %p#",
    );
    format!(
        "%Pair = type {{ i32, float }}
define spir_kernel void @k(ptr addrspace(1) %data) {{\n{body}  ret void\n}}\n"
    )
}

/// Each member is reached in a function of its own, by its byte offset.
fn wide_struct(scale: usize) -> String {
    let members = vec!["i8"; 1000 * scale].join(", ");
    let functions = numbered(
        1000 * scale,
        "define spir_kernel void @k#() {
  %all = alloca %Wide
  %member = getelementptr i8, ptr %all, i64 #
  store i8 1, ptr %member
  ret void
}",
    );
    format!("%Wide = type {{ {members} }}\n{functions}")
}

fn misspelt_globals(scale: usize) -> String {
    numbered(
        300 * scale,
        "@counter_# = addrspace(1) global i32 0
define spir_kernel void @k#() {
  store i32 1, ptr addrspace(1) @conter_#
  ret void
}",
    )
}

fn check_lines(scale: usize) -> String {
    let checks = numbered(1000 * scale, "; CHECK: %[[Sum#:[0-9]+]] = OpIAdd %[[Sum0]]");
    format!("; RUN: llc %s -o - | FileCheck %s\n{checks}{}", modules::ir(1, 100))
}

/// Each `discard` is right, unless a vertex shader leads to it.
fn shaders(scale: usize) -> String {
    let helpers = numbered(1000 * scale, "define internal void @helper#() {\n  ret void\n}");
    let calls = numbered(1000 * scale, "  call void @helper#()");
    let entry_points = numbered(
        100 * scale,
        r#"define void @vertices#() "hlsl.shader"="vertex" {
  call void @all()
  ret void
}
define void @pixels#() "hlsl.shader"="pixel" {
  call void @llvm.spv.discard()
  ret void
}"#,
    );
    format!(
        "target triple = \"spirv1.6-unknown-vulkan1.3-library\"
{helpers}define internal void @all() {{\n{calls}  ret void\n}}\n{entry_points}"
    )
}

fn globals(scale: usize) -> String {
    let variables = numbered(1000 * scale, "@g# = addrspace(1) global i32 1");
    let stores = numbered(1000 * scale, "  store i32 2, ptr addrspace(1) @g#");
    format!("{variables}define spir_kernel void @k() {{\n{stores}  ret void\n}}\n")
}

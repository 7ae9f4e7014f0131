//! Documents and changes that are large enough to take another path through the server.

use serde_json::{Value, json};

use crate::support::editor::Editor;
use crate::support::kernels;

/// More than a megabyte, so it is read on another thread.
fn opening_large_module() -> Editor {
    let mut editor = Editor::with_settings(json!({"noBackend": true}));
    editor.open("untitled:large", "llvm", &kernels(5000));
    editor
}

#[test]
fn a_large_module_has_its_hover_at_once_and_later() {
    let mut editor = opening_large_module();
    let place = "@k4321(ptr addrspace(1) %|p";
    let early = editor.hover(place);
    assert!(early.contains("CrossWorkgroup") && early.contains("i32"), "{early}");
    editor.diagnostics(|found| found.is_empty());
    let later = editor.hover(place);
    assert!(later.contains("CrossWorkgroup") && !later.contains("still being read"), "{later}");
}

#[test]
fn an_edit_while_a_large_module_is_read_is_not_lost() {
    let mut editor = opening_large_module();
    editor.replace("add i32 %v, 4321", "add i32 %missing, 4321");
    let found = editor.diagnostics(|found| !found.is_empty());
    assert_eq!(editor.text_in(&found[0]["range"]), "%missing");
}

#[test]
fn a_large_module_is_searched_while_it_is_read() {
    let found = opening_large_module().request("workspace/symbol", json!({"query": "k4321"}));
    assert_eq!(found[0]["name"], "@k4321");
}

#[test]
fn each_of_many_changes_applies_to_what_the_one_before_has_left() {
    let mut editor = Editor::with_settings(json!({"noBackend": true}));
    editor.open("untitled:many", "llvm", &kernels(20));
    let mut changes: Vec<Value> = Vec::new();
    for number in 0..20 {
        let old = format!("  %w = add i32 %v, {number}\n");
        let new = format!("  ; 😀\n  %w = add i32 %\"é{number}\", 1\n");
        let start = editor.text.find(&old).unwrap();
        let end = start + old.len();
        let range = json!({"start": editor.position(start), "end": editor.position(end)});
        changes.push(json!({"range": range, "text": new}));
        editor.text.replace_range(start..end, &new);
    }
    editor.version += 1;
    let document = json!({"uri": editor.uri, "version": editor.version});
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": changes}),
    );
    let found = editor.diagnostics(|found| !found.is_empty());
    let marked: Vec<&str> = found.iter().map(|each| editor.text_in(&each["range"])).collect();
    assert_eq!(marked, Vec::from_iter((0..20).map(|number| format!("%\"é{number}\""))));
}

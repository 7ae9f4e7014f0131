//! Source files in an editor, and the way to them from IR.

use serde_json::{Value, json};

use crate::origins::ir_with_debug_info;
use crate::sources::KERNEL;
use crate::support::Folder;
use crate::support::editor::Editor;

fn opening(path: &str, language: &str) -> Editor {
    let mut editor = Editor::with_settings(json!({}));
    editor.open(&format!("file://{path}"), language, &std::fs::read_to_string(path).unwrap());
    editor
}

fn first_with(editor: &mut Editor, code: &str) -> Value {
    let has_it = |found: &[Value]| found.first().is_some_and(|first| first["code"] == code);
    editor.diagnostics(has_it).remove(0)
}

#[test]
fn unsaved_source_gets_the_backends_diagnostics_and_the_view_and_nothing_else() {
    let folder = Folder::new();
    let mut editor = opening(&folder.file("a.cl", KERNEL), "opencl");
    editor.replace("static", "\nstatic");
    let fault = first_with(&mut editor, "miscompile/value");
    assert_eq!(editor.line_of(&fault["range"]), "return -(value < limit);");

    let diff = editor.request("spirvLens/diff", editor.at("|static"));
    let rows = diff["spirv"].as_array().unwrap();
    let store =
        rows.iter().find(|row| row["text"].as_str().unwrap().starts_with("OpStore")).unwrap();
    let ir = &diff["ir"][store["ir_line"].as_u64().unwrap() as usize - 1];
    assert!(ir["text"].as_str().unwrap().contains("store float"));
    assert_eq!([&store["line"], &ir["line"]], [9, 9]);
    assert_eq!(editor.request("spirvLens/passes", editor.at("|masks[i]"))["function"], "@below");
    assert_eq!(editor.ask_at("hover", "|masks[i]", json!({})), Value::Null);

    editor.replace("get_global_id", "nothing");
    let note = first_with(&mut editor, "syntax/clang");
    assert_eq!((editor.text_in(&note["range"]), &note["severity"]), ("nothing", &json!(3)));
}

#[test]
fn a_change_of_a_header_is_noticed_and_the_user_can_turn_it_all_off() {
    let folder = Folder::new();
    folder.file("sign.h", "#define SIGN -\n");
    let text = format!("#include \"sign.h\"\n{}", KERNEL.replace("return -", "return SIGN"));
    let mut editor = opening(&folder.file("a.cl", text), "c");
    first_with(&mut editor, "miscompile/value");
    folder.file("sign.h", "#error broken\n");
    first_with(&mut editor, "syntax/clang");

    editor.unread.clear();
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"noSources": true}}));
    editor.diagnostics(<[Value]>::is_empty);
}

#[test]
fn ir_leads_to_its_source() {
    let folder = Folder::new();
    let mut editor = opening(&ir_with_debug_info(&folder), "llvm");
    let fault = first_with(&mut editor, "miscompile/value");
    let call = fault["relatedInformation"].as_array().unwrap().last().unwrap();
    assert!(call["location"]["uri"].as_str().unwrap().ends_with("/a.cl"));
    assert_eq!(call["message"], "`mask` is inlined here");

    let hover = editor.hover("sit|ofp");
    assert!(
        hover.contains("`return -(value < limit);`") && hover.contains("Inlined at"),
        "{hover}"
    );
    let source = editor.ask_at("definition", "sit|ofp", json!({}));
    assert_eq!(source["range"]["start"], json!({"line": 2, "character": 9}));
    assert_eq!(editor.ask_at("definition", "to float, !dbg !|", json!({}))[0], source);
}

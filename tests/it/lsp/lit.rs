//! A lit test, as an editor sees it.

use serde_json::{Value, json};

use crate::support::editor::Editor;

const INCREMENT: &str = include_str!("../../../samples/lit/increment.ll");

fn tested(text: &str) -> Editor {
    let mut editor = Editor::editing(text);
    editor.wait_for_backend();
    editor
}

fn lens_titles(editor: &mut Editor) -> Vec<Value> {
    editor.ask_all("codeLens").iter().map(|lens| lens["command"]["title"].clone()).collect()
}

#[test]
fn the_verdicts_follow_unsaved_text() {
    let mut editor = tested(INCREMENT);
    assert_eq!(lens_titles(&mut editor)[..2], ["RUN passed: show the output"; 2]);
    editor.replace("OpIAdd", "OpISub");
    let found = editor.diagnostics(|found| !found.is_empty());
    assert_eq!(found[0]["code"], "test/check");
    assert!(editor.text_in(&found[0]["range"]).contains("OpISub"));
    assert_eq!(lens_titles(&mut editor)[0], "RUN failed: show the output");

    editor.replace("add i32", "sub i32");
    editor.diagnostics(<[Value]>::is_empty);
}

#[test]
fn a_lens_shows_the_output_of_its_line() {
    let mut editor = tested(INCREMENT);
    let command = editor.ask_all("codeLens")[0]["command"].clone();
    let answer = editor.request("workspace/executeCommand", command);
    let text = answer["text"].as_str().unwrap();
    assert!(text.contains("OpIAdd") && text.contains("it passes"), "{text}");
}

#[test]
fn a_check_is_linked_to_its_match() {
    let mut editor = tested(INCREMENT);
    let hover = editor.hover("CHECK-NE|XT");
    assert!(hover.contains("OpStore %") && hover.contains("the RUN line on line 1"), "{hover}");

    let diff = editor.request("spirvLens/diff", json!({"textDocument": {"uri": editor.uri}}));
    let mut rows = diff["spirv"].as_array().unwrap().iter();
    let sum = rows.find(|row| row["text"].as_str().unwrap().contains("OpIAdd")).unwrap();
    assert_eq!(sum["checks"], json!([8]));
}

#[test]
fn captures_are_names_like_any_other() {
    let mut editor = Editor::editing(INCREMENT);
    let definition = editor.ask_at("definition", "%[[#O|ne]]", Value::Null);
    assert!(editor.line_of(&definition["range"]).contains("OpConstant"), "{definition}");
    let all = json!({"context": {"includeDeclaration": true}});
    assert_eq!(editor.ask_at("references", "[[#W|ord:", all).as_array().unwrap().len(), 4);
    assert_eq!(editor.completions("OpConstant %[[#|Word"), ["One", "Word"]);
    assert!(editor.completions("NEXT: OpSt|ore").contains(&"OpStore".to_owned()));

    editor.rename("[[#W|ord:", "Int");
    assert_eq!(editor.text, INCREMENT.replace("Word", "Int"));
}

#[test]
fn an_action_renews_the_checks() {
    let mut editor = Editor::start(json!({"capabilities": {"workspace": {"applyEdit": true}}}));
    editor.open("untitled:1", "llvm", &INCREMENT.replace("OpIAdd", "OpISub"));
    let actions = editor.ask_all("codeAction");
    let write = actions.iter().find(|each| each["command"] == "spirvLens.updateChecks").unwrap();
    editor.request("workspace/executeCommand", write.clone());
    let request = editor.wait(|message| message["method"] == "workspace/applyEdit");
    editor.apply(request["params"]["edit"]["changes"][&editor.uri].as_array().unwrap());
    assert!(editor.text.contains("%[[#next:]] = OpIAdd"), "{}", editor.text);
}

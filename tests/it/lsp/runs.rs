//! Running the IR and its SPIR-V, as an editor sees it.

use serde_json::{Value, json};

use super::{FLOAT_ATOMIC, SAXPY};
use crate::support::editor::Editor;
use crate::support::{Folder, MISCOMPILED, NOT_RUNNABLE, check, lens};

const PUBLISH: &str = "textDocument/publishDiagnostics";

fn codes(diagnostics: &Value) -> Vec<&str> {
    diagnostics.as_array().unwrap().iter().map(|each| each["code"].as_str().unwrap()).collect()
}

/// Each list of diagnostics and each status of the current version, in their order.
fn story(editor: &mut Editor) -> Vec<String> {
    let last = editor.wait_for_backend();
    let mut story = Vec::new();
    for message in std::mem::take(&mut editor.unread) {
        let params = &message["params"];
        if params["version"] != editor.version {
            continue;
        }
        story.push(if message["method"] == PUBLISH {
            format!("[{}]", codes(&params["diagnostics"]).join(" "))
        } else if params["running"] == true {
            "running".to_owned()
        } else {
            params["state"].as_str().unwrap().to_owned()
        });
    }
    story.push(last["compared"]["summary"].as_str().unwrap_or("ran nothing").to_owned());
    story
}

#[test]
fn what_the_tools_say_is_published_before_the_runs_start() {
    // This llc takes the atomic, so a rule's prediction is withdrawn. It also gets it wrong.
    let folder = Folder::new();
    let patched = folder.llc_after("s/atomicrmw fadd/atomicrmw xchg/;s/float 1.0 mono/i32 1 mono/");
    let mut editor = Editor::with_settings(json!({"llc": patched}));
    editor.open("untitled:1", "llvm", FLOAT_ATOMIC);
    let story = story(&mut editor);
    assert_eq!(story[..4], ["[capability/float-atomic]", "busy", "[]", "running"]);
    assert!(story[4].starts_with("[miscompile/"), "{story:?}");
}

#[test]
fn the_evidence_for_a_rule_does_not_blink() {
    let mut editor = Editor::editing(
        "define spir_kernel void @w(i24 %v, ptr addrspace(1) %p) {
  store i24 %v, ptr addrspace(1) %p
  ret void
}",
    );
    editor.wait_for_backend();
    editor.replace("define", "\ndefine");
    let first = json!(editor.diagnostics(|_| true)).to_string();
    assert!(first.contains("a run confirms it"), "{first}");
    assert_eq!(story(&mut editor), ["busy", "running", "ran 1 function"]);
}

#[test]
fn a_miscompile_stays_while_typing_elsewhere_and_goes_with_its_cause() {
    let mut editor = Editor::editing(MISCOMPILED);
    assert_eq!(
        story(&mut editor),
        ["[]", "busy", "running", "[miscompile/value]", "ran 1 function"]
    );

    // The second edit comes while the first is being run, or just after.
    editor.replace("  %less", "  %c = add i32 %a, 1\n  %less");
    editor.wait(|message| message["params"]["running"] == true);
    editor.replace("%a, 1", "%a, 2");
    assert_eq!(story(&mut editor), ["[miscompile/value]", "busy", "running", "ran 1 function"]);

    editor.replace("sitofp", "uitofp");
    assert_eq!(story(&mut editor), ["[]", "busy", "running", "ran 1 function"]);
}

#[test]
fn the_status_names_what_was_not_run() {
    let status = Editor::editing(&format!("{SAXPY}{NOT_RUNNABLE}")).wait_for_backend();
    assert_eq!(status["compared"]["summary"], "ran 1 of 2 functions");
    let detail = status["compared"]["detail"].as_str().unwrap();
    assert!(detail.starts_with("Ran 1 function") && detail.contains("@elsewhere"), "{detail}");
}

#[test]
fn a_setting_or_an_option_turns_the_runs_off() {
    let configure = |editor: &mut Editor, settings: Value| {
        editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    };
    let mut editor = Editor::launch(lens().args(["lsp", "--no-run"]));
    editor.initialize(json!({"capabilities": {"experimental": {"spirvLens": true}}}));
    editor.open("untitled:1", "llvm", MISCOMPILED);
    assert_eq!(story(&mut editor), ["[]", "busy", "ran nothing"]);

    configure(&mut editor, json!({"noRun": false}));
    assert!(story(&mut editor).contains(&"[miscompile/value]".to_owned()));
    configure(&mut editor, json!({"noRun": true}));
    assert_eq!(story(&mut editor), ["[]", "busy", "ran nothing"]);
}

#[test]
fn a_miscompile_can_be_reduced_from_its_line() {
    let mut editor = Editor::editing(&format!("{SAXPY}{MISCOMPILED}"));
    editor.wait_for_backend();
    let actions = editor.ask_all("codeAction");
    let reduce = actions.iter().find(|each| each["title"] == "Reduce to a small test").unwrap();
    let answer = editor.request("workspace/executeCommand", reduce["command"].clone());
    let reduced = answer["text"].as_str().unwrap();
    assert!(!reduced.contains("saxpy"), "{reduced}");
    assert_eq!(check(reduced, &[]).errors()[0].1, "miscompile/value");
}

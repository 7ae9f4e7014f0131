//! The editor's settings, right and wrong.

use std::path::Path;

use serde_json::{Value, json};

use super::SAXPY;
use crate::support::editor::Editor;
use crate::support::{Folder, lens, llc, validator};

fn shown_message(editor: &mut Editor) -> String {
    let shown = editor.wait(|message| message["method"] == "window/showMessage");
    shown["params"]["message"].as_str().unwrap().strip_prefix("spirv-lens: ").unwrap().to_owned()
}

fn status(editor: &mut Editor) -> Value {
    editor.open("untitled:1", "llvm", SAXPY);
    editor.wait_for_backend()
}

#[test]
fn a_wrong_setting_is_named_and_the_others_hold() {
    for (name, value, cause) in [
        ("triple", json!("x86"), "`x86` is not a SPIR-V triple"),
        ("triple", json!(64), "expected a string, found `64`"),
        ("optLevel", json!(7), "`7` is not an optimisation level"),
        ("optLevel", json!("2"), "expected 0, 1, 2 or 3, found `\"2\"`"),
        ("extensions", json!("all"), "expected a list of strings, found `\"all\"`"),
        ("extensions", json!(["a b"]), "`a b` is not an extension"),
        ("targetEnv", json!("metal"), "`metal` is not a target environment"),
        ("runLine", json!(-1), "expected a whole number from 0, found `-1`"),
        ("llc", json!({"path": 1}), "expected a string, found `{\"path\":1}`"),
        ("llcArgs", json!("-O2"), "expected a list of strings, found `\"-O2\"`"),
        ("validatorFlags", json!([1]), "expected a list of strings, found `[1]`"),
        ("timeout", json!(0), "it must be above 0 and at most a week"),
        ("memory", json!(1.5), "expected a whole number of MiB, found `1.5`"),
        ("noRun", json!("yes"), "expected true or false, found `\"yes\"`"),
        ("optlevel", json!(2), "there is no such setting"),
    ] {
        let mut settings = json!({"noBackend": true, "triple": "spirv32", "optLevel": 1});
        settings[name] = value;
        let mut editor = Editor::with_settings(settings);
        let message = shown_message(&mut editor);
        let expected = format!("the setting `{name}` is ignored: {cause}");
        assert!(message.starts_with(&expected), "{message}");

        let status = status(&mut editor);
        let target = match name {
            "triple" => "spirv64-unknown-unknown -O1",
            "optLevel" => "spirv32 -O0",
            _ => "spirv32 -O1",
        };
        assert_eq!((&status["state"], &status["target"]), (&json!("off"), &json!(target)));
    }
}

#[test]
fn a_no_backend_that_cannot_be_read_keeps_the_tools_off() {
    let mut editor = Editor::with_settings(json!({"noBackend": "yes"}));
    assert_eq!(
        shown_message(&mut editor),
        "the setting `noBackend` is taken as true: expected true or false, found `\"yes\"`"
    );
    assert_eq!(status(&mut editor)["state"], "off");
}

#[test]
fn a_change_that_has_no_settings_of_ours_changes_none() {
    let mut editor = Editor::with_settings(json!({"noBackend": true}));
    for settings in [json!({"python": {"lint": true}}), json!(null), json!({"spirvLens": 5})] {
        editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    }
    assert_eq!(shown_message(&mut editor), "the settings are ignored: `5` is not an object");
    assert_eq!(status(&mut editor)["state"], "off");
}

#[test]
fn further_arguments_reach_the_tools_and_win_over_the_command_line() {
    let folder = Folder::new();
    let log = folder.file("log", "");
    let logged = |name: &str, real: &Path| {
        folder.script(name, &format!("echo \"$@\" >> '{log}'\nexec '{}' \"$@\"", real.display()))
    };
    let mut command = lens();
    command.args(["lsp", "--validator-flag=--relax-struct-store"]);
    command.args(["--llc", &logged("llc", &llc(22).path)]);
    command.args(["--spirv-val", &logged("spirv-val", &validator().path)]);
    let mut editor = Editor::launch(&mut command);
    editor.initialize(json!({"capabilities": {"experimental": {"spirvLens": true}}}));

    let flags = ["--relax-struct-store", "--scalar-block-layout", "-disable-lsr"];
    let take_flags_seen = || {
        let seen = std::fs::read_to_string(&log).unwrap();
        std::fs::write(&log, "").unwrap();
        flags.into_iter().filter(|flag| seen.contains(flag)).collect::<Vec<_>>()
    };
    status(&mut editor);
    assert_eq!(take_flags_seen(), ["--relax-struct-store"]);

    let mut change = |settings: Value| {
        editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
        editor.wait_for_backend();
    };
    change(json!({"validatorFlags": ["--scalar-block-layout"]}));
    assert_eq!(take_flags_seen(), ["--scalar-block-layout"]);
    change(json!({"llcArgs": ["-disable-lsr"]}));
    assert!(take_flags_seen().contains(&"-disable-lsr"));
}

#[test]
fn an_argument_that_a_tool_refuses_is_named_in_a_diagnostic() {
    for name in ["llcArgs", "validatorFlags"] {
        let mut editor = Editor::with_settings(json!({name: ["--no-such-flag"]}));
        editor.open("untitled:1", "llvm", SAXPY);
        let found = editor.diagnostics(|found| !found.is_empty()).remove(0);
        assert_eq!(found["code"], "backend/setup", "{found}");
        assert!(found["message"].as_str().unwrap().contains("--no-such-flag"), "{found}");
    }
}

#[test]
fn a_setting_that_stays_wrong_is_told_once() {
    let mut editor = Editor::with_settings(json!({"triple": "x86"}));
    assert!(shown_message(&mut editor).contains("`triple`"));
    let change = |editor: &mut Editor, settings| {
        editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    };
    change(&mut editor, json!({"triple": "x86", "values": 5}));
    assert!(shown_message(&mut editor).contains("`values`"));
    change(&mut editor, json!({"triple": "spirv32"}));
    change(&mut editor, json!({"triple": "x86"}));
    assert!(shown_message(&mut editor).contains("`triple`"));
}

#[test]
fn a_value_is_checked_before_it_is_saved() {
    let mut editor = Editor::with_settings(json!({}));
    for (name, value, complaint) in [
        ("triple", "spirv1.6-unknown-vulkan1.3-compute", None),
        ("triple", "spirv64-amd-amdhsa", None),
        ("triple", "sprv64", Some("is not a SPIR-V triple")),
        ("triple", "spirv-unknown-vulkan-pixle", Some("did you mean `pixel`")),
        ("backend", "/no/such/llc", Some("there is no program")),
    ] {
        let answer =
            editor.request("spirvLens/checkSetting", json!({"name": name, "value": value}));
        match complaint {
            Some(words) => {
                assert!(answer["complaint"].as_str().unwrap().contains(words), "{answer}")
            }
            None => assert_eq!(answer["complaint"], Value::Null),
        }
    }
}

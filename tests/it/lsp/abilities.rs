//! An editor gets only what it has said that it can take.

use serde_json::{Value, json};

use super::navigation::MODULE;
use crate::support::editor::{Editor, features};
use crate::support::lens_without_tools;

fn editing(capabilities: Value, text: &str) -> Editor {
    let parameters =
        json!({"capabilities": capabilities, "initializationOptions": {"noBackend": true}});
    let mut editor = Editor::start_as(&mut lens_without_tools(), parameters);
    editor.open("untitled:1", "llvm", text);
    editor
}

/// With these capabilities under `textDocument`.
fn with(features: Value) -> Editor {
    editing(json!({"textDocument": features}), MODULE)
}

#[test]
fn an_odd_capability_costs_no_other() {
    let capabilities = json!({
        "window": [],
        "workspace": {"workspaceEdit": {"resourceOperations": ["copy"]}, "applyEdit": "yes"},
        "general": {"positionEncodings": [8, "utf-7", "utf-8"]},
        "textDocument": {
            "foldingRange": {"foldingRangeKind": {"valueSet": ["block"]}, "rangeLimit": -1},
            "hover": {"contentFormat": ["html", "markdown"]},
            "completion": true,
            "semanticTokens": {},
        },
    });
    let mut editor = Editor::start(json!({
        "capabilities": capabilities,
        "processId": "me",
        "rootUri": "",
        "workspaceFolders": [{"uri": 1}],
        "trace": "compact",
        "clientInfo": {},
    }));
    editor.open("untitled:1", "llvm", MODULE);
    assert_eq!(editor.capabilities["positionEncoding"], "utf-8");
    assert!(editor.hover("%|red =").starts_with("```llvm"));
    assert_eq!(editor.ask_all("foldingRange")[0], json!({"startLine": 0, "endLine": 1}));
}

#[test]
fn hover_is_in_the_first_format_that_the_editor_lists() {
    for (formats, kind) in [
        (json!(null), "plaintext"),
        (json!(["plaintext", "markdown"]), "plaintext"),
        (json!(["markdown", "plaintext"]), "markdown"),
    ] {
        let mut editor = with(json!({"hover": {"contentFormat": formats}}));
        let contents = &editor.ask_at("hover", "f|cmp", Value::Null)["contents"];
        let text = contents["value"].as_str().unwrap();
        assert_eq!(contents["kind"], kind);
        assert_eq!([text.contains("```"), text.contains("](")], [kind == "markdown"; 2], "{text}");
    }
}

#[test]
fn completions_have_the_editors_format_and_kinds() {
    let first = |features: Value, needle: &str| {
        with(features).ask_at("completion", needle, Value::Null)["items"][0].clone()
    };
    assert!(first(json!({}), "fcm|p")["documentation"].is_string());
    assert_eq!(first(features(), "fcm|p")["documentation"]["kind"], "markdown");

    let (class, structure) = (7, 22);
    let only_text = json!({"completion": {"completionItemKind": {"valueSet": [1]}}});
    assert_eq!(first(json!({}), "getelementptr %L|ight")["kind"], class);
    assert_eq!(first(features(), "getelementptr %L|ight")["kind"], structure);
    assert_eq!(first(only_text, "getelementptr %L|ight").get("kind"), None);
}

#[test]
fn a_plain_signature_names_its_parameters_by_their_text() {
    let help = with(json!({})).ask_at("signatureHelp", "(float %red, |", Value::Null);
    let signature = &help["signatures"][0];
    assert_eq!(signature["parameters"], json!([{"label": "float"}, {"label": "ptr"}]));
    assert_eq!((&help["activeParameter"], signature.get("activeParameter")), (&json!(1), None));
    assert!(!signature["documentation"].is_object(), "{signature}");
}

#[test]
fn plain_symbols_are_flat_and_of_the_first_kinds() {
    let mut editor = with(json!({}));
    let symbols = editor.ask_all("documentSymbol");
    let block = symbols.iter().find(|symbol| symbol["name"] == "%dim").unwrap();
    assert_eq!(block["containerName"], "@power");
    assert_eq!(editor.line_of(&block["location"]["range"]), "dim:");
    for symbol in &symbols {
        assert!(symbol["kind"].as_u64().unwrap() <= 18 && symbol["children"].is_null(), "{symbol}");
    }
    let class = 5;
    assert_eq!(editor.request("workspace/symbol", json!({"query": "Light"}))[0]["kind"], class);
}

#[test]
fn a_plain_diagnostic_has_its_related_places_in_its_message() {
    let text = "@g = addrspace(1) global i32 0\n@g = addrspace(1) global i32 1\n";
    let first =
        |capabilities| editing(capabilities, text).diagnostics(|all| !all.is_empty()).remove(0);
    let full = first(json!({"textDocument": features()}));
    let plain = first(json!({}));
    let related = full["relatedInformation"][0]["message"].as_str().unwrap();
    assert_eq!(
        plain["message"],
        format!("{}\nline 1: {related}", full["message"].as_str().unwrap())
    );
    assert!(full["codeDescription"].is_object());
    assert_eq!([plain.get("relatedInformation"), plain.get("codeDescription")], [None, None]);
}

#[test]
fn without_literals_a_fix_is_a_command_for_its_own_version() {
    let misspelt = MODULE.replace("olt float %red", "olt float %rde");
    assert_eq!(editing(json!({}), &misspelt).ask_all("codeAction"), [] as [Value; 0]);

    let mut editor = editing(json!({"workspace": {"applyEdit": true}}), &misspelt);
    let command = editor.ask_all("codeAction").remove(0);
    let offered = editor.capabilities["executeCommandProvider"]["commands"].as_array().unwrap();
    assert!(offered.contains(&command["command"]), "{command}");
    editor.request("workspace/executeCommand", command.clone());
    let request = editor.wait(|message| message["method"] == "workspace/applyEdit");
    editor.apply(request["params"]["edit"]["changes"][&editor.uri].as_array().unwrap());
    assert_eq!(editor.text, MODULE);

    let again = editor.ask("workspace/executeCommand", command);
    assert_eq!(
        editor.response(again)["error"]["message"],
        "the document has changed since this fix was offered"
    );
}

#[test]
fn renames_are_prepared_only_for_an_editor_that_asks() {
    assert_eq!(with(json!({})).capabilities["renameProvider"], true);
    assert_eq!(with(features()).capabilities["renameProvider"], json!({"prepareProvider": true}));
}

#[test]
fn a_limit_on_folds_keeps_the_functions() {
    let folds = with(json!({"foldingRange": {"rangeLimit": 2}})).ask_all("foldingRange");
    assert_eq!(
        folds,
        [json!({"startLine": 8, "endLine": 23}), json!({"startLine": 26, "endLine": 33})]
    );
}

#[test]
fn tokens_are_of_the_types_that_the_editor_lists() {
    let tokens = json!({"tokenTypes": ["number"], "tokenModifiers": []});
    let text = "@g = global i32 7\n@h = global i32 42";
    let mut editor = editing(json!({"textDocument": {"semanticTokens": tokens}}), text);
    let number = 8;
    assert_eq!(editor.ask_all("semanticTokens/full"), [0, 16, 1, number, 0, 1, 16, 2, number, 0]);
}

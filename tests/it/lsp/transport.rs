//! Messages that are malformed, and the ways in which the server starts and ends.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::editor::Editor;
use crate::support::{lens_without_tools, run_without_tools};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

fn launch(flags: &[&str]) -> Editor {
    Editor::launch(lens_without_tools().args(["lsp", "--no-backend"]).args(flags))
}

fn start() -> Editor {
    let mut editor = launch(&[]);
    editor.initialize(json!({"capabilities": {}}));
    editor
}

#[track_caller]
fn assert_serves(editor: &mut Editor) {
    let page = editor.request("spirvLens/explain", json!({"code": "call/kernel"}));
    assert_eq!(page["code"], "call/kernel");
}

/// The id and the code of the next error.
fn next_error(editor: &mut Editor) -> (Value, Value) {
    let reply = editor.wait(|message| message["error"].is_object());
    (reply["id"].clone(), reply["error"]["code"].clone())
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_an_answer() {
    let mut editor = start();
    let too_deep = "[".repeat(100_000);
    for (body, id, code) in [
        ("not JSON", json!(null), PARSE_ERROR),
        ("", json!(null), PARSE_ERROR),
        (r#"{"jsonrpc": "2.0", "id": 1, "method": "\"#, json!(null), PARSE_ERROR),
        (&too_deep, json!(null), PARSE_ERROR),
        ("[]", json!(null), INVALID_REQUEST),
        ("null", json!(null), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}"#, json!(null), INVALID_REQUEST),
        (r#"{"jsonrpc": "1.0", "id": "a", "method": "shutdown"}"#, json!("a"), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": "b", "method": 7}"#, json!("b"), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": "c", "method": "initialize"}"#, json!("c"), INVALID_REQUEST),
        (r#"{"jsonrpc": "2.0", "id": "d", "method": "$/new"}"#, json!("d"), METHOD_NOT_FOUND),
        (
            r#"{"jsonrpc": "2.0", "id": "e", "method": "spirvLens/diff"}"#,
            json!("e"),
            INVALID_PARAMS,
        ),
    ] {
        editor.send_body(body.as_bytes());
        assert_eq!(next_error(&mut editor), (id, json!(code)), "{body}");
        assert_serves(&mut editor);
    }
}

#[test]
fn a_malformed_header_costs_only_its_own_message() {
    let mut editor = start();
    for frame in [
        &b"Content-Length: many\r\n\r\n{}"[..],
        b"Content-Length: -2\r\n\r\n{}",
        b"Content-Type: text/plain\r\n\r\n{}",
        b"\xFF\x00\r\n\r\n",
        b"Content-Length: 1\r\n\r\n{}",
        b"Content-Length: 9\r\n\r\n{}",
        b"Content-Length: 9000\r\n\r\n{}",
        b"Content-Length: 9000000000000\r\n\r\n{}",
    ] {
        editor.send_bytes(frame);
        assert_serves(&mut editor);
        assert_eq!(next_error(&mut editor), (json!(null), json!(PARSE_ERROR)));
    }
}

#[test]
fn an_answer_to_nothing_is_passed_over() {
    let mut editor = start();
    editor.send_body(br#"{"jsonrpc": "2.0", "id": 99, "error": "odd"}"#);
    assert_serves(&mut editor);
    assert_eq!(editor.unread, [] as [Value; 0]);
}

/// Opens `text`, but sends `sent` in place of its `?`.
fn open_with(editor: &mut Editor, language: &str, text: &str, sent: &[u8]) {
    editor.uri = "untitled:1".to_owned();
    editor.text = text.to_owned();
    editor.version = 1;
    let item = json!({"uri": editor.uri, "languageId": language, "version": 1, "text": text});
    let params = json!({"textDocument": item});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": params});
    let open = open.to_string();
    let (before, after) = open.split_once('?').unwrap();
    editor.send_body(&[before.as_bytes(), sent, after.as_bytes()].concat());
}

#[test]
fn text_that_is_not_unicode_keeps_its_columns() {
    let text = "@\"?\" = global ptr @nothing";
    for (sent, encoding) in [(&br"\ud83d"[..], "utf-16"), (b"\xE9", "utf-8")] {
        let mut editor = launch(&[]);
        editor.initialize(json!({"capabilities": {"general": {"positionEncodings": [encoding]}}}));
        open_with(&mut editor, "llvm", text, sent);
        let found = editor.diagnostics(|found| !found.is_empty());
        let undefined = found.iter().find(|each| each["code"] == "syntax/undefined-name").unwrap();
        assert_eq!(editor.text_in(&undefined["range"]), "@nothing");
    }
}

#[test]
fn formatting_leaves_a_line_alone_that_is_not_unicode() {
    let mut editor = start();
    open_with(&mut editor, "spvasm", "OpCapability  Kernel\nOpName  %a \"?\"\n", br"\udc00");
    let edits = editor.ask_all("formatting");
    let lines: Vec<_> = edits.iter().map(|edit| editor.line_of(&edit["range"])).collect();
    assert_eq!(lines, ["OpCapability  Kernel"]);
}

#[test]
fn an_edit_that_cannot_be_read_drops_the_document_and_says_so() {
    let mut editor = start();
    editor.open("untitled:1", "llvm", "@g = global i32 0");
    assert_eq!(editor.ask_all("documentSymbol").len(), 1);
    let document = json!({"uri": editor.uri, "version": 2});
    let change = json!({"textDocument": document, "contentChanges": [{"text": 7}]});
    editor.notify("textDocument/didChange", change);
    let shown = editor.wait(|message| message["method"] == "window/showMessage");
    let message = shown["params"]["message"].as_str().unwrap();
    assert!(message.contains("didChange cannot be read"), "{message}");
    assert!(message.ends_with("open untitled:1 again"), "{message}");
    assert_eq!(editor.ask_all("documentSymbol"), [] as [Value; 0]);
}

#[test]
fn an_editor_need_not_wait_for_each_answer() {
    let mut editor = launch(&[]);
    editor.ask("initialize", json!({"capabilities": {}}));
    editor.open("untitled:1", "llvm", "@g = global i32 0");
    let document = json!({"textDocument": {"uri": editor.uri}});
    let ids: Vec<_> =
        (0..300).map(|_| editor.ask("textDocument/documentSymbol", document.clone())).collect();
    for id in ids {
        assert_eq!(editor.response(id)["result"][0]["name"], "@g");
    }
    let shutdown = editor.ask("shutdown", json!({}));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.response(shutdown).get("result"), Some(&Value::Null));
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn the_server_ends_with_the_editors_process() {
    for is_flag in [true, false] {
        let mut process = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let flag = format!("--clientProcessId={}", process.id());
        let mut editor = if is_flag { launch(&["--stdio", &flag, "--stdio"]) } else { launch(&[]) };
        let id = if is_flag { None } else { Some(process.id()) };
        editor.initialize(json!({"processId": id, "capabilities": {}}));
        assert_serves(&mut editor);

        // `wait` closes a child's input, which would end the server in any case.
        let _kept_open = editor.server.stdin.take();
        process.wait().unwrap();
        assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_process_that_was_never_visible_does_not_end_the_server() {
    let mut editor = launch(&["--clientProcessId", "2147483647"]);
    editor.initialize(json!({"processId": 2147483647, "capabilities": {}}));
    assert_serves(&mut editor);
}

#[test]
fn another_transport_is_refused_with_the_remedy() {
    for flag in ["--pipe=name", "--socket=1", "--node-ipc"] {
        let ran = run_without_tools(&["lsp", flag], "");
        assert!(ran.status == 2 && ran.stderr.contains("have the editor use --stdio"), "{ran:?}");
    }
}

//! An editor's side of the protocol, over the standard streams of the built binary.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Only keeps a broken server from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub server: Child,
    messages: Receiver<Value>,
    /// What came while something else was waited for.
    pub unread: Vec<Value>,
    pub capabilities: Value,
    next_id: u32,
    pub uri: String,
    pub text: String,
    pub version: i32,
}

impl Editor {
    pub fn start(parameters: Value) -> Self {
        Self::start_as(&mut super::lens(), parameters)
    }

    /// For a server with other variables than those of [`super::lens`].
    pub fn start_as(command: &mut Command, parameters: Value) -> Self {
        let mut editor = Self::launch(command.args(["lsp", "--stdio"]));
        editor.initialize(parameters);
        editor
    }

    /// Runs a whole command line, and sends nothing yet.
    pub fn launch(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                if sender.send(message).is_err() {
                    break;
                }
            }
        });
        Self {
            server,
            messages,
            unread: Vec::new(),
            capabilities: Value::Null,
            next_id: 0,
            uri: String::new(),
            text: String::new(),
            version: 0,
        }
    }

    pub fn initialize(&mut self, parameters: Value) {
        self.capabilities = self.request("initialize", parameters)["capabilities"].clone();
        self.notify("initialized", json!({}));
    }

    /// An editor with our plugin, which can show all that the server has.
    pub fn with_settings(settings: Value) -> Self {
        let capabilities = json!({"experimental": {"spirvLens": true}, "textDocument": features()});
        Self::start(json!({"capabilities": capabilities, "initializationOptions": settings}))
    }

    /// A server with `text` open as an untitled IR document.
    pub fn editing(text: &str) -> Self {
        let mut editor = Self::with_settings(json!({}));
        editor.open("untitled:Untitled-1", "llvm", text);
        editor
    }

    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        self.uri = uri.to_owned();
        self.text = text.to_owned();
        self.version = 1;
        let item = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    /// The UTF-16 position of a byte offset.
    pub fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        let line = before.rsplit('\n').next().unwrap();
        json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
    }

    /// The parameters of a request at the `|` in `needle`.
    pub fn at(&self, needle: &str) -> Value {
        let found =
            self.text.find(&needle.replace('|', "")).unwrap_or_else(|| panic!("no `{needle}`"));
        let position = self.position(found + needle.find('|').unwrap());
        json!({"textDocument": {"uri": self.uri}, "position": position})
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        let start = self.text.find(old).unwrap_or_else(|| panic!("no `{old}`"));
        self.edit(start..start + old.len(), new);
    }

    pub fn edit(&mut self, bytes: std::ops::Range<usize>, new: &str) {
        let range = json!({"start": self.position(bytes.start), "end": self.position(bytes.end)});
        self.text.replace_range(bytes, new);
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let changes = json!([{"range": range, "text": new}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }

    /// The answer to `textDocument/<method>` at the `|` in `needle`, with `more` parameters.
    #[track_caller]
    pub fn ask_at(&mut self, method: &str, needle: &str, more: Value) -> Value {
        let mut parameters = self.at(needle);
        parameters.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.request(&format!("textDocument/{method}"), parameters)
    }

    /// The answer to `textDocument/<method>` for the whole document.
    #[track_caller]
    pub fn ask_all(&mut self, method: &str) -> Vec<Value> {
        let range = json!({"start": self.position(0), "end": self.position(self.text.len())});
        let parameters = json!({
            "textDocument": {"uri": self.uri},
            "range": range,
            "context": {"diagnostics": []},
            "options": {"tabSize": 2, "insertSpaces": true},
        });
        let answer = self.request(&format!("textDocument/{method}"), parameters);
        answer.get("data").unwrap_or(&answer).as_array().cloned().unwrap_or_default()
    }

    pub fn offset(&self, position: &Value) -> usize {
        let start: usize = self
            .text
            .split_inclusive('\n')
            .take(position["line"].as_u64().unwrap() as usize)
            .map(str::len)
            .sum();
        let units: Vec<u16> = self.text[start..]
            .encode_utf16()
            .take(position["character"].as_u64().unwrap() as usize)
            .collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    pub fn text_in(&self, range: &Value) -> &str {
        &self.text[self.offset(&range["start"])..self.offset(&range["end"])]
    }

    /// The line that a range starts on, without its indentation.
    pub fn line_of(&self, range: &Value) -> &str {
        self.text.lines().nth(range["start"]["line"].as_u64().unwrap() as usize).unwrap().trim()
    }

    pub fn apply(&mut self, edits: &[Value]) {
        let mut edits: Vec<_> = edits
            .iter()
            .map(|edit| {
                (
                    self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]),
                    edit["newText"].as_str().unwrap(),
                )
            })
            .collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        edits.into_iter().rev().for_each(|(bytes, new)| self.edit(bytes, new));
    }

    pub fn rename(&mut self, needle: &str, name: &str) {
        let edit = self.ask_at("rename", needle, json!({"newName": name}));
        self.apply(edit["changes"][&self.uri].clone().as_array().unwrap());
    }

    pub fn completions(&mut self, needle: &str) -> Vec<String> {
        let list = self.ask_at("completion", needle, Value::Null);
        list["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The text with its inlay hints in it, between « and ».
    pub fn with_inlays(&mut self) -> String {
        let mut text = self.text.clone();
        for hint in self.ask_all("inlayHint").iter().rev() {
            text.insert_str(
                self.offset(&hint["position"]),
                &format!("«{}»", hint["label"].as_str().unwrap()),
            );
        }
        text
    }

    /// Waits until the backend has seen the current version.
    pub fn wait_for_backend(&mut self) -> Value {
        let version = self.version;
        self.wait(|message| {
            message["method"] == "spirvLens/status"
                && message["params"]["version"] == version
                && message["params"]["state"] != "busy"
        })["params"]
            .clone()
    }

    pub fn hover(&mut self, needle: &str) -> String {
        let answer = self.request("textDocument/hover", self.at(needle));
        answer["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// The first diagnostics for the current version that `wanted` accepts.
    pub fn diagnostics(&mut self, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let uri = self.uri.clone();
        let version = self.version;
        let list = |message: &Value| message["params"]["diagnostics"].as_array().unwrap().clone();
        list(&self.wait(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && (message["params"]["uri"] == uri && message["params"]["version"] == version)
                && wanted(&list(message))
        }))
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": parameters}));
    }

    /// Sends a request without waiting, and gives its id.
    pub fn ask(&mut self, method: &str, parameters: Value) -> u32 {
        self.next_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.next_id, "method": method, "params": parameters}),
        );
        self.next_id
    }

    pub fn response(&mut self, id: u32) -> Value {
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.ask(method, parameters);
        let response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&wanted) {
            return self.unread.remove(index);
        }
        loop {
            let message = self
                .messages
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("got {:#?}", self.unread));
            if !message["id"].is_null() && !message["method"].is_null() {
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": null}));
            }
            if wanted(&message) {
                return message;
            }
            self.unread.push(message);
        }
    }

    fn send(&mut self, message: Value) {
        self.send_body(message.to_string().as_bytes());
    }

    pub fn send_body(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.send_bytes(&[header.as_bytes(), body].concat());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }
}

/// The capabilities under `textDocument` of an editor that takes everything.
pub fn features() -> Value {
    let kinds = json!({"valueSet": (1..=26).collect::<Vec<_>>()});
    json!({
        "publishDiagnostics": {
            "relatedInformation": true,
            "codeDescriptionSupport": true,
            "tagSupport": {"valueSet": [1, 2]},
        },
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "completion": {
            "completionItem": {"documentationFormat": ["markdown"]},
            "completionItemKind": kinds,
        },
        "signatureHelp": {"signatureInformation": {
            "documentationFormat": ["markdown"],
            "parameterInformation": {"labelOffsetSupport": true},
            "activeParameterSupport": true,
        }},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "isPreferredSupport": true,
        },
        "rename": {"prepareSupport": true},
    })
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut BufReader<impl Read>) -> Option<Value> {
    let headers: Vec<String> =
        output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        headers.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

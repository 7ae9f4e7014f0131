//! Makes a message fit for tower-lsp, which refuses parameters that do not match its types in each
//! detail, and drops such a notification without a word.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Request;
use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, MessageType, Url,
};

use super::message;
use crate::changes;
use crate::session::Session;

pub fn admit(session: &Session, request: Request) -> Request {
    let (method, id, params) = request.into_parts();
    // Editors write "no parameters" in several ways.
    let mut params = match params {
        None | Some(Value::Null) => json!({}),
        Some(params) => params,
    };
    let params = match method.as_ref() {
        // One unknown value in a capability that we never look at would fail the whole request. So
        // the parameters travel in the field that may hold anything, and the handler picks from it.
        "initialize" => Some(json!({"capabilities": {}, "initializationOptions": params})),
        "initialized" => Some(json!({})),
        "shutdown" => None,
        "workspace/didChangeConfiguration" => Some(json!({"settings": params["settings"]})),
        "textDocument/didOpen" => {
            // Trying it would copy the text.
            let text = swap_text(&mut params, String::new());
            report_lost_text::<DidOpenTextDocumentParams>(session, &method, &params);
            swap_text(&mut params, text);
            Some(params)
        }
        "textDocument/didChange" => {
            report_lost_text::<DidChangeTextDocumentParams>(session, &method, &params);
            Some(params)
        }
        _ => Some(params),
    };
    message::call(method.into_owned(), id, params)
}

/// Gives the text of a `didOpen`, and puts another in its place. One without text stays as it is.
fn swap_text(params: &mut Value, other: String) -> String {
    match params.pointer_mut("/textDocument/text") {
        Some(Value::String(text)) => std::mem::replace(text, other),
        _ => other,
    }
}

/// If a message with text cannot be read, our text is no longer the editor's. The document is then
/// dropped, since a rename or a fix would change the wrong places.
fn report_lost_text<Params: DeserializeOwned>(session: &Session, method: &str, params: &Value) {
    let Err(error) = Params::deserialize(params) else { return };
    let mut message = format!("the editor's {method} cannot be read: {error}");
    if let Some(uri) = params["textDocument"]["uri"].as_str()
        && let Ok(uri) = Url::parse(uri)
    {
        message += &format!("; open {uri} again");
        changes::close(session, uri);
    }
    session.background.tell(MessageType::ERROR, &message);
}

//! Reads a frame as a message of JSON-RPC.

use serde::Deserialize;
use serde_json::{Map, Value};
use tower_lsp::jsonrpc::{Error, ErrorCode, Id, Request, Response};

use super::frames::Frame;
use crate::text::{FOR_A_BYTE, FOR_A_SURROGATE};

/// The length of `\uD83D`.
const ESCAPE_BYTES: usize = 6;

pub enum Message {
    /// A request or a notification.
    Call(Request),
    /// The editor's answer to a request of ours.
    Answer(Response),
    /// With the reply that says what is wrong.
    Malformed(Response),
}

pub fn read(frame: Frame) -> Message {
    let body = match frame {
        Ok(body) => body,
        Err(error) => return malformed(Id::Null, ErrorCode::ParseError, error),
    };
    match parse(&body) {
        Ok(Value::Object(fields)) => classify(fields),
        Ok(_) => malformed(Id::Null, ErrorCode::InvalidRequest, "a message must be an object"),
        Err(error) => {
            malformed(Id::Null, ErrorCode::ParseError, format!("the message is not JSON: {error}"))
        }
    }
}

fn classify(mut fields: Map<String, Value>) -> Message {
    let Ok(id) = fields.get("id").map(Id::deserialize).transpose() else {
        return malformed(
            Id::Null,
            ErrorCode::InvalidRequest,
            "`id` must be an integer or a string",
        );
    };
    let is_answer = fields.contains_key("result") || fields.contains_key("error");
    if is_answer && !fields.contains_key("method") {
        return Message::Answer(Response::from_parts(id.unwrap_or_default(), outcome(fields)));
    }
    if fields.get("jsonrpc").and_then(Value::as_str) != Some("2.0") {
        let cause = "`jsonrpc` must be \"2.0\"";
        return malformed(id.unwrap_or_default(), ErrorCode::InvalidRequest, cause);
    }
    let Some(Value::String(method)) = fields.remove("method") else {
        let cause = "`method` must be a string";
        return malformed(id.unwrap_or_default(), ErrorCode::InvalidRequest, cause);
    };
    Message::Call(call(method, id, fields.remove("params")))
}

pub fn call(method: String, id: Option<Id>, params: Option<Value>) -> Request {
    let mut request = Request::build(method);
    if let Some(id) = id {
        request = request.id(id);
    }
    if let Some(params) = params {
        request = request.params(params);
    }
    request.finish()
}

/// An error that cannot be read is an error all the same.
fn outcome(mut answer: Map<String, Value>) -> Result<Value, Error> {
    match answer.remove("error") {
        None | Some(Value::Null) => Ok(answer.remove("result").unwrap_or_default()),
        Some(error) => Err(Error::deserialize(error).unwrap_or_else(|_| Error::internal_error())),
    }
}

fn malformed(id: Id, code: ErrorCode, cause: impl ToString) -> Message {
    let error = Error { code, message: cause.to_string().into(), data: None };
    Message::Malformed(Response::from_error(id, error))
}

/// An editor's text need not be Unicode: VS Code can hold half of a surrogate pair, and Neovim any
/// byte. Such a text is read with stand-ins.
fn parse(body: &[u8]) -> serde_json::Result<Value> {
    if let Ok(value) = serde_json::from_slice(body) {
        return Ok(value);
    }
    let mut json = replace_invalid_bytes(body);
    replace_lone_surrogates(&mut json);
    serde_json::from_slice(&json)
}

fn replace_invalid_bytes(body: &[u8]) -> Vec<u8> {
    let stand_in = escape(FOR_A_BYTE);
    let mut json = Vec::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        json.extend(chunk.valid().as_bytes());
        json.extend(stand_in.repeat(chunk.invalid().len()));
    }
    json
}

fn replace_lone_surrogates(json: &mut [u8]) {
    let stand_in = escape(FOR_A_SURROGATE);
    let mut index = 0;
    while index < json.len() {
        if json[index] != b'\\' {
            index += 1;
            continue;
        }
        match (escaped_unit(json, index), escaped_unit(json, index + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => index += 2 * ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => {
                json[index..index + ESCAPE_BYTES].copy_from_slice(&stand_in);
                index += ESCAPE_BYTES;
            }
            // The character after the backslash starts no escape, even if it is a backslash.
            _ => index += 2,
        }
    }
}

/// The code unit, if there is an escape such as `\uD83D` at `index`.
fn escaped_unit(json: &[u8], index: usize) -> Option<u16> {
    let digits = json.get(index..index + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

fn escape(character: char) -> Vec<u8> {
    format!("\\u{:04X}", u32::from(character)).into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_unicode_gets_a_stand_in() {
        let json = br#""\ud83d\ude00 \ude00\ud83d \\ud83d \ud83d\ud83d\ude00 \ud83d\n""#;
        assert_eq!(parse(json).unwrap(), "😀 \u{FFFD}\u{FFFD} \\ud83d \u{FFFD}😀 \u{FFFD}\n");
        assert_eq!(parse(b"\"\xC3\xA9 \xE9 \xF0\x9F\"").unwrap(), "é \x1A \x1A\x1A");
    }
}

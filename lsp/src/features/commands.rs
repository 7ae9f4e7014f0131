//! The commands that any editor can run. Each writes a file and asks the editor to show it, or asks
//! it to apply an edit.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spirv_lens_base::{Cancel, Edit};
use spirv_lens_engine::{DiffRequest, Place};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{
    Command, ExecuteCommandParams, MessageType, ShowDocumentParams, TextDocumentPositionParams,
    Url, WorkspaceEdit,
};

use super::editing::workspace_edit;
use crate::errors::{failed, refusal};
use crate::files;
use crate::progress::with_progress;
use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::text::has_stand_in;

pub const SHOW_SPIRV: &str = "spirvLens.showSpirv";
pub const REDUCE: &str = "spirvLens.reduce";
pub const SHOW_RUN_LINE: &str = "spirvLens.showRunLine";
pub const UPDATE_CHECKS: &str = "spirvLens.updateChecks";
pub const APPLY_FIX: &str = "spirvLens.applyFix";

/// Where the comment with an instruction's line of IR starts.
const COMMENT_COLUMN: usize = 80;

/// A command for the editor to offer. Its one argument is the document and a position.
pub fn command(title: &str, name: &str, doc: &Snapshot, offset: u32) -> Command {
    let position = doc.positions().position(offset);
    let place = json!({"textDocument": {"uri": doc.uri}, "position": position});
    Command::new(title.to_owned(), name.to_owned(), Some(vec![place]))
}

/// A command that applies `edit`, which is made for this version of `doc`.
pub fn fix(doc: &Snapshot, title: String, edit: WorkspaceEdit) -> Command {
    let fix = Fix { uri: doc.uri.clone(), version: doc.version, edit };
    Command::new(title, APPLY_FIX.to_owned(), Some(vec![json!(fix)]))
}

/// The argument of [`APPLY_FIX`].
#[derive(Deserialize, Serialize)]
struct Fix {
    uri: Url,
    version: i32,
    edit: WorkspaceEdit,
}

pub async fn run(session: &Session, params: ExecuteCommandParams) -> Result<Option<Value>> {
    if params.command == APPLY_FIX {
        apply(session, argument(params)?)?;
        return Ok(None);
    }
    if params.command == UPDATE_CHECKS {
        update_checks(session, argument(params)?).await?;
        return Ok(None);
    }
    let view = View::of_command(&params.command)?;
    open(session, view, argument(params)?).await
}

fn argument<T: DeserializeOwned>(params: ExecuteCommandParams) -> Result<T> {
    let first = params.arguments.into_iter().next().unwrap_or_default();
    serde_json::from_value(first).map_err(|error| Error::invalid_params(error.to_string()))
}

fn apply(session: &Session, fix: Fix) -> Result<()> {
    if session.snapshot(&fix.uri).is_none_or(|doc| doc.version != fix.version) {
        return Err(refusal("the document has changed since this fix was offered"));
    }
    let client = session.client.clone();
    // In a task of its own: tower-lsp panics if a handler is cancelled while it waits for the
    // editor.
    session.background.spawn("applying a fix", async move {
        let is_applied = client.apply_edit(fix.edit).await.is_ok_and(|answer| answer.applied);
        if !is_applied {
            let message = "spirv-lens: the editor has not applied the fix";
            client.show_message(MessageType::WARNING, message).await;
        }
    });
    Ok(())
}

async fn update_checks(session: &Session, place: TextDocumentPositionParams) -> Result<()> {
    let work = session.answer("writing checks", &place.text_document.uri, |doc, cancel| {
        let text = doc.analysis.with_updated_checks(cancel).map_err(refusal)?;
        let (span, new) = doc.text().narrowed(doc.text().whole(), &text);
        if has_stand_in(new) {
            return Err(refusal("the document has text that is not Unicode, which would be lost"));
        }
        let edit = workspace_edit(doc, vec![Edit::replace(span, new)]);
        Ok(Some(Fix { uri: doc.uri.clone(), version: doc.version, edit }))
    });
    match with_progress(session, "Writing the CHECK lines", work).await? {
        Some(fix) => apply(session, fix),
        None => Ok(()),
    }
}

async fn open(
    session: &Session,
    view: View,
    place: TextDocumentPositionParams,
) -> Result<Option<Value>> {
    let work = session.answer(view.doing, &place.text_document.uri, move |doc, cancel| {
        let text = (view.make)(doc, doc.offset(place.position), cancel)?;
        let uri = (view.write)(&file_stem(doc), view.suffix, &text).map_err(refusal)?;
        Ok(Some((uri, text)))
    });
    let Some((uri, text)) = with_progress(session, view.title, work).await? else {
        return Ok(None);
    };
    // In a task of its own, for the same reason as a fix.
    session.background.spawn("showing a file", show(session.clone(), uri.clone()));
    Ok(Some(json!({"uri": uri, "text": text})))
}

/// The kind of file that a command writes.
struct View {
    /// For the progress report.
    title: &'static str,
    /// For the message about a panic.
    doing: &'static str,
    /// The end of the file's name.
    suffix: &'static str,
    /// Makes the text, for an offset in a document.
    make: fn(&Snapshot, u32, &Cancel) -> Result<String>,
    write: fn(&str, &str, &str) -> io::Result<Url>,
}

impl View {
    fn of_command(name: &str) -> Result<Self> {
        match name {
            SHOW_SPIRV => Ok(Self {
                title: "Compiling",
                doing: "making the SPIR-V view",
                suffix: "spirv.txt",
                make: spirv,
                write: files::write,
            }),
            REDUCE => Ok(Self {
                title: "Reducing",
                doing: "reducing a fault",
                suffix: "reduced.ll",
                make: reduced,
                write: files::write_new,
            }),
            SHOW_RUN_LINE => Ok(Self {
                title: "Running the test",
                doing: "running a test",
                suffix: "output.txt",
                make: run_line,
                write: files::write,
            }),
            _ => Err(Error::invalid_params(format!("there is no command `{name}`"))),
        }
    }
}

/// `views/saxpy`, for `saxpy.ll`.
fn file_stem(doc: &Snapshot) -> String {
    match doc.document().path.as_ref().and_then(|path| path.file_stem()) {
        Some(stem) => format!("views/{}", stem.display()),
        None => "views/untitled".to_owned(),
    }
}

/// An editor that cannot open the file for us tells the user where it is.
async fn show(session: Session, uri: Url) {
    let message = format!("spirv-lens has written {uri}");
    let request =
        ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
    let is_shown = session.abilities().shows_documents
        && session.client.show_document(request).await == Ok(true);
    if !is_shown {
        session.client.show_message(MessageType::INFO, message).await;
    }
}

/// The SPIR-V of the function at `offset`, each instruction with the line that it comes from.
fn spirv(doc: &Snapshot, offset: u32, cancel: &Cancel) -> Result<String> {
    let function = Some(Place::Offset(offset));
    let request = DiffRequest { function, may_preview: true, may_be_partial: true };
    let diff = doc.analysis.diff(request, cancel).map_err(|error| failed(doc, &error))?;
    if diff.rows.is_empty() {
        return Err(refusal(format!("{} writes no SPIR-V for this function", diff.backend)));
    }
    let mut text = format!("; {}: {}\n", diff.backend, diff.invocation);
    for row in &diff.rows {
        text += &match row.line {
            Some(line) => format!("{:<COMMENT_COLUMN$} ; line {line}\n", row.readable),
            None => format!("{}\n", row.readable),
        };
    }
    Ok(text)
}

/// The output of the RUN line at `offset`, and how it has ended.
fn run_line(doc: &Snapshot, offset: u32, cancel: &Cancel) -> Result<String> {
    let outcome = doc.analysis.test_outcome(cancel).map_err(|error| failed(doc, &error))?;
    match outcome.lines.iter().find(|line| line.span.touches(offset)) {
        Some(line) => Ok(line.transcript()),
        None => match outcome.diagnostics.first().filter(|_| outcome.lines.is_empty()) {
            Some(reason) => Err(refusal(&reason.message)),
            None => Err(refusal("there is no RUN line here")),
        },
    }
}

/// A small module that has the fault at `offset`.
fn reduced(doc: &Snapshot, offset: u32, cancel: &Cancel) -> Result<String> {
    let line = doc.text().line(offset);
    let reduction =
        doc.analysis.reduce(Some(line), cancel, |_| {}).map_err(|error| failed(doc, &error))?;
    if reduction.is_unfinished {
        return Err(refusal("the document has changed meanwhile"));
    }
    Ok(reduction.text)
}

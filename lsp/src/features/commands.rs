//! The commands that any editor can run: each writes a file, and asks the editor to show it.

use serde_json::{Value, json};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{DiffRequest, Place};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{
    Command, ExecuteCommandParams, MessageType, ShowDocumentParams, TextDocumentPositionParams,
};

use crate::files;
use crate::progress::with_progress;
use crate::session::{Server, failed, refusal};
use crate::snapshot::Snapshot;

pub const SHOW_SPIRV: &str = "spirvLens.showSpirv";
pub const REDUCE: &str = "spirvLens.reduce";

/// Its one argument is a document and a position.
pub fn command(title: &str, name: &str, doc: &Snapshot, offset: u32) -> Command {
    let place =
        json!({"textDocument": {"uri": doc.uri}, "position": doc.positions().position(offset)});
    Command::new(title.to_owned(), name.to_owned(), Some(vec![place]))
}

impl Server {
    pub async fn run_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        type Writer = fn(&Snapshot, u32, &Cancel) -> Result<String>;
        let (title, suffix, write): (_, _, Writer) = match params.command.as_str() {
            SHOW_SPIRV => ("Compiling", "spirv.txt", spirv),
            REDUCE => ("Reducing", "reduced.ll", reduced),
            other => return Err(Error::invalid_params(format!("there is no command `{other}`"))),
        };
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        let place: TextDocumentPositionParams = serde_json::from_value(argument)
            .map_err(|error| Error::invalid_params(error.to_string()))?;
        let work = self.answer(&place.text_document.uri, move |doc, cancel| {
            let text = write(doc, doc.offset(place.position), cancel)?;
            let stem = doc
                .document()
                .path
                .as_ref()
                .and_then(|path| path.file_stem())
                .map_or("untitled".into(), |stem| stem.to_string_lossy());
            Ok(Some((
                files::write(&format!("views/{stem}.{suffix}"), &text).map_err(refusal)?,
                text,
            )))
        });
        let Some((uri, text)) = with_progress(self, title, work).await? else { return Ok(None) };
        let (client, shows_documents, answer) = (
            self.client.clone(),
            self.abilities().shows_documents,
            json!({"uri": uri, "text": text}),
        );
        // In a task of its own: tower-lsp panics if a handler is cancelled while it waits for the
        // editor.
        tokio::spawn(async move {
            let shown = ShowDocumentParams {
                uri: uri.clone(),
                external: None,
                take_focus: Some(true),
                selection: None,
            };
            if !shows_documents || client.show_document(shown).await != Ok(true) {
                client
                    .show_message(MessageType::INFO, format!("spirv-lens has written {uri}"))
                    .await;
            }
        });
        Ok(Some(answer))
    }
}

fn spirv(doc: &Snapshot, offset: u32, cancel: &Cancel) -> Result<String> {
    let diff = doc
        .analysis
        .diff(
            DiffRequest {
                function: Some(Place::Offset(offset)),
                may_preview: true,
                may_be_partial: true,
            },
            cancel,
        )
        .map_err(failed)?;
    if diff.rows.is_empty() {
        return Err(refusal(format!("{} writes no SPIR-V for this function", diff.backend)));
    }
    let line = |row: &spirv_lens_engine::Row| {
        row.line.map_or_else(
            || format!("{}\n", row.readable),
            |line| format!("{:<80} ; line {line}\n", row.readable),
        )
    };
    Ok([format!("; {}: {}\n", diff.backend, diff.invocation)]
        .into_iter()
        .chain(diff.rows.iter().map(line))
        .collect())
}

fn reduced(doc: &Snapshot, offset: u32, cancel: &Cancel) -> Result<String> {
    let reduction = doc
        .analysis
        .reduce(Some(doc.document().text().line(offset)), cancel, |_| {})
        .map_err(failed)?;
    if reduction.is_unfinished {
        Err(refusal("the document has changed meanwhile"))
    } else {
        Ok(reduction.text)
    }
}

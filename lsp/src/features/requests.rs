//! The requests of our own, which `docs/protocol.md` describes.

use serde::Deserialize;
use serde_json::{Value, json};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{DiffRequest, Page, Place, Tool, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Position, TextDocumentIdentifier, TextDocumentPositionParams};

use crate::errors::{failed, refusal};
use crate::progress::with_progress;
use crate::session::Session;
use crate::snapshot::Snapshot;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DiffParams {
    text_document: TextDocumentIdentifier,
    /// Asks for the function there only.
    position: Option<Position>,
    /// If the module does not compile, asks for the part that does.
    #[serde(default)]
    partial: bool,
}

#[derive(Deserialize)]
pub struct ExplainParams {
    code: String,
}

pub async fn diff(session: &Session, params: DiffParams) -> Result<Option<json::Diff>> {
    let uri = &params.text_document.uri;
    let work = session.view("making the SPIR-V view", uri, move |doc, cancel| {
        let function = params.position.map(|position| Place::Offset(doc.module_offset(position)));
        let request = DiffRequest { function, may_preview: true, may_be_partial: params.partial };
        if doc.analysis.checks().next().is_some() {
            doc.analysis.test_outcome(cancel).map_err(failed)?;
        }
        let diff = doc.analysis.diff(request, cancel).map_err(failed)?;
        Ok(Some(json::Diff::new(&doc.name(), doc.document(), diff)))
    });
    with_progress(session, "Compiling", work).await
}

pub async fn passes(
    session: &Session,
    place: TextDocumentPositionParams,
) -> Result<Option<json::Passes>> {
    let uri = &place.text_document.uri;
    let work = session.view("following the passes", uri, move |doc, cancel| {
        let function = Place::Offset(doc.module_offset(place.position));
        let passes = doc.analysis.passes(function, cancel).map_err(failed)?;
        Ok(Some(json::Passes::new(passes)))
    });
    with_progress(session, "Following the passes", work).await
}

pub async fn control_flow(
    session: &Session,
    place: TextDocumentPositionParams,
) -> Result<Option<json::Graph>> {
    let find = move |doc: &Snapshot, _: &Cancel| {
        let graph = doc.analysis.graph(doc.module_offset(place.position));
        Ok(graph.map(|graph| json::Graph::new(doc.document(), graph)))
    };
    session.view("following the control flow", &place.text_document.uri, find).await
}

pub fn explain(params: &ExplainParams) -> Result<Value> {
    match Page::find(&params.code) {
        Some(page) => Ok(json!({"code": page.code, "markdown": page.text})),
        None => Err(refusal(format!("there is no rule `{}`", params.code))),
    }
}

pub async fn backends(session: &Session) -> Result<Vec<Value>> {
    let engine = session.engine();
    let list = move |_: &Cancel| engine.backends().iter().map(describe).collect();
    session.background.run("looking for backends", &Cancel::default(), list).await
}

fn describe(tool: &Tool) -> Value {
    json!({"name": tool.to_string(), "path": tool.path.display().to_string()})
}

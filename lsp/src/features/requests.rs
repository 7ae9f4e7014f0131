//! The requests of our own, which `docs/protocol.md` describes.

use serde::Deserialize;
use serde_json::{Value, json};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{DiffRequest, Origins, Page, Place, Tool, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Position, TextDocumentIdentifier, TextDocumentPositionParams};

use crate::errors::{failed, refusal};
use crate::progress::with_progress;
use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::wrong_setting;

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

#[derive(Deserialize)]
pub struct SettingParams {
    name: String,
    value: Value,
}

pub async fn diff(session: &Session, params: DiffParams) -> Result<Option<json::Diff>> {
    let uri = &params.text_document.uri;
    let work = session.view("making the SPIR-V view", uri, move |doc, cancel| {
        let function = params.position.map(|position| Place::Offset(doc.module_offset(position)));
        let request = DiffRequest { function, may_preview: true, may_be_partial: params.partial };
        if doc.analysis.checks().next().is_some() {
            doc.analysis.test_outcome(cancel).map_err(|error| failed(doc, &error))?;
        }
        let diff = doc.analysis.diff(request, cancel).map_err(|error| failed(doc, &error))?;
        Ok(Some(match doc.analysis.known_values() {
            Some(values) => json::Diff::with_values(&doc.name(), doc.document(), diff, values),
            None => json::Diff::new(&doc.name(), doc.document(), diff),
        }))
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
        let passes = doc.analysis.passes(function, cancel).map_err(|error| failed(doc, &error))?;
        Ok(Some(json::Passes::new(passes)))
    });
    with_progress(session, "Following the passes", work).await
}

pub async fn control_flow(
    session: &Session,
    place: TextDocumentPositionParams,
) -> Result<Option<json::Graph>> {
    let find = move |doc: &Snapshot, _: &Cancel| {
        let offset = doc.module_offset(place.position);
        let both = doc.analysis.graph(offset).zip(doc.analysis.flow(offset));
        Ok(both.map(|(graph, flow)| json::Graph::new(doc.document(), graph).structured(&flow)))
    };
    session.view("following the control flow", &place.text_document.uri, find).await
}

/// Those that have a body, each with its first line, and with whether the position is in it.
pub async fn functions(
    session: &Session,
    place: TextDocumentPositionParams,
) -> Result<Option<Vec<Value>>> {
    let list = move |doc: &Snapshot, _: &Cancel| {
        let offset = doc.module_offset(place.position);
        let mut origins = Origins::new(doc.document());
        let mut functions = Vec::new();
        for entry in doc.analysis.outline().into_iter().filter(|it| !it.children.is_empty()) {
            let Some((line, _)) = origins.shown_line(entry.name_span.start) else { continue };
            let has_position = entry.span.touches(offset);
            functions.push(json!({"name": entry.name, "line": line, "has_position": has_position}));
        }
        Ok(Some(functions))
    };
    session.view("listing the functions", &place.text_document.uri, list).await
}

pub async fn check_setting(session: &Session, params: SettingParams) -> Result<Value> {
    let engine = session.engine();
    let check = move |_: &Cancel| wrong_setting::check(&engine, &params.name, &params.value);
    let complaint = session.background.run("checking a setting", &Cancel::default(), check).await?;
    Ok(json!({"complaint": complaint}))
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

//! The requests of our own, which `docs/protocol.md` describes.

use serde::Deserialize;
use serde_json::{Value, json};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{DiffRequest, Page, Place, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Position, TextDocumentIdentifier, TextDocumentPositionParams};

use crate::progress::with_progress;
use crate::session::{Server, blocking, failed, refusal};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DiffParams {
    text_document: TextDocumentIdentifier,
    position: Option<Position>,
    #[serde(default)]
    partial: bool,
}

#[derive(Deserialize)]
pub struct ExplainParams {
    code: String,
}

impl Server {
    pub async fn diff(&self, params: DiffParams) -> Result<Option<json::Diff>> {
        let work = self.answer(&params.text_document.uri, move |doc, cancel| {
            let function = params.position.map(|position| Place::Offset(doc.offset(position)));
            let diff = doc
                .analysis
                .diff(
                    DiffRequest { function, may_preview: true, may_be_partial: params.partial },
                    cancel,
                )
                .map_err(failed)?;
            Ok(Some(json::Diff::new(&doc.name(), doc.document(), diff)))
        });
        with_progress(self, "Compiling", work).await
    }

    pub async fn passes(&self, place: TextDocumentPositionParams) -> Result<Option<json::Passes>> {
        let work = self.answer(&place.text_document.uri, move |doc, cancel| {
            let passes = doc
                .analysis
                .passes(Place::Offset(doc.offset(place.position)), cancel)
                .map_err(failed)?;
            Ok(Some(json::Passes::new(passes)))
        });
        with_progress(self, "Following the passes", work).await
    }

    pub async fn control_flow(
        &self,
        place: TextDocumentPositionParams,
    ) -> Result<Option<json::Graph>> {
        self.at(place, |doc, offset| {
            Some(json::Graph::new(doc.document(), doc.analysis.graph(offset)?))
        })
        .await
    }

    pub async fn explain(&self, params: ExplainParams) -> Result<Value> {
        let page = Page::find(&params.code)
            .ok_or_else(|| refusal(format!("there is no rule `{}`", params.code)))?;
        Ok(json!({"code": page.code, "markdown": page.text}))
    }

    pub async fn backends(&self, _: Value) -> Result<Vec<Value>> {
        let engine = self.state().engine.clone();
        let describe = |tool: spirv_lens_engine::Tool| json!({"name": tool.to_string(), "path": tool.path.display().to_string()});
        blocking(
            move |_| Ok(engine.backends().into_iter().map(describe).collect()),
            &Cancel::default(),
        )
        .await
    }
}

//! The handlers. They run concurrently, so each changes the state before its first `await`: otherwise edits reorder.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use spirv_lens_engine::{Engine, Options, Unit};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use crate::documents::Snapshot;
use crate::{markdown, publish, settings};

#[derive(Clone)]
pub struct Server {
    client: Client,
    defaults: Options,
    state: Arc<Mutex<State>>,
}

struct State {
    engine: Arc<Engine>,
    unit: Unit,
    documents: HashMap<Url, Snapshot>,
    /// What the user was last told about missing tools.
    told: Option<String>,
}

impl Server {
    pub fn new(client: Client, defaults: Options) -> Self {
        let (documents, told) = Default::default();
        let state = State { engine: Engine::new(defaults.clone()), unit: Unit::Utf16, documents, told };
        Self { client, defaults, state: Arc::new(Mutex::new(state)) }
    }

    pub fn cancel_everything(&self) {
        self.state().documents.values().for_each(|snapshot| snapshot.stale.cancel());
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes `snapshot` the document's current version, which ends all work on the one before.
    fn update(&self, state: &mut State, snapshot: Snapshot) {
        if let Some(previous) = state.documents.insert(snapshot.uri.clone(), snapshot.clone()) {
            previous.stale.cancel();
        }
        tokio::spawn(publish::diagnostics(self.client.clone(), snapshot));
    }

    /// Analyses every open document again, after the settings or a `spirv-lens.toml` may have changed.
    fn refresh(&self, state: &mut State) {
        for snapshot in state.documents.values().cloned().collect::<Vec<_>>() {
            let fresh = snapshot.refreshed(&state.engine);
            self.update(state, fresh);
        }
    }

    async fn configure(&self, settings: &Value) {
        match settings::apply(settings, &self.defaults) {
            Ok(options) => {
                let state = &mut *self.state();
                state.engine = Engine::new(options);
                self.refresh(state);
            }
            Err(cause) => {
                self.client.show_message(MessageType::ERROR, format!("spirv-lens ignores its settings: {cause}")).await;
            }
        }
    }

    async fn report_missing_tools(&self) {
        let engine = self.state().engine.clone();
        let shortcoming = tokio::task::spawn_blocking(move || engine.shortcoming(spirv_lens_engine::Language::Ir))
            .await
            .ok()
            .flatten();
        let told = std::mem::replace(&mut self.state().told, shortcoming.clone());
        if let Some(shortcoming) = shortcoming.filter(|shortcoming| told.as_ref() != Some(shortcoming)) {
            self.client.show_message(MessageType::WARNING, format!("spirv-lens: {shortcoming}")).await;
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let offered = params.capabilities.general.and_then(|general| general.position_encodings).unwrap_or_default();
        let use_utf8 = offered.contains(&PositionEncodingKind::UTF8);
        self.state().unit = if use_utf8 { Unit::Byte } else { Unit::Utf16 };
        self.configure(&params.initialization_options.unwrap_or_default()).await;
        Ok(InitializeResult {
            capabilities: ServerCapabilities {
                position_encoding: Some(if use_utf8 {
                    PositionEncodingKind::UTF8
                } else {
                    PositionEncodingKind::UTF16
                }),
                text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
                hover_provider: Some(true.into()),
                ..ServerCapabilities::default()
            },
            server_info: Some(ServerInfo {
                name: "spirv-lens".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.report_missing_tools().await;
    }

    async fn shutdown(&self) -> Result<()> {
        self.cancel_everything();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        // Some editors send no settings with this, which does not mean that the user has none.
        if params.settings.as_object().is_some_and(|settings| !settings.is_empty()) {
            self.configure(&params.settings).await;
            self.report_missing_tools().await;
        }
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let state = &mut *self.state();
        let snapshot = Snapshot::open(params.text_document, state.unit, &state.engine);
        self.update(state, snapshot);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let state = &mut *self.state();
        if let Some(current) = state.documents.get(&params.text_document.uri) {
            let snapshot = current.changed(params.text_document.version, params.content_changes);
            self.update(state, snapshot);
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let closed = self.state().documents.remove(&params.text_document.uri);
        if let Some(snapshot) = closed {
            snapshot.stale.cancel();
            self.client.publish_diagnostics(snapshot.uri, Vec::new(), None).await;
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let Some(snapshot) = self.state().documents.get(&text_document.uri).cloned() else { return Ok(None) };
        let (Ok(analysis), text) = (snapshot.analysis.clone(), snapshot.positions()) else { return Ok(None) };
        let offset = text.offset(position);
        let hover =
            tokio::task::spawn_blocking(move || analysis.hover(offset)).await.map_err(|_| Error::internal_error())?;
        Ok(hover.map(|hover| Hover {
            contents: HoverContents::Markup(MarkupContent {
                kind: MarkupKind::Markdown,
                value: markdown::hover(&hover),
            }),
            range: Some(text.range(hover.span)),
        }))
    }
}

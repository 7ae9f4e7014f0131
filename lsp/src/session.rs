//! What all handlers share: the open documents, the engine and the way to the editor.
//!
//! Handlers run concurrently, so each changes the state, or takes its snapshot, before its first
//! `await`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use spirv_lens_base::Cancel;
use spirv_lens_engine::Engine;
use tower_lsp::Client;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{TextDocumentPositionParams, Url};

use crate::Launch;
use crate::abilities::Abilities;
use crate::background::Background;
use crate::changes;
use crate::editor_process::EditorProcess;
use crate::errors::not_compiled;
use crate::opening::Opening;
use crate::settings::SetLog;
use crate::snapshot::Snapshot;
use crate::source::Source;
use crate::wrong_setting::Complaints;

pub const READING: &str = "reading a document";

/// Clones share the state.
#[derive(Clone)]
pub struct Session {
    pub client: Client,
    pub background: Background,
    /// It has the options of the command line, for what the editor's settings leave open.
    pub defaults: Arc<Engine>,
    pub set_log: SetLog,
    pub editor_process: EditorProcess,
    state: Arc<Mutex<State>>,
}

pub struct State {
    pub engine: Arc<Engine>,
    pub abilities: Arc<Abilities>,
    /// The folders of the editor's workspace.
    pub folders: Vec<PathBuf>,
    /// The current version of each open document.
    pub documents: HashMap<Url, Snapshot>,
    /// Those that are still being read. Each then moves to `documents`.
    pub opening: HashMap<Url, Arc<Opening>>,
    /// The current version of each open source file.
    pub sources: HashMap<Url, Source>,
    pub complaints: Complaints,
}

impl Session {
    pub fn new(client: Client, launch: Launch) -> Self {
        let editor_process = EditorProcess::default();
        if let Some(id) = launch.editor_process {
            editor_process.watch(id);
        }
        let state = State {
            engine: launch.defaults.clone(),
            abilities: Arc::default(),
            folders: Vec::new(),
            documents: HashMap::new(),
            opening: HashMap::new(),
            sources: HashMap::new(),
            complaints: Complaints::default(),
        };
        Self {
            background: Background::new(client.clone()),
            client,
            defaults: launch.defaults,
            set_log: launch.set_log,
            editor_process,
            state: Arc::new(Mutex::new(state)),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn abilities(&self) -> Arc<Abilities> {
        self.state().abilities.clone()
    }

    pub fn engine(&self) -> Arc<Engine> {
        self.state().engine.clone()
    }

    pub fn opening(&self, uri: &Url) -> Option<Arc<Opening>> {
        self.state().opening.get(uri).cloned()
    }

    /// This waits if the document is still being read.
    pub fn snapshot(&self, uri: &Url) -> Option<Snapshot> {
        changes::finish_opening(self, uri);
        self.state().documents.get(uri).cloned()
    }

    pub fn cancel_everything(&self) {
        let state = self.state();
        for doc in state.documents.values() {
            doc.stale.cancel();
        }
        for source in state.sources.values() {
            source.stale.cancel();
        }
    }

    /// Works on the current version of a document, on another thread than the one that reads the
    /// messages. `None` if the document is not open. [`Background`] explains `doing`.
    pub async fn answer<T: Send + 'static>(
        &self,
        doing: &str,
        uri: &Url,
        work: impl FnOnce(&Snapshot, &Cancel) -> Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let doc = match self.opening(uri) {
            Some(opening) => {
                let read = move |_: &Cancel| opening.read().clone();
                Some(self.background.run(READING, &Cancel::default(), read).await?)
            }
            None => self.snapshot(uri),
        };
        let Some(doc) = doc else { return Ok(None) };
        let stale = doc.stale.clone();
        self.background.run(doing, &stale, move |cancel| work(&doc, cancel)).await?
    }

    /// As [`Self::answer`], and for a source file `work` gets the IR that clang makes of it.
    pub async fn view<T: Send + 'static>(
        &self,
        doing: &str,
        uri: &Url,
        work: impl FnOnce(&Snapshot, &Cancel) -> Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let source = self.state().sources.get(uri).cloned();
        let Some(source) = source else { return self.answer(doing, uri, work).await };
        let stale = source.stale.clone();
        let compile = move |cancel: &Cancel| match source.compiled() {
            Ok(doc) => work(&doc, cancel),
            Err(error) => Err(not_compiled(&source.engine, &error)),
        };
        self.background.run(doing, &stale, compile).await?
    }

    /// As [`Self::answer`], for work that cannot fail and starts no process.
    pub async fn about<T: Send + 'static>(
        &self,
        doing: &str,
        uri: &Url,
        work: impl FnOnce(&Snapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.answer(doing, uri, |doc, _| Ok(work(doc))).await
    }

    /// As [`Self::about`], for one place in the document. `work` gets its byte offset.
    pub async fn at<T: Send + 'static>(
        &self,
        doing: &str,
        place: TextDocumentPositionParams,
        work: impl FnOnce(&Snapshot, u32) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let uri = &place.text_document.uri;
        self.about(doing, uri, move |doc| work(doc, doc.offset(place.position))).await
    }
}

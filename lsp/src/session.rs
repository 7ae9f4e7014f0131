//! The open documents and the settings, and how work on them is started.
//!
//! Handlers run concurrently, so each changes the state, or takes its snapshot, before its first
//! `await`.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Engine, Language, Options, Tool};
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::{ConfigurationItem, MessageType, TextDocumentPositionParams, Url};

use crate::abilities::Abilities;
use crate::snapshot::Snapshot;
use crate::{publish, settings};

/// How often `spirv-lens.toml` and the compiler are looked at. Not every editor watches files, and
/// none watches llc.
const POLL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Server {
    pub client: Client,
    defaults: Options,
    state: Arc<Mutex<State>>,
}

pub struct State {
    pub engine: Arc<Engine>,
    pub abilities: Abilities,
    pub folders: Vec<PathBuf>,
    pub documents: HashMap<Url, Snapshot>,
    /// What the user has been told about missing tools.
    told: Vec<String>,
}

impl Server {
    pub fn new(client: Client, defaults: Options) -> Self {
        let (abilities, folders, documents, told) = Default::default();
        let state =
            State { engine: Engine::new(defaults.clone()), abilities, folders, documents, told };
        Self { client, defaults, state: Arc::new(Mutex::new(state)) }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn abilities(&self) -> Abilities {
        self.state().abilities
    }

    pub fn snapshot(&self, uri: &Url) -> Option<Snapshot> {
        self.state().documents.get(uri).cloned()
    }

    pub fn cancel_everything(&self) {
        self.state().documents.values().for_each(|snapshot| snapshot.stale.cancel());
    }

    /// Makes what `next` gives the document's current version, which ends all work on the one
    /// before.
    pub fn update(&self, uri: &Url, next: impl FnOnce(&State) -> Option<Snapshot>) {
        let state = &mut *self.state();
        let next = catch_unwind(AssertUnwindSafe(|| next(state))).unwrap_or_else(|_| {
            self.tell(
                MessageType::ERROR,
                format!("an internal error has stopped the work on {uri}; open it again"),
            );
            None
        });
        state.documents.remove(uri).inspect(|previous| previous.stale.cancel());
        if let Some(snapshot) = next {
            state.documents.insert(uri.clone(), snapshot.clone());
            tokio::spawn(publish::check(self.clone(), snapshot));
        }
    }

    /// Analyses again each open document that `is_outdated`.
    pub fn refresh(&self, is_outdated: impl Fn(&Snapshot) -> bool) {
        let outdated: Vec<Snapshot> = self
            .state()
            .documents
            .values()
            .filter(|snapshot| is_outdated(snapshot))
            .cloned()
            .collect();
        outdated.iter().for_each(|snapshot| {
            self.update(&snapshot.uri, |state| Some(snapshot.refreshed(&state.engine)))
        });
    }

    pub fn configure(&self, settings: &Value) {
        match settings::apply(settings, &self.defaults) {
            Ok(options) if options == *self.state().engine.options() => {}
            Ok(options) => self.restart(options),
            Err(cause) => {
                self.tell(MessageType::ERROR, format!("the settings are ignored: {cause}"))
            }
        }
    }

    fn restart(&self, options: Options) {
        let engine = self.state().engine.with_options(options);
        self.state().engine = engine;
        self.refresh(|_| true);
    }

    /// For an editor that only says that its settings have changed.
    pub async fn fetch_settings(self) {
        let item =
            ConfigurationItem { scope_uri: None, section: Some(settings::SECTION.to_owned()) };
        if let Ok([settings]) = self.client.configuration(vec![item]).await.as_deref()
            && settings.is_object()
        {
            self.configure(settings);
        }
    }

    pub async fn watch_files(self) {
        let mut seen = None;
        loop {
            tokio::time::sleep(POLL).await;
            let engine = self.state().engine.clone();
            let now = engine.compiler_if_found().map(|tool| (tool.path.clone(), Tool::stamp(tool)));
            match (std::mem::replace(&mut seen, now), &seen) {
                (Some(before), Some(now)) if before.0 == now.0 && before.1 != now.1 => {
                    self.restart(engine.options().clone())
                }
                _ => self.refresh(Snapshot::is_outdated),
            }
        }
    }

    pub async fn report_missing_tools(&self, engine: Arc<Engine>, language: Language) {
        let Ok(Some(shortcoming)) =
            blocking(move |_| Ok(engine.shortcoming(language)), &Cancel::default()).await
        else {
            return;
        };
        if !self.state().told.contains(&shortcoming) {
            self.state().told.push(shortcoming.clone());
            self.tell(MessageType::WARNING, shortcoming);
        }
    }

    fn tell(&self, kind: MessageType, message: String) {
        let client = self.client.clone();
        tokio::spawn(
            async move { client.show_message(kind, format!("spirv-lens: {message}")).await },
        );
    }

    /// Works on the current version of a document, off the thread that reads. `None` if the
    /// document is not open.
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&Snapshot, &Cancel) -> Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(snapshot) = self.snapshot(uri) else { return Ok(None) };
        let stale = snapshot.stale.clone();
        blocking(move |cancel| work(&snapshot, cancel), &stale).await
    }

    /// The same for work that cannot fail, and starts no process.
    pub async fn about<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&Snapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.answer(uri, |snapshot, _| Ok(work(snapshot))).await
    }

    pub async fn at<T: Send + 'static>(
        &self,
        place: TextDocumentPositionParams,
        work: impl FnOnce(&Snapshot, u32) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.about(&place.text_document.uri, move |snapshot| {
            work(snapshot, snapshot.offset(place.position))
        })
        .await
    }
}

/// Runs `work` on a thread of its own. A panic there is an error here, and dropping the future
/// cancels it.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static,
    parent: &Cancel,
) -> Result<T> {
    struct CancelOnDrop(Cancel);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.cancel();
        }
    }
    let guard = CancelOnDrop(parent.child());
    let cancel = guard.0.clone();
    let result = tokio::task::spawn_blocking(move || work(&cancel)).await;
    result.unwrap_or_else(|panic| {
        Err(Error { message: format!("internal error: {panic}").into(), ..Error::internal_error() })
    })
}

/// The reply for a request that was understood and could not be done.
pub fn refusal(cause: impl ToString) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    Error {
        code: ErrorCode::ServerError(REQUEST_FAILED),
        message: cause.to_string().into(),
        data: None,
    }
}

pub fn failed(error: spirv_lens_engine::Error) -> Error {
    if error.is_cancelled() { Error::new(ErrorCode::ContentModified) } else { refusal(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_costs_its_request_only() {
        let failed = blocking::<()>(|_| panic!("on purpose"), &Cancel::default()).await;
        assert_eq!(failed.unwrap_err().code, ErrorCode::InternalError);
        assert_eq!(blocking(|_| Ok(7), &Cancel::default()).await, Ok(7));
    }
}

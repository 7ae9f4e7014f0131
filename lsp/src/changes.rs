//! Keeps the open documents up to date with edits, settings, `spirv-lens.toml` and the compiler.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use spirv_lens_engine::Engine;
use tower_lsp::lsp_types::{
    ConfigurationItem, MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Url,
};

use crate::opening::{LARGE_BYTES, Opening};
use crate::publish;
use crate::session::{READING, Session, State};
use crate::settings::{self, Settings};
use crate::snapshot::Snapshot;
use crate::source::Source;
use crate::wrong_setting::{self, WrongSetting};

/// How often `spirv-lens.toml` and the compiler are looked at. Not every editor watches files, and
/// none watches llc.
const POLL: Duration = Duration::from_secs(1);

pub fn open(session: &Session, item: TextDocumentItem) {
    let uri = item.uri.clone();
    match Source::open(&item, session.abilities(), &session.engine()) {
        Some(source) => update_source(session, &uri, Some(source)),
        None if item.text.len() >= LARGE_BYTES => start_opening(session, item),
        None => update(session, &uri, |state| {
            Some(Snapshot::open(&item, state.abilities.clone(), &state.engine))
        }),
    }
}

fn start_opening(session: &Session, item: TextDocumentItem) {
    let uri = item.uri.clone();
    update(session, &uri, |_| None);
    let opening = Arc::new(Opening::new(item, session.abilities(), session.engine()));
    session.state().opening.insert(uri.clone(), opening.clone());
    let reading = session.background.spawn_thread(READING, move || {
        opening.read();
    });
    let waiting = session.clone();
    session.background.spawn(READING, async move {
        // After a panic, finishing tries again and drops the document.
        let _ = reading.await;
        finish_opening(&waiting, &uri);
    });
}

/// Makes a document that is being read an open one, and waits for that if need be.
pub fn finish_opening(session: &Session, uri: &Url) {
    let opening = session.state().opening.remove(uri);
    if let Some(opening) = opening {
        update(session, uri, |_| Some(opening.read().clone()));
    }
}

/// For what concerns all documents.
pub fn finish_opening_all(session: &Session) {
    let uris: Vec<Url> = session.state().opening.keys().cloned().collect();
    for uri in &uris {
        finish_opening(session, uri);
    }
}

pub fn edit(
    session: &Session,
    uri: &Url,
    version: i32,
    changes: Vec<TextDocumentContentChangeEvent>,
) {
    let source = session.state().sources.get(uri).cloned();
    match source {
        Some(source) => update_source(session, uri, Some(source.changed(version, changes))),
        None => {
            update(session, uri, |state| Some(state.documents.get(uri)?.changed(version, changes)))
        }
    }
}

/// As [`update`], for a source file.
fn update_source(session: &Session, uri: &Url, next: Option<Source>) {
    let mut state = session.state();
    if let Some(previous) = state.sources.remove(uri) {
        previous.stale.cancel();
    }
    if let Some(source) = next {
        state.sources.insert(uri.clone(), source.clone());
        let check = publish::check_source(session.clone(), source);
        session.background.spawn("sending diagnostics", check);
    }
}

/// Makes what `next` gives the document's current version, and starts to check it. With `None` the
/// document is closed. Either way, all work on the version before ends.
pub fn update(session: &Session, uri: &Url, next: impl FnOnce(&State) -> Option<Snapshot>) {
    finish_opening(session, uri);
    let mut state = session.state();
    let started = Instant::now();
    let next = match session.background.catch(READING, || next(&state)) {
        Ok(next) => next,
        Err(_) => {
            // Our text is no longer the editor's, so the document is dropped.
            let message = format!("an internal error has stopped the work on {uri}; open it again");
            session.background.tell(MessageType::ERROR, &message);
            None
        }
    };
    if let Some(previous) = state.documents.remove(uri) {
        previous.stale.cancel();
    }
    if let Some(doc) = next {
        state.documents.insert(uri.clone(), doc.clone());
        let check = publish::check(session.clone(), doc, started.elapsed());
        session.background.spawn("sending diagnostics", check);
    }
}

/// Forgets a document, and takes its diagnostics back.
pub fn close(session: &Session, uri: Url) {
    update(session, &uri, |_| None);
    update_source(session, &uri, None);
    let client = session.client.clone();
    let clear = async move { client.publish_diagnostics(uri, Vec::new(), None).await };
    session.background.spawn("clearing diagnostics", clear);
}

/// Analyses again each open document whose `spirv-lens.toml` or header has changed.
pub fn refresh_outdated(session: &Session) {
    for doc in open_documents(session) {
        if doc.is_outdated() {
            refresh(session, &doc);
        }
    }
    refresh_sources(session, Source::is_outdated);
}

fn refresh_sources(session: &Session, is_wanted: impl Fn(&Source) -> bool) {
    let sources: Vec<Source> = session.state().sources.values().cloned().collect();
    for source in sources.iter().filter(|source| is_wanted(source)) {
        update_source(session, &source.uri, Some(source.refreshed(&session.engine())));
    }
}

/// Puts the editor's settings into effect.
pub fn configure(session: &Session, sent: &Value) {
    let settings = match Settings::read(sent, &session.defaults) {
        Ok(settings) => settings,
        Err(cause) => return session.background.tell(MessageType::ERROR, &cause),
    };
    session.state().complaints.take_in(settings::section_of(sent));
    // The log comes first, so that it shows what the other settings set off.
    let wrong_log = (session.set_log)(&settings.log).err().map(|it| WrongSetting::new("log", it));
    for complaint in wrong_log.into_iter().chain(settings.complaints) {
        wrong_setting::tell(session, MessageType::ERROR, complaint);
    }
    let engine = session.engine();
    if settings.options != *engine.options() || settings.extras != *engine.extras() {
        restart(session, engine.with_options(settings.options).with_extras(settings.extras));
    }
}

/// Asks for the settings, for an editor that only says that they have changed.
pub async fn fetch_settings(session: Session) {
    let item = ConfigurationItem { scope_uri: None, section: Some(settings::SECTION.to_owned()) };
    let answer = session.client.configuration(vec![item]).await;
    if let Ok([answer]) = answer.as_deref()
        && answer.is_object()
    {
        configure(&session, answer);
    }
}

/// Looks for changes on disk for as long as the server runs.
pub async fn watch_files(session: Session) {
    let mut last_seen = None;
    loop {
        tokio::time::sleep(POLL).await;
        // A panic has been shown to the user, and the next round may go better.
        let _ = session.background.catch("looking for changed files", || {
            look_for_changes(&session, &mut last_seen);
        });
    }
}

fn look_for_changes(session: &Session, last_seen: &mut Option<CompilerFile>) {
    let engine = session.engine();
    let compiler = CompilerFile::of(&engine);
    let is_rebuilt = match (&*last_seen, &compiler) {
        (Some(before), Some(now)) => before.path == now.path && before.stamp != now.stamp,
        _ => false,
    };
    *last_seen = compiler;
    if is_rebuilt {
        restart(session, engine.with_options(engine.options().clone()));
    } else {
        refresh_outdated(session);
    }
}

/// The compiler's program as it is on disk. People build llc again while the editor stays open.
struct CompilerFile {
    path: PathBuf,
    /// Its time and size.
    stamp: Option<(SystemTime, u64)>,
}

impl CompilerFile {
    fn of(engine: &Engine) -> Option<Self> {
        let tool = engine.compiler_if_found()?;
        Some(Self { path: tool.path.clone(), stamp: tool.stamp() })
    }
}

/// Takes a new engine, which looks for the tools again, and analyses each open document with it.
fn restart(session: &Session, engine: Arc<Engine>) {
    finish_opening_all(session);
    session.state().engine = engine;
    for doc in open_documents(session) {
        refresh(session, &doc);
    }
    refresh_sources(session, |_| true);
}

fn refresh(session: &Session, doc: &Snapshot) {
    update(session, &doc.uri, |state| Some(doc.refreshed(&state.engine)));
}

fn open_documents(session: &Session) -> Vec<Snapshot> {
    session.state().documents.values().cloned().collect()
}

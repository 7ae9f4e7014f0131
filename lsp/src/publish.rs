//! Sends a document's diagnostics: the built-in ones at once, the backend's after a pause in
//! typing, then those of its RUN lines, and last those of running the IR and its SPIR-V.

use std::time::Duration;

use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_engine::{Error, Origins};
use tokio::sync::mpsc;
use tower_lsp::lsp_types::{self, MessageType};

use crate::convert;
use crate::progress::with_progress;
use crate::session::Session;
use crate::snapshot::{Snapshot, could_not_check};
use crate::source::Source;
use crate::status::{self, Activity};
use crate::wrong_setting::{self, WrongSetting};

/// How long the user has to stop typing before the tools run.
const PAUSE: Duration = Duration::from_millis(200);
/// After an edit that takes this long, the rules take long too. So the hover or the completion that
/// follows it gets a head start, as long as the edit has taken.
const SLOW_READ: Duration = Duration::from_millis(2);
const LONGEST_HEAD_START: Duration = Duration::from_millis(20);
/// Editors show no more than this, and each would be sent again on each key.
const MOST_DIAGNOSTICS: usize = 1000;

/// Finds a document's diagnostics, and hands over the whole list each time that it knows more.
pub type Tier = fn(&Snapshot, &dyn Fn(Vec<Diagnostic>));

/// All that happens to one version of a document. It stops early when there is a newer one.
pub async fn check(session: Session, doc: Snapshot, time_to_read: Duration) {
    if time_to_read >= SLOW_READ {
        tokio::time::sleep(time_to_read.min(LONGEST_HEAD_START)).await;
    }
    let mut publisher = Publisher::new(&session);
    publisher.run(&doc, built_in_tier).await;

    let Some(doc) = wait_for_pause(&session, doc).await else { return };
    check_with_tools(&session, &doc, publisher).await;
}

/// The same for a source file, which has to go through clang before anything is known.
pub async fn check_source(session: Session, source: Source) {
    let mut list = Vec::new();
    if !source.engine.extras().no_sources && !source.is_lisp() {
        tokio::time::sleep(PAUSE).await;
        if source.stale.is_cancelled() {
            return;
        }
        let compiling = source.clone();
        let work = session.background.spawn_thread("running clang", move || compiling.compiled());
        match with_progress(&session, "Compiling with clang", work).await {
            Ok(Ok(Ok(doc))) => {
                return check_with_tools(&session, &doc, Publisher::new(&session)).await;
            }
            Ok(Ok(Err(error))) => {
                if let Some(wrong) = WrongSetting::of_clang(&source.engine, &error) {
                    wrong_setting::tell(&session, MessageType::WARNING, wrong);
                }
                list.extend(convert::why_not_compiled(&source, &error));
                status::send_not_compiled(&session, &source, &error).await;
            }
            // The panic has been shown.
            _ => {}
        }
    }
    if !source.stale.is_cancelled() {
        session.client.publish_diagnostics(source.uri, list, Some(source.version)).await;
    }
}

async fn check_with_tools(session: &Session, doc: &Snapshot, mut publisher: Publisher<'_>) {
    report_missing_tools(session, doc).await;
    status::send(session, doc, Activity::Busy).await;
    with_progress(session, "Checking with the backend", publisher.run(doc, backend_tier)).await;
    run_test(session, doc, &mut publisher).await;
    // Hints with the values of an earlier run may still be on the screen.
    let has_new_hints = prefetch(session, doc).await || doc.focus.is_none();
    if has_new_hints {
        refresh_inlays(session, doc);
    }

    // The runs and the experiments come last, so that nothing else waits for them or shares the
    // processor with them.
    if doc.setup_error.is_none() && doc.analysis.has_output_to_run() {
        status::send(session, doc, Activity::Running).await;
        with_progress(session, "Running the IR and its SPIR-V", publisher.run(doc, runs)).await;
    } else if doc.setup_error.is_none() && doc.analysis.has_faults_to_try() {
        with_progress(session, "Trying remedies", publisher.run(doc, runs)).await;
    }
    if doc.analysis.engine().extras().shows_values {
        let (analysis, focus) = (doc.analysis.clone(), doc.focus.unwrap_or(0));
        let run = move |cancel: &Cancel| analysis.values(focus, cancel).is_ok();
        if session.background.run("working out the values", &doc.stale, run).await == Ok(true) {
            refresh_inlays(session, doc);
        }
    }
    status::send(session, doc, Activity::Ready).await;
}

fn refresh_inlays(session: &Session, doc: &Snapshot) {
    if session.abilities().refreshes_inlays && !doc.stale.is_cancelled() {
        let client = session.client.clone();
        session.background.spawn("refreshing the hints", async move {
            // An editor that refuses keeps its old hints.
            let _ = client.inlay_hint_refresh().await;
        });
    }
}

/// Runs the RUN lines, if there are any, and has the editor ask for their lenses again.
async fn run_test(session: &Session, doc: &Snapshot, publisher: &mut Publisher<'_>) {
    if doc.analysis.engine().options().no_backend || doc.analysis.run_lines().is_empty() {
        return;
    }
    publisher.run(doc, test_tier).await;
    let Some(outcome) = doc.analysis.known_test_outcome() else { return };
    // The want of llc has been told already.
    if doc.analysis.engine().compiler_if_found().is_some() {
        for remedy in outcome.missing_tools() {
            session.background.tell_once(remedy.to_owned(), MessageType::WARNING, remedy);
        }
    }
    if session.abilities().refreshes_lenses && !doc.stale.is_cancelled() {
        let client = session.client.clone();
        session.background.spawn("refreshing the lenses", async move {
            // An editor that refuses keeps its old lenses.
            let _ = client.code_lens_refresh().await;
        });
    }
}

/// A file that cannot be run as a test has had the same trouble in the backend tier.
fn test_tier(doc: &Snapshot, send: &dyn Fn(Vec<Diagnostic>)) {
    if doc.analysis.test_outcome(&doc.stale).is_ok() && doc.setup_error.is_none() {
        let found = doc.analysis.diagnostics_before_runs(&doc.stale, |_| {});
        send(or_the_failure(doc, found));
    }
}

fn built_in_tier(doc: &Snapshot, send: &dyn Fn(Vec<Diagnostic>)) {
    send(doc.diagnostics());
}

/// Compiles a slice around the edited function first, which is quick, and then the whole module.
fn backend_tier(doc: &Snapshot, send: &dyn Fn(Vec<Diagnostic>)) {
    if doc.setup_error.is_some() {
        return;
    }
    if let Some(focus) = doc.focus
        && let Ok(Some(preview)) = doc.analysis.preview_diagnostics(focus, &doc.stale)
    {
        send(preview);
    }
    let found = doc.analysis.diagnostics_before_runs(&doc.stale, send);
    send(or_the_failure(doc, found));
}

fn runs(doc: &Snapshot, send: &dyn Fn(Vec<Diagnostic>)) {
    let found = doc.analysis.diagnostics(&doc.stale, |_| {});
    send(or_the_failure(doc, found));
}

/// If checking has failed, what is known, and why that is not all.
fn or_the_failure(doc: &Snapshot, found: Result<Vec<Diagnostic>, Error>) -> Vec<Diagnostic> {
    found.unwrap_or_else(|error| {
        let mut diagnostics = doc.diagnostics();
        diagnostics.insert(0, could_not_check(&error.to_string()));
        diagnostics
    })
}

/// Gives the document back if it is still the current version after the pause.
async fn wait_for_pause(session: &Session, doc: Snapshot) -> Option<Snapshot> {
    let uri = doc.uri.clone();
    let stale = doc.stale.clone();
    // Waiting with the snapshot would keep each version that is typed meanwhile in memory.
    drop(doc);
    tokio::time::sleep(PAUSE).await;
    if stale.is_cancelled() { None } else { session.snapshot(&uri) }
}

async fn report_missing_tools(session: &Session, doc: &Snapshot) {
    let engine = doc.analysis.engine().clone();
    let language = doc.document().language();
    let look = move |_: &Cancel| WrongSetting::of_tools(&engine, language);
    let found = session.background.run("looking for the tools", &Cancel::default(), look).await;
    if let Ok(Some(wrong)) = found
        && !doc.stale.is_cancelled()
    {
        wrong_setting::tell(session, MessageType::WARNING, wrong);
    }
}

/// Gets the backend's types and SPIR-V around the last edit, so that hover and inlay hints have
/// them at hand. Tells whether there is anything new.
async fn prefetch(session: &Session, doc: &Snapshot) -> bool {
    let analysis = doc.analysis.clone();
    let focus = doc.focus.unwrap_or(0);
    let fetch = move |cancel: &Cancel| analysis.prefetch(focus, cancel).unwrap_or(false);
    session.background.run("asking the backend for types", &doc.stale, fetch).await == Ok(true)
}

/// Sends the diagnostics of one version of a document, and never the same list twice in a row.
pub struct Publisher<'a> {
    session: &'a Session,
    last_sent: Option<Vec<lsp_types::Diagnostic>>,
}

impl<'a> Publisher<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, last_sent: None }
    }

    /// Runs `tier` on a thread of its own, and publishes each list that it gives.
    pub async fn run(&mut self, doc: &Snapshot, tier: Tier) {
        let (sender, mut lists) = mpsc::unbounded_channel();
        let checked = doc.clone();
        self.session.background.spawn_thread(&format!("checking {}", doc.name()), move || {
            if checked.stale.is_cancelled() {
                return;
            }
            tier(&checked, &|diagnostics| {
                // Sending fails only when the server is ending.
                let _ = sender.send(for_editor(&checked, diagnostics));
            });
        });
        while let Some(list) = lists.recv().await {
            self.publish(doc, list).await;
        }
    }

    async fn publish(&mut self, doc: &Snapshot, list: Vec<lsp_types::Diagnostic>) {
        if doc.stale.is_cancelled() || self.last_sent.as_ref() == Some(&list) {
            return;
        }
        self.last_sent = Some(list.clone());
        self.session.client.publish_diagnostics(doc.uri.clone(), list, Some(doc.version)).await;
    }
}

/// Where there are too many, errors are kept before warnings and notes.
fn for_editor(doc: &Snapshot, of_module: Vec<Diagnostic>) -> Vec<lsp_types::Diagnostic> {
    let mut diagnostics = doc.analysis.with_test_diagnostics(of_module);
    if diagnostics.len() > MOST_DIAGNOSTICS {
        diagnostics.sort_by_key(|each| each.severity);
        diagnostics.truncate(MOST_DIAGNOSTICS);
    }
    let shown = Origins::show_all(doc.document(), diagnostics);
    shown.iter().map(|each| convert::shown(doc, each)).collect()
}

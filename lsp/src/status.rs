//! The notification `spirvLens/status`, from which our plugins make their status line.

use serde_json::{Value, json};
use spirv_lens_base::Target;
use spirv_lens_engine::{Language, Program, SourceError, Tally};
use tower_lsp::lsp_types::notification::Notification;

use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::source::Source;
use crate::wrong_setting::{worded, worded_for_source};

/// Whether the tools are at work on a document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Busy,
    /// The tools are done, and the IR and its SPIR-V are being run.
    Running,
    Ready,
}

enum Status {}

impl Notification for Status {
    type Params = Value;
    const METHOD: &'static str = "spirvLens/status";
}

/// Call this only after the tools have been looked for. Otherwise it does so, and holds up all
/// messages meanwhile.
pub async fn send(session: &Session, doc: &Snapshot, activity: Activity) {
    if session.abilities().is_plugin && !doc.stale.is_cancelled() {
        session.client.send_notification::<Status>(describe(doc, activity)).await;
    }
}

/// For a source file that gives no IR.
pub async fn send_not_compiled(session: &Session, source: &Source, error: &SourceError) {
    if !session.abilities().is_plugin || source.stale.is_cancelled() {
        return;
    }
    let state = match error {
        SourceError::BackendOff => "off",
        _ if error.lacks_clang() => "missing",
        _ => "ready",
    };
    let status = json!({
        "uri": source.uri,
        "version": source.version,
        "state": state,
        "backend": null,
        "target": null,
        "message": worded_for_source(&source.engine, error),
        "running": false,
        "compared": null,
    });
    session.client.send_notification::<Status>(status).await;
}

fn describe(doc: &Snapshot, activity: Activity) -> Value {
    let engine = doc.analysis.engine();
    let language = doc.document().language();
    let target = doc.analysis.target().ok();
    let tool = match language {
        Language::Ir => engine.compiler(),
        Language::Assembly => engine.tool(Program::SpirvAs),
    };
    let is_off = engine.options().no_backend || target.is_none();
    let state = match activity {
        _ if is_off => "off",
        _ if tool.is_err() => "missing",
        Activity::Busy | Activity::Running => "busy",
        Activity::Ready => "ready",
    };
    json!({
        "uri": doc.uri,
        "version": doc.version,
        "state": state,
        "backend": tool.as_ref().ok().map(ToString::to_string),
        "target": target.map(|target| describe_target(target, language)),
        "message": tool.as_ref().err().map(|error| worded(engine, error)),
        "running": activity == Activity::Running,
        "compared": if state == "ready" { describe_runs(doc) } else { Value::Null },
    })
}

/// What running both sides has compared, and what it has not.
fn describe_runs(doc: &Snapshot) -> Value {
    let tally = Tally::of(doc.analysis.known_verdicts());
    match tally.in_short() {
        Some(summary) => json!({"summary": summary, "detail": tally.to_string().trim_start()}),
        None => Value::Null,
    }
}

fn describe_target(target: &Target, language: Language) -> String {
    match language {
        Language::Ir => format!("{} -O{}", target.triple, target.opt_level),
        Language::Assembly => target.environment.to_string(),
    }
}

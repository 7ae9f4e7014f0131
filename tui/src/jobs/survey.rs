//! The job that checks each file of a list, for the list to show its verdict.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirv_lens_base::{Cancel, Severity};
use spirv_lens_engine::Engine;

use super::message::News;
use super::read::read;

pub enum FileVerdict {
    Valid,
    /// A tool that could have found one is missing.
    NoErrorFound,
    /// How many there are of the worst severity, and the message of the first.
    Problems {
        severity: Severity,
        count: usize,
        first: String,
    },
    /// With the cause.
    NotChecked(String),
}

pub fn survey(
    engine: &Arc<Engine>,
    paths: Vec<PathBuf>,
    cancel: &Cancel,
    send: &mut dyn FnMut(News),
) {
    for path in paths {
        if cancel.is_cancelled() {
            return;
        }
        let verdict = verdict(engine, &path, cancel).unwrap_or_else(FileVerdict::NotChecked);
        send(News::Surveyed { path, verdict });
    }
}

fn verdict(engine: &Arc<Engine>, path: &Path, cancel: &Cancel) -> Result<FileVerdict, String> {
    let document = match read(engine, path, cancel).map_err(|news| *news) {
        Ok(document) => document,
        Err(News::Rejected { cause, .. } | News::Failed(cause)) => return Err(cause),
        Err(_) => return Err("it cannot be read".to_owned()),
    };
    let is_complete =
        engine.shortcoming(document.language()).is_none() && !engine.options().no_backend;
    let analysis = engine.analyze(Arc::new(document)).map_err(|error| error.to_string())?;
    let diagnostics = analysis.diagnostics(cancel, |_| {}).map_err(|error| error.to_string())?;
    for severity in [Severity::Error, Severity::Warning] {
        let mut worst = diagnostics.iter().filter(|each| each.severity == severity);
        if let Some(first) = worst.next() {
            let (first, count) = (first.message.clone(), worst.count() + 1);
            return Ok(FileVerdict::Problems { severity, count, first });
        }
    }
    Ok(if is_complete { FileVerdict::Valid } else { FileVerdict::NoErrorFound })
}

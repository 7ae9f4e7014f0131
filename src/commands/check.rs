use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::Context;
use rayon::prelude::*;
use spirv_lens_base::{Cancel, Diagnostic, Severity, counted};
use spirv_lens_engine::{Analysis, Engine, json};

use super::{Format, Status};
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::{fix, input, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders to search for .ll, .spvasm and .spv files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Apply the fixes that keep the meaning, and report what is left
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    options: EngineOptions,
}

type Checked = anyhow::Result<(Analysis, Vec<Diagnostic>)>;

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let files = input::expand(&arguments.paths)?;
    let engine = arguments.options.engine()?;
    let mut languages_seen = Vec::new();
    let mut status = Status::Clean;
    if arguments.fix {
        status = fix::files(&engine, &files, cancel)?;
    }
    let progress = Progress::of_files(files.len());
    let (mut in_json, mut severities) = (Vec::new(), Vec::new());
    let mut files_read = 0;
    in_order(&engine, &files, cancel, &progress, |path, checked| {
        let (analysis, diagnostics) = match checked {
            Ok(checked) => checked,
            Err(error) => {
                progress.suspend(|| report::error(format_args!("{error:#}")));
                status = Status::Incomplete;
                return Ok(());
            }
        };
        let (name, document) = (input::name(path), analysis.document());
        if !languages_seen.contains(&document.language()) {
            languages_seen.push(document.language());
            progress.suspend(|| report::missing_tools(&engine, document.language()));
        }
        (status, files_read) = (status.max(Status::of(&diagnostics)), files_read + 1);
        severities.extend(diagnostics.iter().map(|diagnostic| diagnostic.severity));
        match arguments.format {
            Format::Json => {
                in_json.extend(diagnostics.into_iter().map(|each| json::Diagnostic::new(&name, document, each)))
            }
            Format::Human => progress.suspend(|| report::snippets::print(&name, document, &diagnostics))?,
        }
        Ok(())
    })?;
    drop(progress);
    match arguments.format {
        Format::Json => report::json(&in_json)?,
        Format::Human if files_read > 0 => writeln!(anstream::stdout(), "{}", summary(files_read, &severities))?,
        Format::Human => {}
    }
    Ok(status)
}

/// Checks the files in parallel, and hands each to `report` as soon as those before it are done.
fn in_order(
    engine: &Arc<Engine>,
    files: &[PathBuf],
    cancel: &Cancel,
    progress: &Progress,
    mut report: impl FnMut(&Path, Checked) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let check = |path: &Path| -> Checked {
        let analysis = input::analyze(engine, path)?;
        let diagnostics =
            analysis.diagnostics(cancel, |_| {}).with_context(|| format!("cannot check {}", input::name(path)))?;
        Ok((analysis, diagnostics))
    };
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        // Sending fails, which ends the work, once reporting has failed.
        scope.spawn(move || {
            files.iter().enumerate().par_bridge().try_for_each(|(index, path)| {
                progress.working_on(&input::name(path));
                let checked = check(path);
                progress.advance();
                sender.send((index, checked)).ok().filter(|()| !cancel.is_cancelled())
            })
        });
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        for (index, checked) in receiver.into_iter().take_while(|_| !cancel.is_cancelled()) {
            waiting.insert(index, checked);
            while let Some(checked) = waiting.remove(&next) {
                report(&files[next], checked)?;
                next += 1;
            }
        }
        anyhow::ensure!(!cancel.is_cancelled(), "interrupted");
        Ok(())
    })
}

fn summary(files: usize, severities: &[Severity]) -> String {
    let count = |severity: Severity| severities.iter().filter(|&&each| each == severity).count();
    let files = counted(files, "file");
    match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => format!("No errors in {files}."),
        (errors, 0) => format!("{} in {files}.", counted(errors, "error")),
        (errors, warnings) => {
            format!("{} and {} in {files}.", counted(errors, "error"), counted(warnings, "warning"))
        }
    }
}

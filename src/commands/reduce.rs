//! `reduce`: a small module that fails in the same way.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use spirv_lens_base::{Cancel, counted};

use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens reduce crash.ll --report bug.md > test.ll")]
pub struct Arguments {
    /// A file that the backend fails on or miscompiles, or in which a CHECK fails; - is standard input
    file: PathBuf,
    /// The line of the fault to keep [default: the first that the tools meet]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// Also write a bug report in Markdown to this file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let analysis = arguments.options.analyze(&arguments.file)?;
    let name = input::name(&arguments.file);
    if let Some(report) = &arguments.report {
        ensure!(!is_same_file(report, &arguments.file), "the report would overwrite {name}");
    }
    let progress = Progress::of_files(1);
    progress.working_on(&format!("looking for the fault in {name}"));
    let reduction = analysis.reduce(arguments.line, cancel, |lines| {
        progress.working_on(&format!("{} left; Ctrl-C prints them", counted(lines, "line")))
    })?;
    drop(progress);
    report::text(&reduction.text)?;
    if reduction.is_unfinished {
        report::warning("interrupted: this is the smallest module so far");
    }
    if let Some(path) = &arguments.report {
        std::fs::write(path, report::bug::markdown(&reduction))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(Status::Clean)
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

//! `verify`: runs the IR and its SPIR-V on many inputs.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Analysis, Effort, FunctionVerdict, Language, Tally, Verdict, json};

use super::Format;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::report::verdicts;
use crate::status::Status;
use crate::{batch, input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens verify kernels/ -O2 --runs 20000")]
pub struct Arguments {
    /// Files of IR, OpenCL C or HLSL, or folders to search; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only this function [default: each entry point, and each function that none of them calls]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// How many inputs to compare each function on, as far as its budget of steps goes
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How to print the verdicts
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let mut files = input::expand(&arguments.paths, arguments.options.takes_sources())?;
    // A folder may have SPIR-V beside its IR. A file that is named has to be IR.
    files.retain(|file| {
        arguments.paths.contains(file) || Language::of_path(file) != Some(Language::Assembly)
    });
    anyhow::ensure!(!files.is_empty(), "there is no .ll file to verify");
    let engine = arguments.options.engine()?;
    engine.compiler().context("there is no SPIR-V to compare with")?;
    report::missing_tools(&engine, Language::Ir);

    let progress = Progress::of_files(files.len());
    let work = |path: &Path, cancel: &Cancel| {
        let (analysis, function) =
            input::analyze_function(&engine, path, arguments.function.as_deref())?;
        let effort = Effort::of_runs(arguments.runs, arguments.seed, function);
        let verdicts = analysis
            .verify(&effort, cancel)
            .with_context(|| format!("cannot verify {}", input::name(path)))?;
        Ok((analysis, verdicts))
    };
    let (mut tally, mut collected, mut differs) = (Tally::default(), Vec::new(), false);
    let print = |path: &Path, (analysis, verdicts): (Analysis, Vec<FunctionVerdict>)| {
        let name = input::name(path);
        progress.suspend(|| report::clang_command(analysis.document()));
        tally.add(&verdicts);
        differs |= verdicts.iter().any(|each| each.verdict == Verdict::Differs);
        match arguments.format {
            Format::Human => {
                progress.suspend(|| verdicts::print(&name, analysis.document(), &verdicts))?
            }
            Format::Json => collected
                .extend(verdicts.into_iter().map(|each| json::FunctionVerdict::new(&name, each))),
        }
        Ok(())
    };
    let status = batch::in_order(&files, cancel, &progress, work, print)?;
    drop(progress);
    match arguments.format {
        Format::Human => writeln!(anstream::stdout(), "{}", tally.totals())?,
        Format::Json => report::json(&collected)?,
    }
    Ok(status.max(if differs { Status::ErrorsFound } else { Status::Clean }))
}

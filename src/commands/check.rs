//! `check`: the diagnostics of files and folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use spirv_lens_base::{Cancel, Diagnostic, counted};
use spirv_lens_engine::{Analysis, Engine, Program, Rejection, Tally};

use crate::options::EngineOptions;
use crate::report::diagnostics::{Format, Printer};
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{batch, fix, input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens check kernels/ -O2 --fix")]
pub struct Arguments {
    /// Files of IR, SPIR-V, OpenCL C or HLSL, or folders to search; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Apply the fixes that keep the meaning, and report what is left
    #[arg(long)]
    fix: bool,
    /// Exit with 1 for a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Translate the SPIR-V back with llvm-spirv, and report each builtin that comes back changed
    #[arg(long, conflicts_with = "no_backend")]
    round_trip: bool,
    /// Link the modules with spirv-link, and report imports that fail and symbols that are lost
    #[arg(long, conflicts_with = "no_backend")]
    link: bool,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let files = input::expand(&arguments.paths, arguments.options.takes_sources())?;
    let engine = arguments.options.engine_for(&files)?;
    // A missing tool should stop the command before any file is changed or checked.
    if arguments.round_trip {
        engine.tool(Program::Translator)?;
    }
    if arguments.link {
        engine.tool(Program::SpirvLink)?;
    }
    let fixing = if arguments.fix { fix::files(&engine, &files, cancel)? } else { Status::Clean };

    let progress = Progress::of_files(files.len());
    let mut printer = Printer::new(arguments.format);
    let mut compared = Tally::default();
    let mut languages_seen = Vec::new();
    let mut to_link = Vec::new();
    let mut files_read = 0;
    let mut has_all_modules = true;
    let work = |path: &Path, cancel: &Cancel| check(&engine, path, arguments.round_trip, cancel);
    let print = |path: &Path, checked| {
        let name = input::name(path);
        let (analysis, mut diagnostics) = match checked {
            Checked::Module(analysis, diagnostics) => (*analysis, diagnostics),
            Checked::Rejected(rejection) => {
                files_read += 1;
                has_all_modules = false;
                let Rejection { document, errors } = *rejection;
                progress.suspend(|| report::clang_command(&document));
                return Ok(progress.suspend(|| printer.add_shown(&name, &document, errors))?);
            }
        };
        progress.suspend(|| report::clang_command(analysis.document()));
        let language = analysis.document().language();
        if !languages_seen.contains(&language) {
            languages_seen.push(language);
            progress.suspend(|| report::missing_tools(&engine, language));
        }
        if arguments.fix && matches!(arguments.format, Format::Human) {
            stop_recommending_fix(&mut diagnostics);
        }
        files_read += 1;
        compared.add(analysis.known_verdicts());
        progress.suspend(|| printer.add(&name, analysis.document(), diagnostics))?;
        if arguments.link {
            to_link.push((name, analysis));
        } else {
            // Freeing a large module takes long, and after the last file nobody has to wait for it.
            rayon::spawn(|| drop(analysis));
        }
        Ok(())
    };
    let checking = batch::in_order(&files, cancel, &progress, work, print)?;
    drop(progress);

    if arguments.link && checking == Status::Clean && has_all_modules {
        link(&engine, &to_link, &mut printer, cancel)?;
    }
    printer.finish(summary(&printer, files_read, &compared))?;
    let has_failed = printer.errors > 0 || (arguments.deny_warnings && printer.warnings > 0);
    let found = if has_failed { Status::ErrorsFound } else { Status::Clean };
    Ok(fixing.max(checking).max(found))
}

/// What is left after `--fix` is what it does not do, so the help may not say that it does.
fn stop_recommending_fix(diagnostics: &mut [Diagnostic]) {
    for fix in diagnostics.iter_mut().flat_map(|diagnostic| &mut diagnostic.fixes) {
        fix.keeps_meaning = false;
    }
}

enum Checked {
    Module(Box<Analysis>, Vec<Diagnostic>),
    Rejected(Box<Rejection>),
}

fn check(
    engine: &Arc<Engine>,
    path: &Path,
    round_trip: bool,
    cancel: &Cancel,
) -> anyhow::Result<Checked> {
    let analysis = match input::analyze(engine, path) {
        Ok(analysis) => analysis,
        Err(error) => return input::into_rejection(error).map(Checked::Rejected),
    };
    let context = || format!("cannot check {}", input::name(path));
    let mut diagnostics = analysis.diagnostics(cancel, |_| {}).with_context(context)?;
    if round_trip {
        diagnostics.extend(analysis.round_trip(cancel).with_context(context)?);
    }
    Ok(Checked::Module(Box::new(analysis), diagnostics))
}

fn link(
    engine: &Engine,
    modules: &[(String, Analysis)],
    printer: &mut Printer,
    cancel: &Cancel,
) -> anyhow::Result<()> {
    let modules: Vec<(&str, &Analysis)> =
        modules.iter().map(|(name, analysis)| (name.as_str(), analysis)).collect();
    let Some(found) = engine.link(&modules, cancel)? else {
        report::warning("the modules are not linked, since one of them has no SPIR-V");
        return Ok(());
    };
    for ((name, analysis), diagnostics) in modules.into_iter().zip(found) {
        printer.add(name, analysis.document(), diagnostics)?;
    }
    Ok(())
}

fn summary(printer: &Printer, files: usize, compared: &Tally) -> Option<String> {
    if files == 0 {
        return None;
    }
    let found = match (printer.errors, printer.warnings) {
        (0, 0) => "No errors".to_owned(),
        (errors, 0) => counted(errors, "error"),
        (errors, warnings) => {
            format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"))
        }
    };
    Some(format!("{found} in {}.{compared}", counted(files, "file")))
}

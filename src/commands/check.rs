use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use spirv_lens_base::{Cancel, Diagnostic, Severity, counted};
use spirv_lens_engine::{Analysis, Document, Engine, Program, json};

use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{batch, fix, input, report};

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

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let (files, engine) = (input::expand(&arguments.paths)?, arguments.options.engine()?);
    for (program, is_needed) in
        [(Program::Translator, arguments.round_trip), (Program::SpirvLink, arguments.link)]
    {
        is_needed.then(|| engine.tool(program)).transpose()?;
    }
    let fixed = if arguments.fix { fix::files(&engine, &files, cancel)? } else { Status::Clean };
    let check = |path: &Path, cancel: &Cancel| {
        let analysis = input::analyze(&engine, path)?;
        let context = || format!("cannot check {}", input::name(path));
        let mut diagnostics = analysis.diagnostics(cancel, |_| {}).with_context(context)?;
        if arguments.round_trip {
            diagnostics.extend(analysis.round_trip(cancel).with_context(context)?);
        }
        Ok((analysis, diagnostics))
    };
    let (progress, mut printer) = (
        Progress::of_files(files.len()),
        Printer { format: arguments.format, ..Printer::default() },
    );
    let (mut languages_seen, mut to_link, mut files_read) = (Vec::new(), Vec::new(), 0);
    let all_ran =
        batch::in_order(&files, cancel, &progress, check, |path, (analysis, diagnostics)| {
            let (name, language) = (input::name(path), analysis.document().language());
            if !languages_seen.contains(&language) {
                languages_seen.push(language);
                progress.suspend(|| report::missing_tools(&engine, language));
            }
            files_read += 1;
            progress.suspend(|| printer.add(&name, analysis.document(), diagnostics))?;
            if arguments.link {
                to_link.push((name, analysis));
            } else {
                // Freeing a large module takes long, and after the last file nobody has to wait for
                // it.
                rayon::spawn(|| drop(analysis));
            }
            Ok(())
        })?;
    drop(progress);
    if arguments.link && all_ran == Status::Clean {
        link(&engine, &to_link, &mut printer, cancel)?;
    }
    let least = if arguments.deny_warnings { Severity::Warning } else { Severity::Error };
    let found = if printer.severities.iter().any(|&each| each <= least) {
        Status::ErrorsFound
    } else {
        Status::Clean
    };
    printer.finish(files_read)?;
    Ok(fixed.max(all_ran).max(found))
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
    modules.into_iter().zip(found).try_for_each(|((name, analysis), diagnostics)| {
        printer.add(name, analysis.document(), diagnostics)
    })
}

/// Prints diagnostics as they come, or at the end for a format that is one document.
#[derive(Default)]
struct Printer {
    format: Format,
    collected: Vec<json::Diagnostic>,
    severities: Vec<Severity>,
}

impl Printer {
    fn add(
        &mut self,
        name: &str,
        document: &Document,
        diagnostics: Vec<Diagnostic>,
    ) -> anyhow::Result<()> {
        self.severities.extend(diagnostics.iter().map(|diagnostic| diagnostic.severity));
        match self.format {
            Format::Human => report::snippets::print(name, document, &diagnostics)?,
            _ => self.collected.extend(
                diagnostics.into_iter().map(|each| json::Diagnostic::new(name, document, each)),
            ),
        }
        Ok(())
    }

    fn finish(self, files: usize) -> anyhow::Result<()> {
        match self.format {
            Format::Json => return Ok(report::json(&self.collected)?),
            Format::Sarif => return Ok(report::json(&report::sarif::log(&self.collected))?),
            Format::Github => report::github::print(&self.collected)?,
            Format::Human => {}
        }
        let count =
            |severity: Severity| self.severities.iter().filter(|&&each| each == severity).count();
        let found = match (count(Severity::Error), count(Severity::Warning)) {
            (0, 0) => "No errors".to_owned(),
            (errors, 0) => counted(errors, "error"),
            (errors, warnings) => {
                format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"))
            }
        };
        if files > 0 {
            writeln!(anstream::stdout(), "{found} in {}.", counted(files, "file"))?;
        }
        Ok(())
    }
}

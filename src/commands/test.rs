//! `test`: runs lit tests.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use spirv_lens_base::{Cancel, Rewrite, counted, printable};
use spirv_lens_engine::{Analysis, Engine, Extras, Language, TestVerdict};

use crate::options::EngineOptions;
use crate::report::diagnostics::{Format, Printer};
use crate::report::progress::Progress;
use crate::report::style::{ERROR, WARNING};
use crate::status::Status;
use crate::{batch, fix, input, report};

/// Those of LLVM's tests and the translator's. Machine IR is found so that it is named.
const EXTENSIONS: [&str; 4] = ["ll", "spvasm", "spt", "mir"];

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens test llvm/test/CodeGen/SPIRV --llc build/bin/llc")]
pub struct Arguments {
    /// Tests, or folders to search for .ll, .spvasm and .spt files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// First write the CHECK lines of each .ll file anew, from its output
    #[arg(long, conflicts_with = "no_backend")]
    update: bool,
    /// A feature for REQUIRES, UNSUPPORTED, XFAIL and %if; may be repeated
    #[arg(long, value_name = "NAME")]
    feature: Vec<String>,
    /// Exit with 1 for a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    options: EngineOptions,
}

struct Tested {
    analysis: Analysis,
    /// With `--update`: whether the file has changed, or why it could not.
    update: anyhow::Result<bool>,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let files = tests_in(&arguments.paths)?;
    ensure!(
        !(arguments.update && files.iter().any(|path| input::is_standard_input(path))),
        "--update needs files, and cannot change standard input"
    );
    if arguments.options.chooses_target() && !arguments.update {
        report::warning("the options for the target are not used: each RUN line has its own");
    }
    let engine = arguments.options.engine()?;
    let features = arguments.feature.clone();
    let engine =
        engine.with_extras(Extras { features, no_matches: true, ..engine.extras().clone() });

    let progress = Progress::of_files(files.len());
    let mut printer = Printer::new(arguments.format);
    let mut tally = Tally::default();
    let work = |path: &Path, cancel: &Cancel| test(&engine, path, arguments.update, cancel);
    let print = |path: &Path, tested: Tested| {
        progress.suspend(|| tally.add(path, tested, &mut printer, cancel))
    };
    let mut status = batch::in_order(&files, cancel, &progress, work, print)?;
    drop(progress);

    if arguments.format == Format::Human && files.len() > 1 {
        tally.print_names()?;
    }
    printer.finish(tally.summary())?;
    if tally.has_refused_update || tally.has(|verdict| verdict == TestVerdict::NotRun) {
        // With --no-backend the user has asked for no more than the dead directives.
        let is_as_asked = engine.options().no_backend;
        status = if is_as_asked { status } else { Status::Incomplete };
    }
    let has_failed =
        tally.has(TestVerdict::is_failure) || (arguments.deny_warnings && printer.warnings > 0);
    Ok(if has_failed { Status::ErrorsFound } else { status })
}

/// lit takes nothing in a folder `Inputs` for a test.
fn tests_in(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found = input::search(path, |file| {
            let is_input =
                file.strip_prefix(path).is_ok_and(|rest| rest.iter().any(|name| name == "Inputs"));
            !is_input && EXTENSIONS.iter().any(|extension| has_extension(file, extension))
        })?;
        ensure!(!found.is_empty(), "there is no .ll, .spvasm or .spt file in {}", path.display());
        files.extend(found);
    }
    Ok(files)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn test(
    engine: &Arc<Engine>,
    path: &Path,
    updates: bool,
    cancel: &Cancel,
) -> anyhow::Result<Tested> {
    let name = input::name(path);
    ensure!(
        !has_extension(path, "mir"),
        "{name} is machine IR, which spirv-lens does not read; run it with lit"
    );
    ensure!(
        !input::is_source(path),
        "{name} is source code, whose RUN lines need clang and lit; `spirv-lens check` checks it"
    );
    let mut analysis = input::analyze(engine, path)?;
    ensure!(!analysis.document().is_disassembly(), "{name} is a binary file, and so no test");
    let mut update = Ok(false);
    if updates && Language::of_path(path) == Some(Language::Ir) {
        update =
            write_checks(&analysis, path, cancel).with_context(|| format!("cannot update {name}"));
        analysis = input::analyze(engine, path)?;
    }
    analysis.test_outcome(cancel).with_context(|| format!("cannot run {name}"))?;
    Ok(Tested { analysis, update })
}

/// Tells whether the file has changed.
fn write_checks(analysis: &Analysis, path: &Path, cancel: &Cancel) -> anyhow::Result<bool> {
    let before = analysis.document().text().to_string();
    let after = analysis.with_updated_checks(cancel)?;
    if before == after {
        return Ok(false);
    }
    fix::write(&Rewrite { path: path.to_owned(), before, after })?;
    Ok(true)
}

#[derive(Default)]
struct Tally {
    names: BTreeMap<TestVerdict, Vec<String>>,
    missing_tools: BTreeSet<String>,
    has_refused_update: bool,
}

impl Tally {
    fn add(
        &mut self,
        path: &Path,
        tested: Tested,
        printer: &mut Printer,
        cancel: &Cancel,
    ) -> anyhow::Result<()> {
        let name = input::name(path);
        match tested.update {
            Ok(false) => {}
            Ok(true) => report::updated(&name),
            Err(error) => {
                report::error(format_args!("{error:#}"));
                self.has_refused_update = true;
            }
        }
        let outcome = tested.analysis.test_outcome(cancel)?;
        for remedy in outcome.missing_tools() {
            if self.missing_tools.insert(remedy.to_owned()) {
                report::warning(remedy);
            }
        }
        printer.add(
            &name,
            tested.analysis.document(),
            tested.analysis.test_diagnostics(outcome),
        )?;
        self.names.entry(outcome.verdict).or_default().push(name);
        Ok(())
    }

    fn has(&self, wanted: impl Fn(TestVerdict) -> bool) -> bool {
        self.names.keys().any(|&verdict| wanted(verdict))
    }

    /// The tests that need a look.
    fn print_names(&self) -> std::io::Result<()> {
        let mut out = report::stdout();
        for (verdict, names) in self.names.range(TestVerdict::NotRun..) {
            let style = if verdict.is_failure() { ERROR } else { WARNING };
            for name in names {
                writeln!(out, "{style}{}{style:#}: {}", verdict.name(), printable(name))?;
            }
        }
        out.flush()
    }

    fn summary(&self) -> Option<String> {
        let total: usize = self.names.values().map(Vec::len).sum();
        let counts =
            self.names.iter().map(|(verdict, names)| format!("{} {}", names.len(), verdict.name()));
        (total > 0).then(|| {
            format!("{}: {}.", counted(total, "test"), counts.collect::<Vec<_>>().join(", "))
        })
    }
}

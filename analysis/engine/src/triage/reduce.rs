//! A small module that has the same fault, as a regression test.

use std::sync::Arc;

use spirv_lens_backend::{self as backend, Backend, Candidate, Fault, Tool};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Span, TargetChoice, abbreviate};
use spirv_lens_execute::Verdict;
use spirv_lens_llvm::Module;

use super::reduce_check;
use crate::check::execution::{self, Effort};
use crate::check::{self, Depth, File, Ir, Part, Report, diagnostics_of};
use crate::document::{Document, Language, Text};
use crate::error::Error;
use crate::project::{Engine, Extras, Options};
use crate::testing::{CHECK_CODE, TestFile, with_wrong_output_pinned};

const LONGEST_SUMMARY: usize = 200;

#[derive(Debug)]
pub struct Reduction {
    /// With its RUN line.
    pub text: String,
    /// The fault as it is in the file.
    pub diagnostic: Diagnostic,
    /// The tools that ran, with their versions.
    pub tools: Vec<String>,
    /// What the RUN line runs, for a file `test.ll`.
    pub command: String,
    /// What the tool said. `None` for a silent fault.
    pub words: Option<String>,
    /// The title of the pass that fails.
    pub pass: Option<String>,
    /// It was cancelled, and this is the best so far.
    pub is_unfinished: bool,
}

/// Whether [`reduce`] would take this one of the known diagnostics.
pub(crate) fn can_reduce(file: &File, diagnostic: &Diagnostic) -> bool {
    let is_ir_error = file.document().language() == Language::Ir
        && diagnostic.severity == Severity::Error
        && !diagnostic.code.starts_with("syntax/");
    let is_only_predicted = || {
        diagnostic.source == Source::BuiltIn
            && !diagnostic.silent
            && !file.has_tool_failed_on(diagnostic)
    };
    is_ir_error && (diagnostic.code == CHECK_CODE || !is_only_predicted())
}

/// Reduces the first error, or the one on `line`. Where the module has none, that is a check that
/// fails. `progress` sees the number of lines that are left.
pub(crate) fn reduce(
    test: TestFile,
    line: Option<u32>,
    cancel: &Cancel,
    mut progress: impl FnMut(usize),
) -> Result<Reduction, Error> {
    match reduce_fault(test.file, line, cancel, &mut progress) {
        Err(nothing @ Error::NothingToReduce(_)) => {
            let failure = reduce_check::failing_check(test, line, cancel)?.ok_or(nothing)?;
            reduce_check::reduce(test, failure, cancel, progress)
        }
        result => result,
    }
}

fn reduce_fault(
    file: &File,
    line: Option<u32>,
    cancel: &Cancel,
    mut progress: impl FnMut(usize),
) -> Result<Reduction, Error> {
    let offset = line.map_or(0, |line| file.document().text().line_span(line).start);
    let part = file.part_at(offset);
    let ir = part.ir()?;
    let backend = ir.backend(cancel)?;
    let mut report = with_its_instruction(ir, error_to_keep(part, line, cancel)?, cancel)?;
    if shows_in_a_run(&report) {
        // A run's notes name an input that the reduced module will not have.
        report.diagnostic.notes = notes_of_the_rule(part, &report.diagnostic, cancel)?;
    }
    let engine = engine_fixed_to(&part.subject.engine, &backend, shows_in_a_run(&report));

    let mut best = Candidate { module: ir.module.clone(), anchor: None };
    let ended = backend::reduce(
        ir.module,
        anchor(ir, report.diagnostic.span),
        &is_interesting(part, &engine, &backend, &report, cancel),
        &mut |smaller| {
            progress(smaller.tidy().lines().count());
            best = smaller.clone();
        },
    );
    let is_unfinished = match ended {
        Ok(()) => false,
        Err(backend::Error::Cancelled) => true,
        Err(error) => return Err(error.into()),
    };

    let body = best.tidy();
    let mut comments = vec![summary(&backend, &report)];
    if shows_in_a_run(&report) {
        comments.extend(input_that_shows_it(&file_of(&body, part, &engine), cancel));
    }
    let comments: String = comments.iter().map(|words| comment(words)).collect();

    let mut run_lines = format!("; RUN: {}\n", command(&backend, "%s"));
    let mut checks = String::new();
    if report.fault.is_none()
        && let Some(pinned) = with_wrong_output_pinned(&file_of(&body, part, &engine), cancel)
    {
        run_lines += &pinned.0;
        checks = format!("\n{}", pinned.1);
    }
    let mut tools = vec![backend.compiler.to_string()];
    tools.extend(backend.validator.as_ref().map(Tool::to_string));
    Ok(Reduction {
        text: format!("{run_lines}{comments}\n{body}{checks}"),
        pass: if report.fault.is_some() { failing_pass(&backend, &best.module) } else { None },
        tools,
        command: command(&backend, "test.ll"),
        words: report.fault.map(|fault| fault.words),
        diagnostic: report.diagnostic,
        is_unfinished,
    })
}

/// The error that the tools meet first, or else a silent one.
fn error_to_keep(part: &Part, line: Option<u32>, cancel: &Cancel) -> Result<Report, Error> {
    let verdict = part.ir()?.verdict(cancel)?;
    let document = part.subject.document();
    let mut errors = check::reports(part, Depth::Runs, cancel, &mut |_| {})?;
    errors.retain(|Report { diagnostic, fault, .. }| {
        diagnostic.severity == Severity::Error
            && (diagnostic.silent || fault.is_some())
            && line.is_none_or(|line| is_on_shown_line(document, diagnostic.span, line))
    });
    let order = |report: &Report| {
        let is_its = |fault: &Fault| report.fault.as_deref() == Some(fault);
        verdict.faults.iter().position(is_its).unwrap_or(usize::MAX)
    };
    errors.into_iter().min_by_key(order).ok_or(Error::NothingToReduce(match line {
        Some(_) => {
            "the tools fail on nothing on that line, and its output is not known to be wrong"
        }
        None => "the tools accept the module, and its output is not known to be wrong",
    }))
}

/// Where many functions differ, checking names the instruction in the first few only, and has one
/// error for the others. This looks closer at the function that it is on.
fn with_its_instruction(ir: Ir, report: Report, cancel: &Cancel) -> Result<Report, Error> {
    let mut verdicts = ir.runs().get().into_iter().flatten();
    let unexplained =
        verdicts.find(|each| each.span == report.diagnostic.span && each.diagnostic.is_none());
    let Some(unexplained) = unexplained.filter(|_| report.is_from_a_run) else { return Ok(report) };
    let verdict = ir.verdict(cancel)?;
    let Some(output) = verdict.valid_output() else { return Ok(report) };
    let mut effort = Effort::of_checking();
    effort.function = Some(unexplained.function.clone());
    match execution::verify(ir, output, &effort, cancel)?.pop().and_then(|each| each.diagnostic) {
        Some(diagnostic) => Ok(Report { diagnostic, ..report }),
        None => Ok(report),
    }
}

fn shows_in_a_run(report: &Report) -> bool {
    report.is_from_a_run || (report.has_late_notes && report.fault.is_none())
}

/// What is said of this error before anything is run. Empty if no rule finds it.
fn notes_of_the_rule(
    part: &Part,
    error: &Diagnostic,
    cancel: &Cancel,
) -> Result<Vec<String>, Error> {
    let found = diagnostics_of(check::reports(part, Depth::Tools, cancel, &mut |_| {})?);
    let same = found.into_iter().find(|each| each.code == error.code && each.span == error.span);
    Ok(same.map(|each| each.notes).unwrap_or_default())
}

fn is_on_shown_line(document: &Document, span: Span, line: u32) -> bool {
    match document.compilation() {
        Some(_) => document.shown_line(span.start) == line,
        None => is_on_line(document.text(), span, line),
    }
}

fn is_on_line(text: &Text, span: Span, line: u32) -> bool {
    (text.line(span.start)..=text.line(span.end)).contains(&line)
}

/// The place that the reduction has to keep. A fault of the whole module has none.
fn anchor(ir: Ir, span: Span) -> Option<Span> {
    let is_on_triple =
        ir.module.triple().is_some_and(|(id, _)| ir.module.item_at(span.start) == id);
    if is_on_triple || span.end == 0 { None } else { Some(span) }
}

/// A candidate has to fail as the file does, and a rule that has explained the fault has to find it
/// in the same place. If a run has shown a difference, it still has to, which it does only on an
/// input for which the IR is defined.
fn is_interesting(
    part: &Part,
    engine: &Arc<Engine>,
    backend: &Backend,
    report: &Report,
    cancel: &Cancel,
) -> impl Fn(&Candidate) -> Result<bool, backend::Error> {
    let wanted = &report.diagnostic;
    let fails_alike = report.fault.as_deref().map(|fault| backend.same_failure(fault));
    // A rule only warns of what is in dead code, and the fault should stay in code that runs.
    let built_in = diagnostics_of(check::built_in_reports(part));
    let prediction =
        built_in.iter().find(|each| each.code == wanted.code && each.span == wanted.span);
    let predicted_severity = prediction.map(|each| each.severity);

    move |candidate| {
        let file = file_of(&candidate.module.text(), part, engine);
        let text = file.document().text();
        let is_it = |found: &Diagnostic| {
            let is_at = |anchor: Span| is_on_line(text, found.span, text.line(anchor.start));
            found.code == wanted.code && candidate.anchor.is_none_or(is_at)
        };
        let Some(fails_alike) = &fails_alike else {
            let is_alike = |found: &Report| {
                is_it(&found.diagnostic) && shows_in_a_run(found) == shows_in_a_run(report)
            };
            return is_only_silently_wrong(&file, is_alike, cancel);
        };
        if let Some(severity) = predicted_severity {
            let found = diagnostics_of(file.built_in_reports());
            if !found.iter().any(|each| is_it(each) && each.severity <= severity) {
                return Ok(false);
            }
        }
        fails_alike(candidate)
    }
}

/// A file with this text, and with the `spirv-lens.toml` of the original.
fn file_of(text: &str, original: &Part, engine: &Arc<Engine>) -> File {
    let document = Arc::new(Document::new(None, Language::Ir, text));
    File::new(engine.clone(), document, original.subject.config.clone())
}

/// The input on which the two sides of the file differ, with both results.
fn input_that_shows_it(file: &File, cancel: &Cancel) -> Option<String> {
    let verdicts = execution::verify_file(file, &Effort::of_checking(), cancel).ok()?;
    let differing = verdicts.into_iter().find(|each| each.verdict == Verdict::Differs)?;
    // The first note of a run's diagnostic has that.
    differing.diagnostic?.notes.into_iter().next()
}

/// Whether the tools accept the file, and it has the silent fault.
fn is_only_silently_wrong(
    file: &File,
    is_it: impl Fn(&Report) -> bool,
    cancel: &Cancel,
) -> Result<bool, backend::Error> {
    let found = match file.reports_of_parts(Depth::Runs, cancel, |_| {}) {
        Ok(reports) => reports,
        Err(Error::Backend(error)) => return Err(error),
        Err(_) => return Ok(false),
    };
    let is_refused = found.iter().any(|Report { diagnostic, .. }| {
        diagnostic.severity == Severity::Error && !diagnostic.silent
    });
    Ok(!is_refused && found.iter().any(|each| each.diagnostic.silent && is_it(each)))
}

/// A candidate has lost its RUN line and perhaps its triple, so the options have to give the target.
fn engine_fixed_to(engine: &Engine, backend: &Backend, needs_runs: bool) -> Arc<Engine> {
    let target = backend.target.clone();
    let target = TargetChoice {
        triple: Some(target.triple),
        opt_level: Some(target.opt_level),
        extensions: Some(target.extensions),
        environment: Some(target.environment),
        llc_flags: target.llc_flags,
    };
    let options = Options { target, ..engine.options().clone() };
    let validator_flags = backend.target.validator_flags.clone();
    let extras = Extras { validator_flags, no_run: !needs_runs, ..engine.extras().clone() };
    engine.with_options(options).with_extras(extras).with_backend(backend.compiler.clone())
}

/// Compiles `file`, and validates the result if there is a validator.
fn command(backend: &Backend, file: &str) -> String {
    let compile = backend.command(file, Tool::plain_name);
    if backend.validator.is_none() {
        return compile;
    }
    let mut flags = backend.target.validator_flags.clone();
    flags.push(format!("--target-env {}", backend.target.environment.for_tools()));
    format!("{compile} | spirv-val {}", flags.join(" "))
}

/// The title of the pass in which the backend stops.
fn failing_pass(backend: &Backend, module: &Module) -> Option<String> {
    module.definitions().find_map(|(id, _)| backend.dumps(module, id).ok()?.stop?.title)
}

fn summary(backend: &Backend, report: &Report) -> String {
    match &report.fault {
        Some(fault) => fault.words.clone(),
        None => {
            let message = &report.diagnostic.message;
            format!("{} accepts this, and its output is wrong: {message}", backend.compiler)
        }
    }
}

/// One line. It must not be taken for a command of lit or FileCheck.
fn comment(words: &str) -> String {
    let harmless = words.replace(char::is_control, " ").replace("RUN:", "RUN");
    format!("; {}\n", abbreviate(&harmless, LONGEST_SUMMARY))
}

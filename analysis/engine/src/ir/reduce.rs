//! A small module that has the same fault, as a regression test.

use std::sync::Arc;

use spirv_lens_backend::{self as backend, Backend, Candidate, Fault};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, TargetChoice};

use super::Ir;
use crate::{Analysis, Document, Error, Language, Options};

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

impl Analysis {
    /// Reduces the first error, or the one on `line`. `progress` sees the number of lines that are
    /// left.
    pub fn reduce(
        &self,
        line: Option<u32>,
        cancel: &Cancel,
        mut progress: impl FnMut(usize),
    ) -> Result<Reduction, Error> {
        let text = self.document().text();
        let ir = self.ir_at(line.map_or(0, |line| text.line_span(line).start))?;
        let (backend, verdict) = (ir.backend(cancel)?, ir.verdict(cancel, |_| {})?);
        let is_wanted = |each: &Diagnostic| {
            each.severity == Severity::Error
                && line.is_none_or(|line| {
                    (text.line(each.span.start)..=text.line(each.span.end)).contains(&line)
                })
        };
        let mut errors: Vec<(Diagnostic, Option<usize>)> = ir
            .diagnostics(cancel, |_| {})?
            .into_iter()
            .filter(is_wanted)
            .map(|each| {
                let is_it = |fault: &Fault| {
                    (fault.diagnostic.span, fault.diagnostic.code) == (each.span, each.code)
                        || each.source == Source::BuiltIn && each.notes.contains(&fault.words)
                };
                let fault = verdict.faults.iter().position(is_it);
                (each, fault)
            })
            .filter(|(each, fault)| each.silent || fault.is_some())
            .collect();
        errors.sort_by_key(|&(_, fault)| fault.unwrap_or(usize::MAX));
        let cause = if line.is_some() {
            "the tools fail on nothing on that line, and its output is not known to be wrong"
        } else {
            "the tools accept the module, and its output is not known to be wrong"
        };
        let (diagnostic, fault) = errors.into_iter().next().ok_or(Error::NothingToReduce(cause))?;
        let fault = fault.map(|index| &verdict.faults[index]);
        let mut best = Candidate { module: ir.module.clone(), anchor: None };
        let judge = ir.judge(&backend, &diagnostic, fault, cancel);
        let is_module_wide = ir
            .module
            .triple()
            .is_some_and(|(id, _)| ir.module.item_at(diagnostic.span.start) == id)
            || diagnostic.span.end == 0;
        let ended = backend::reduce(
            ir.module,
            Some(diagnostic.span).filter(|_| !is_module_wide),
            &judge,
            &mut |smaller| {
                progress(smaller.tidy().lines().count());
                best = smaller.clone();
            },
        );
        drop(judge);
        let is_unfinished = matches!(ended, Err(backend::Error::Cancelled));
        ended.or_else(|error| if is_unfinished { Ok(()) } else { Err(error) })?;
        let validation = backend.validator.as_ref().map(|_| {
            format!(
                " | spirv-val {}",
                [
                    &backend.target.validator_flags[..],
                    &["--target-env".to_owned(), backend.target.environment.to_string()]
                ]
                .concat()
                .join(" ")
            )
        });
        let command = |file: &str| {
            backend.command(file, backend::Tool::plain_name)
                + validation.as_deref().unwrap_or_default()
        };
        let text = format!(
            "; RUN: {}\n; {}\n\n{}",
            command("%s"),
            summary(&backend, &diagnostic, fault),
            best.tidy()
        );
        let stops = best
            .module
            .definitions()
            .filter(|_| fault.is_some())
            .filter_map(|(id, _)| backend.dumps(&best.module, id).ok()?.stop);
        let pass = stops.filter_map(|stop| stop.title).next();
        let tools = [&backend.compiler]
            .into_iter()
            .chain(&backend.validator)
            .map(ToString::to_string)
            .collect();
        Ok(Reduction {
            text,
            diagnostic,
            pass,
            tools,
            command: command("test.ll"),
            words: fault.map(|fault| fault.words.clone()),
            is_unfinished,
        })
    }
}

impl Ir<'_> {
    /// A candidate has to fail as the file does, and a rule that has explained the fault has to
    /// find it in the same place.
    fn judge(
        &self,
        backend: &Backend,
        diagnostic: &Diagnostic,
        fault: Option<&Fault>,
        cancel: &Cancel,
    ) -> impl Fn(&Candidate) -> Result<bool, backend::Error> {
        let same_failure = fault.map(|fault| backend.same_failure(fault));
        // A rule only warns of what is in dead code, and the fault should stay in code that runs.
        let predicted = self
            .built_in_diagnostics()
            .iter()
            .find(|each| (each.code, each.span) == (diagnostic.code, diagnostic.span))
            .map(|each| each.severity);
        let target = backend.target.clone();
        let target = TargetChoice {
            triple: Some(target.triple),
            opt_level: Some(target.opt_level),
            extensions: Some(target.extensions),
            environment: Some(target.environment),
            llc_flags: target.llc_flags,
        };
        let engine = self
            .engine
            .with_options(Options { target, ..self.engine.options.clone() })
            .with_backend(backend.compiler.clone());
        move |candidate| {
            let analysis = Analysis::new(
                engine.clone(),
                Arc::new(Document::new(None, Language::Ir, &candidate.module.text())),
                self.config.clone(),
                None,
            );
            let text = analysis.document().text();
            let is_it = |found: &Diagnostic| {
                found.code == diagnostic.code
                    && candidate.anchor.is_none_or(|anchor| {
                        (text.line(found.span.start)..=text.line(found.span.end))
                            .contains(&text.line(anchor.start))
                    })
            };
            let Some(same_failure) = &same_failure else {
                return match analysis.diagnostics(cancel, |_| {}) {
                    Ok(found) => Ok(found.iter().any(|each| is_it(each) && each.silent)
                        && found
                            .iter()
                            .all(|each| each.silent || each.severity != Severity::Error)),
                    Err(Error::Backend(error)) => Err(error),
                    Err(_) => Ok(false),
                };
            };
            Ok(predicted.is_none_or(|severity| {
                analysis
                    .built_in_diagnostics()
                    .iter()
                    .any(|each| is_it(each) && each.severity <= severity)
            }) && same_failure(candidate)?)
        }
    }
}

/// One line. It must not be taken for a command of lit or FileCheck.
fn summary(backend: &Backend, diagnostic: &Diagnostic, fault: Option<&Fault>) -> String {
    let words = fault.map_or_else(
        || {
            format!(
                "{} accepts this, and its output is wrong: {}",
                backend.compiler, diagnostic.message
            )
        },
        |fault| fault.words.clone(),
    );
    spirv_lens_base::abbreviate(&words.replace(char::is_control, " ").replace("RUN:", "RUN"), 200)
}

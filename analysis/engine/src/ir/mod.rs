//! The answers about a `.ll` file.

mod affected;
mod checked;
mod completion;
mod confirm;
mod diff;
mod hover;
mod inlays;
mod layout;
mod names;
mod outline;
mod passes;
mod reduce;
mod rename;
mod round_trip;
mod signature;
mod target;
mod types;

use std::ops::Deref;
use std::sync::Arc;

use spirv_lens_backend::{Backend, Deduced, Fault, Verdict};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Span};
use spirv_lens_llvm::{ItemId, Module};
use spirv_lens_rules::ir::{self as rules, Output};
use spirv_lens_rules::{Claim, Finding};

use self::checked::Checked;
use self::confirm::Confirmations;
pub use self::diff::{Diff, DiffRequest, Extent, Pair, Place, Row, Section, SectionKind};
pub use self::passes::{Form, LineChange, Passes, Step, StepLine};
pub use self::reduce::Reduction;
pub(crate) use self::target::resolve;
use crate::cached::{Cached, Carried};
use crate::merge::{self, Standing};
use crate::{Analysis, Error, Program};

/// What has been worked out for one version.
#[derive(Debug, Default)]
pub(crate) struct State {
    checked: Carried<Checked>,
    verdict: Cached<Verdict>,
    deduced: Cached<Deduced>,
    confirmations: Confirmations,
}

impl State {
    pub fn after(previous: &Self) -> Self {
        Self { checked: Carried::after(&previous.checked), ..Self::default() }
    }
}

/// An analysis of IR.
#[derive(Clone, Copy)]
pub(crate) struct Ir<'a> {
    pub analysis: &'a Analysis,
    pub module: &'a Module,
    pub state: &'a State,
}

impl Deref for Ir<'_> {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        self.analysis
    }
}

impl<'a> Ir<'a> {
    fn checked(&self) -> &'a Checked {
        self.state.checked.get_or(|earlier| Checked::new(self.module, self.target().ok(), earlier))
    }

    /// The line that a span of an item starts on.
    fn line(&self, id: ItemId, span: Span) -> u32 {
        self.document().text().line(self.module.absolute(id, span).start)
    }

    pub fn items_checked(&self) -> usize {
        self.checked().items_checked
    }

    /// The findings of the rules, merged with the backend's `faults` so far if it has begun to give
    /// any.
    pub fn provisional(&self, faults: Option<&[Fault]>) -> Vec<Finding> {
        let findings =
            merge::merge(self.checked().findings.clone(), faults.unwrap_or_default(), |_| {
                Standing::Open
            });
        self.with_syntax_errors(findings, faults)
    }

    pub fn findings(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Finding>),
    ) -> Result<Vec<Finding>, Error> {
        let backend = self.backend(cancel)?;
        let verdict = self.verdict(cancel, |faults| progress(self.provisional(Some(faults))))?;
        let (checked, device) = (self.checked(), self.config.capabilities());
        let mut output = None;
        if let Some(binary) = &verdict.output {
            let functions =
                rules::functions_to_map(checked.context(), &checked.findings, binary, device);
            let links = if functions.is_empty() {
                vec![None; binary.instructions.len()]
            } else {
                backend.source_map(self.module, binary, &functions)?.links
            };
            let sources = links.into_iter().map(|link| Some(link?.span(self.module))).collect();
            output = Some(Output::new(
                checked.context(),
                binary,
                sources,
                backend.compiler.to_string(),
                device,
            ));
        }
        let is_validated =
            backend.validator.is_some() && !verdict.faults.iter().any(Fault::is_tolerated);
        let has_parsed = verdict.has_parsed();
        let standing = |finding: &mut Finding| {
            let is_accepted = finding.places().all(|span| verdict.accepts(span))
                || has_parsed && finding.is_about_syntax;
            match (is_accepted || finding.claim == Claim::Advice, &output) {
                (false, _) => Standing::Open,
                _ if finding.claim == Claim::Invalid && !is_validated => Standing::Open,
                (_, Some(output)) => {
                    rules::judge(output, finding).map_or(Standing::Accepted, Standing::Judged)
                }
                (_, None) if rules::needs_output(finding) => Standing::Open,
                (_, None) => Standing::Accepted,
            }
        };
        let mut findings = merge::merge(checked.findings.clone(), &verdict.faults, standing);
        let is_new = |found: &Finding| {
            let is_same = |known: &Finding| {
                known.diagnostic.severity == Severity::Error
                    && known.places().take(2).any(|span| Some(span) == found.site)
            };
            !findings.iter().any(is_same)
        };
        let from_output: Vec<Finding> =
            output.iter().flat_map(rules::check_output).filter(is_new).collect();
        findings
            .extend(from_output.into_iter().chain(verdict.unfinished.clone().map(Finding::from)));
        Ok(self.with_syntax_errors(findings, Some(&verdict.faults)))
    }

    /// The backend is the authority: a syntax error of ours stands only where llc has stopped
    /// reading.
    fn with_syntax_errors(
        &self,
        mut findings: Vec<Finding>,
        faults: Option<&[Fault]>,
    ) -> Vec<Finding> {
        let text = self.document().text();
        let found = faults.unwrap_or_default().iter().map(|fault| &fault.diagnostic);
        let unparsed: Vec<u32> = found
            .filter(|each| each.code == "syntax/parse")
            .map(|each| text.line(each.span.start))
            .collect();
        let stands = |line: u32| {
            faults.is_none()
                || !unparsed.contains(&line) && unparsed.iter().any(|&first| first < line)
        };
        let ours = self.module.errors().filter(|error| stands(text.line(error.span.start)));
        findings.extend(
            ours.map(|error| Diagnostic::error("syntax/parse", error.span, error.message).into()),
        );
        findings
    }

    pub fn backend(&self, cancel: &Cancel) -> Result<Backend, Error> {
        let (target, compiler) = (self.target()?.clone(), self.engine.compiler()?.clone());
        // llc has no limit on nesting but its stack, and that crash would be taken for a bug in the
        // backend.
        if let Some(error) = self.module.errors().find(|error| error.is_limit) {
            return Err(Error::PastLimit {
                line: self.document().text().line(error.span.start),
                cause: error.message,
            });
        }
        Ok(Backend {
            compiler,
            validator: self.engine.tool(Program::SpirvVal).ok().cloned(),
            target,
            runner: self.engine.runner(cancel),
        })
    }

    pub fn verdict(
        &self,
        cancel: &Cancel,
        progress: impl FnMut(&[Fault]),
    ) -> Result<Arc<Verdict>, Error> {
        self.state.verdict.get_or(|| Ok(self.backend(cancel)?.check(self.module, progress)?))
    }

    /// Empty if llc cannot get as far as deducing, even with the faults set aside.
    fn deduced(&self, cancel: &Cancel) -> Result<Arc<Deduced>, Error> {
        self.state.deduced.get_or(|| {
            let backend = self.backend(cancel)?;
            match backend.deduced_types(self.module)? {
                Some(deduced) => Ok(deduced),
                None => Ok(backend
                    .deduced_types_around(self.module, &*self.verdict(cancel, |_| {})?)?
                    .unwrap_or_default()),
            }
        })
    }
}

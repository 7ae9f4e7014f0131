//! What is known of one version of a file as a test.

use std::sync::OnceLock;

use spirv_lens_base::{Cancel, Diagnostic, Severity, Span};
use spirv_lens_lit::{Checks, Test};

use super::outcome::TestOutcome;
use super::run;
use super::wording::{CHECK_CODE, COMMAND_CODE, UNEXPECTED_PASS_CODE};
use crate::check::{File, Replacement, at_its_level};
use crate::error::Error;

#[derive(Debug, Default)]
pub(crate) struct TestState {
    checks: OnceLock<Checks>,
    outcome: OnceLock<TestOutcome>,
    /// Those of the last version that was run, where no edit has touched them since.
    earlier_failures: Vec<Diagnostic>,
}

/// A file seen as a test.
#[derive(Clone, Copy)]
pub(crate) struct TestFile<'a> {
    pub file: &'a File,
    pub state: &'a TestState,
}

impl TestState {
    /// After the text of `span` is replaced by `length` bytes.
    pub fn edited(&self, span: Span, length: u32) -> Self {
        let edit = Replacement { span, length };
        let failures = self.failures().iter().filter_map(|each| edit.follow_diagnostic(each));
        Self { earlier_failures: failures.collect(), ..Self::default() }
    }

    fn failures(&self) -> &[Diagnostic] {
        self.outcome.get().map_or(&self.earlier_failures, |outcome| &outcome.diagnostics)
    }
}

impl<'a> TestFile<'a> {
    /// A file without FileCheck on a RUN line is not even read.
    pub fn checks(self) -> &'a Checks {
        self.state.checks.get_or_init(|| {
            let script = self.file.document().script();
            if script.running("FileCheck").next().is_none() {
                return Checks::default();
            }
            Checks::read(&self.file.document().text().to_string(), &script)
        })
    }

    pub fn run_lines(self) -> Vec<Span> {
        if self.file.document().script().commands.is_empty() {
            return Vec::new();
        }
        Test::places_of_run_lines(&self.file.document().text().to_string())
    }

    pub fn outcome(self, cancel: &Cancel) -> Result<&'a TestOutcome, Error> {
        if let Some(outcome) = self.known_outcome() {
            return Ok(outcome);
        }
        let outcome = run::explained(self, cancel)?;
        Ok(self.state.outcome.get_or_init(|| outcome))
    }

    pub fn known_outcome(self) -> Option<&'a TestOutcome> {
        self.state.outcome.get()
    }

    /// `found`, and then the dead directives on the lines that have no error.
    pub fn and_dead_directives(self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let subject = self.file.subject();
        let failing = found.iter().filter(|each| each.code == CHECK_CODE);
        let failing: Vec<u32> = failing.map(|each| subject.line_of(each.span)).collect();
        for dead in self.checks().dead_directives() {
            if !failing.contains(&subject.line_of(dead.span)) {
                found.extend(at_its_level(subject, dead));
            }
        }
        found
    }

    /// The module's diagnostics with those of the test. A command that fails is left out where the
    /// module has an error, which says more.
    pub fn beside(self, mut of_module: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let has_error = of_module.iter().any(|each| each.severity == Severity::Error);
        let mut failures = self.state.failures().to_vec();
        failures.retain(|each| match each.code {
            COMMAND_CODE => !has_error && each.severity == Severity::Error,
            code => code == CHECK_CODE || code == UNEXPECTED_PASS_CODE,
        });
        let of_test = self.and_dead_directives(failures);
        if !of_test.is_empty() {
            of_module.extend(of_test);
            of_module.sort_by_key(|each| each.span.start);
        }
        of_module
    }
}

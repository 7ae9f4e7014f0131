//! What running a test has shown.

use spirv_lens_backend::testing::{LineEnd, LineRun, Search};
use spirv_lens_base::{Diagnostic, Span};

/// lit's verdicts, and one for a test that we cannot judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestVerdict {
    Passed,
    ExpectedFailure,
    Unsupported,
    NotRun,
    UnexpectedPass,
    Failed,
}

#[derive(Debug)]
pub struct TestOutcome {
    pub verdict: TestVerdict,
    /// Empty unless the test was run.
    pub lines: Vec<LineOutcome>,
    /// In the order of the RUN lines. They include no dead directive.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct LineOutcome {
    pub span: Span,
    /// With its conditions decided.
    pub command: String,
    pub(crate) run: LineRun,
}

impl TestVerdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::ExpectedFailure => "failed as expected",
            Self::Unsupported => "unsupported",
            Self::NotRun => "not run",
            Self::UnexpectedPass => "passed unexpectedly",
            Self::Failed => "failed",
        }
    }

    /// Whether lit would exit with 1.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::UnexpectedPass)
    }
}

impl TestOutcome {
    /// For each program that is missing, how to get it.
    pub fn missing_tools(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| match &line.run.end {
            LineEnd::LacksTool(remedy) => Some(remedy.as_str()),
            _ => None,
        })
    }

    /// A few words on the RUN line that starts at `offset`.
    pub fn summary_at(&self, offset: u32) -> &'static str {
        let Some(line) = self.lines.iter().find(|line| line.span.start == offset) else {
            return self.verdict.name();
        };
        match line.run.end {
            LineEnd::Passed if line.command.is_empty() => "left out",
            LineEnd::Passed => "passed",
            LineEnd::Failed(_) => self.verdict.name(),
            LineEnd::Refused(_) | LineEnd::LacksTool(_) | LineEnd::NotReached => "not run",
        }
    }

    /// Each run of FileCheck on the test's own text, with its RUN line and the number of the test's
    /// lines that come before the check file's.
    pub(crate) fn searches(&self) -> impl Iterator<Item = (&LineOutcome, &Search, u32)> {
        self.lines.iter().flat_map(|line| {
            let searches = line.run.searches.iter();
            searches.filter_map(move |search| Some((line, search, search.lines_before?)))
        })
    }
}

impl LineOutcome {
    /// Its output, whose lines have the numbers that diagnostics give, and then how it has ended.
    pub fn transcript(&self) -> String {
        let ending = match &self.run.end {
            LineEnd::Passed => "it passes".to_owned(),
            LineEnd::Failed(failure) => format!("{} {}", failure.program, failure.deed),
            LineEnd::Refused(reason) | LineEnd::LacksTool(reason) => format!("not run: {reason}"),
            LineEnd::NotReached => "not run: it may need a file of an earlier line".to_owned(),
        };
        let is_binary = self.run.output.contains('\0');
        let output = if is_binary { "; The output is binary.\n" } else { &self.run.output };
        format!("{output}\n; {}\n; {ending}\n{}", self.command, self.run.errors)
    }
}

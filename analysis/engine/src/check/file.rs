//! One version of a file: its modules, and the diagnostics of them all.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use spirv_lens_base::{Cancel, Diagnostic, Severity, Span};

use super::diagnose::{self, Depth};
use super::execution;
use super::ir::Ir;
use super::levels::at_its_level;
use super::part::{Part, View};
use super::report::Report;
use super::revision::Revision;
use super::subject::Subject;
use crate::document::{self, Document};
use crate::error::Error;
use crate::project::{self, Config, Engine, RUN_LINE_CODE};

#[derive(Debug)]
pub(crate) struct File {
    whole: Part,
    /// The modules of a `split-file` test, each with its place. Empty for any other file.
    split: Vec<(Span, Part)>,
    /// One for each part that is past the limit.
    left_out: Vec<Report>,
    /// What the tools and the runs have said of this version.
    revision: OnceLock<Revision>,
    /// What the tools have said of it, with what the runs said of an earlier one.
    revision_before_runs: OnceLock<Revision>,
    /// What they said of the last version that they saw.
    earlier_revision: Revision,
}

impl File {
    pub fn new(engine: Arc<Engine>, document: Arc<Document>, config: Arc<Config>) -> Self {
        Self::around(Part::new(Subject::new(engine, document, config, None)))
    }

    /// As [`Self::new`], but it reuses what the rules have found in this file.
    pub fn followed_by(
        &self,
        engine: Arc<Engine>,
        document: Arc<Document>,
        config: Arc<Config>,
    ) -> Self {
        Self::around(self.whole.followed_by(Subject::new(engine, document, config, None)))
    }

    fn around(whole: Part) -> Self {
        let (split, left_out) = split(&whole.subject);
        Self {
            whole,
            split,
            left_out,
            revision: OnceLock::new(),
            revision_before_runs: OnceLock::new(),
            earlier_revision: Revision::default(),
        }
    }

    /// The file after the text of `span` is replaced.
    pub fn edited(&self, span: Span, replacement: &str) -> Self {
        let subject = self.subject();
        let (span, replacement) = subject.document().text().narrowed(span, replacement);
        let document = Arc::new(subject.document().edited(span, replacement));
        let mut edited = self.followed_by(subject.engine.clone(), document, subject.config.clone());
        edited.earlier_revision = self.latest_revision().edited(span, replacement.len() as u32);
        edited
    }

    /// Takes over what is known of the `earlier` text of a file that has been read anew.
    pub fn remember(&mut self, earlier: &Self) {
        let (old, new) = (earlier.document().text(), self.document().text().to_string());
        let (span, replacement) = old.narrowed(old.whole(), &new);
        self.earlier_revision = earlier.latest_revision().edited(span, replacement.len() as u32);
    }

    /// The same text, for other options or another backend.
    pub fn under(&self, engine: Arc<Engine>) -> Self {
        self.followed_by(engine, self.document().clone(), self.subject().config.clone())
    }

    /// The file as a whole, even if it has several modules.
    pub fn subject(&self) -> &Subject {
        &self.whole.subject
    }

    pub fn document(&self) -> &Arc<Document> {
        self.subject().document()
    }

    /// Each of its modules.
    pub fn parts(&self) -> Vec<&Part> {
        if self.split.is_empty() {
            return vec![&self.whole];
        }
        self.split.iter().map(|(_, part)| part).collect()
    }

    pub fn first_part(&self) -> &Part {
        self.part_at(0)
    }

    /// The module that `offset` is in, or else the first.
    pub fn part_at(&self, offset: u32) -> &Part {
        let around = self.split.iter().rfind(|(span, _)| span.touches(offset));
        match around.or(self.split.first()) {
            Some((_, part)) => part,
            None => &self.whole,
        }
    }

    pub fn ir_at(&self, offset: u32) -> Result<Ir<'_>, Error> {
        self.part_at(offset).ir()
    }

    /// How many pieces the rules had to check for this version.
    pub fn pieces_checked(&self) -> usize {
        match self.whole.view() {
            View::Ir(ir) => ir.checked().pieces_checked(),
            View::Asm(asm) => asm.checked().pieces_checked(),
        }
    }

    /// What is found without starting a process.
    pub fn built_in_reports(&self) -> Vec<Report> {
        let of_parts = self.parts().into_iter().flat_map(diagnose::built_in_reports);
        without_repeats(of_parts.chain(self.left_out.iter().cloned()).collect())
    }

    /// The same, with what the tools have last said where no edit has touched it since.
    pub fn known_reports(&self) -> Vec<Report> {
        self.latest_revision().apply(self.built_in_reports())
    }

    /// The reports of both tiers, the runs and the experiments. While the backend looks for further faults,
    /// `progress` sees those so far.
    pub fn reports(
        &self,
        cancel: &Cancel,
        progress: impl FnMut(Vec<Report>),
    ) -> Result<Vec<Report>, Error> {
        let all = self.reports_of_parts(Depth::Experiments, cancel, progress)?;
        self.revision.get_or_init(|| Revision::between(&self.built_in_reports(), &all));
        Ok(all)
    }

    /// The same, but it waits for no run and no experiment. It has what the last ones have
    /// found, where no edit has touched that since.
    pub fn reports_before_runs(
        &self,
        cancel: &Cancel,
        progress: impl FnMut(Vec<Report>),
    ) -> Result<Vec<Report>, Error> {
        let mut all = self.reports_of_parts(Depth::Tools, cancel, progress)?;
        let will_run = execution::has_output_to_run(self);
        if will_run || all.iter().any(|report| report.fault.is_some()) {
            execution::keep_known(&mut all, self.known_reports(), will_run);
        }
        self.revision_before_runs.get_or_init(|| Revision::between(&self.built_in_reports(), &all));
        Ok(all)
    }

    pub fn reports_of_parts(
        &self,
        depth: Depth,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Report>),
    ) -> Result<Vec<Report>, Error> {
        let mut all = Vec::new();
        for part in self.parts() {
            let mut show = |so_far| progress(self.with_known(so_far));
            all.extend(diagnose::reports(part, depth, cancel, &mut show)?);
        }
        all.extend_from_slice(&self.left_out);
        Ok(without_repeats(all))
    }

    /// Adds what is known of other places to the reports of a search that has not ended. `found` is
    /// in the order of the text.
    pub fn with_known(&self, mut found: Vec<Report>) -> Vec<Report> {
        found.retain(|each| !self.earlier_revision.has_withdrawn(&each.diagnostic));
        let start = |report: &Report| report.diagnostic.span.start;
        let mut elsewhere = self.known_reports();
        elsewhere.retain(|known| found.binary_search_by_key(&start(known), start).is_err());
        found.extend(elsewhere);
        found
    }

    pub fn has_verdict(&self) -> bool {
        self.revision.get().is_some() || self.revision_before_runs.get().is_some()
    }

    /// Whether a tool has failed on this one of the known diagnostics.
    pub fn has_tool_failed_on(&self, diagnostic: &Diagnostic) -> bool {
        let report = self.latest_revision().report_of(diagnostic);
        report.is_some_and(|report| report.fault.is_some())
    }

    /// The extension that cures this one of the known diagnostics.
    pub fn curing_extension(&self, diagnostic: &Diagnostic) -> Option<String> {
        let mut known = self.known_reports().into_iter();
        known.find(|report| report.diagnostic == *diagnostic)?.extension
    }

    fn latest_revision(&self) -> &Revision {
        self.revision.get().or(self.revision_before_runs.get()).unwrap_or(&self.earlier_revision)
    }
}

/// The modules of a `split-file` test. If the user has chosen a RUN line, only those that it reads.
fn split(whole: &Subject) -> (Vec<(Span, Part)>, Vec<Report>) {
    let document = whole.document();
    let options = whole.engine.options();
    let split = match options.run_line {
        None => document::split(document, |_| true),
        Some(number) => {
            let script = document.script();
            let producers = project::producers(&script, document.language(), options);
            let chosen = number.checked_sub(1).and_then(|index| producers.get(index));
            document::split(document, |name| chosen.is_none_or(|it| it.command.mentions(name)))
        }
    };
    let mut parts = Vec::new();
    for module in split.modules {
        let document = Arc::new(module.document);
        let subject =
            Subject::new(whole.engine.clone(), document, whole.config.clone(), Some(&module.name));
        parts.push((module.span, Part::new(subject)));
    }
    (parts, split.left_out.into_iter().filter_map(|marker| not_checked(whole, marker)).collect())
}

fn not_checked(whole: &Subject, marker: Span) -> Option<Report> {
    let message = "this part is not checked: the file has too many parts for its size";
    let warning = Diagnostic::new(Severity::Warning, "backend/unfinished", marker, message)
        .note("check it alone, by choosing its command with --run-line");
    Some(at_its_level(whole, warning)?.into())
}

/// Several parts can have one RUN line, and what is said of that is said once.
fn without_repeats(mut reports: Vec<Report>) -> Vec<Report> {
    let mut seen = FxHashSet::default();
    reports.retain(|Report { diagnostic, .. }| {
        diagnostic.code != RUN_LINE_CODE
            || seen.insert((diagnostic.span, diagnostic.message.clone()))
    });
    reports
}

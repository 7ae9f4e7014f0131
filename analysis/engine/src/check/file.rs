//! One version of a file: its modules, and the diagnostics of them all.

use std::sync::{Arc, OnceLock};

use spirv_lens_base::{Cancel, Diagnostic, Span};
use spirv_lens_lit::Pick;

use super::diagnose;
use super::ir::Ir;
use super::part::{Part, View};
use super::report::Report;
use super::revision::Revision;
use super::subject::Subject;
use crate::document::{self, Document};
use crate::error::Error;
use crate::project::{Config, Engine};

#[derive(Debug)]
pub(crate) struct File {
    whole: Part,
    /// The modules of a `split-file` test, each with its place. Empty for any other file.
    split: Vec<(Span, Part)>,
    /// What the tools have said of this version.
    revision: OnceLock<Revision>,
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
        let split = split(&whole.subject);
        Self { whole, split, revision: OnceLock::new(), earlier_revision: Revision::default() }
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
            View::Ir(ir) => ir.checked().pieces_checked,
            View::Asm(asm) => asm.checked().pieces_checked,
        }
    }

    /// What is found without starting a process.
    pub fn built_in_reports(&self) -> Vec<Report> {
        self.parts().into_iter().flat_map(diagnose::built_in_reports).collect()
    }

    /// The same, with what the tools have last said where no edit has touched it since.
    pub fn known_reports(&self) -> Vec<Report> {
        self.latest_revision().apply(self.built_in_reports())
    }

    /// The reports of both tiers. While the backend looks for further faults, `progress` sees those
    /// so far.
    pub fn reports(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Report>),
    ) -> Result<Vec<Report>, Error> {
        let mut all = Vec::new();
        for part in self.parts() {
            let mut show = |so_far: Vec<Report>| progress(self.with_known(so_far));
            all.extend(diagnose::reports(part, cancel, &mut show)?);
        }
        self.revision.get_or_init(|| Revision::between(&self.built_in_reports(), &all));
        Ok(all)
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
        self.revision.get().is_some()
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
        self.revision.get().unwrap_or(&self.earlier_revision)
    }
}

/// The modules of a `split-file` test. If the user has chosen a RUN line, only those that it reads.
fn split(whole: &Subject) -> Vec<(Span, Part)> {
    let mut modules = document::split(whole.document());
    if let Some(number) = whole.engine.options().run_line {
        let pick = Pick { number: Some(number), part: None };
        if let Some(chosen) = whole.document().run_lines().picked("llc", pick) {
            modules.retain(|module| chosen.mentions(&module.name));
        }
    }
    let mut parts = Vec::new();
    for module in modules {
        let document = Arc::new(module.document);
        let subject =
            Subject::new(whole.engine.clone(), document, whole.config.clone(), Some(&module.name));
        parts.push((module.span, Part::new(subject)));
    }
    parts
}

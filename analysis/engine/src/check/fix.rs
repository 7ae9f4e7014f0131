//! Applies the fixes that keep a program's meaning. Each result is checked, and a fix is left out
//! if it brings a new error, or if the IR runs differently after it.

use std::collections::BTreeSet;
use std::sync::Arc;

use spirv_lens_base::{Cancel, Edit, Fix, Rewrite, Span};

use super::execution::change_of_meaning;
use super::file::File;
use super::new_errors::KnownErrors;
use super::report::Report;
use crate::error::Error;
use crate::project::Config;

/// One fix can uncover another, and two for one place take a round each.
const MOST_ROUNDS: usize = 20;
/// Each trial may run the tools. After this many have failed, a group of fixes is left out whole.
const MOST_FAILED_TRIALS: usize = 100;

/// A file after its fixes. Nothing has been written.
pub(crate) struct FixedFile {
    pub file: File,
    /// The titles of the fixes.
    pub applied: Vec<String>,
    pub configuration: Option<Rewrite>,
    reports: Vec<Report>,
}

/// Also gives a sentence for each fix that is left out.
pub(crate) fn apply_fixes(file: File, cancel: &Cancel) -> Result<(FixedFile, Vec<String>), Error> {
    let reports = file.reports(cancel, |_| {})?;
    let mut fixed = FixedFile { file, applied: Vec::new(), configuration: None, reports };
    let mut failed_trials = 0;
    for _ in 0..MOST_ROUNDS {
        let mut search = Search {
            start: &fixed,
            cancel,
            accepted: Round::default(),
            result: None,
            refusals: Vec::new(),
            failed_trials: &mut failed_trials,
        };
        search.try_group(&candidates(&fixed.reports))?;
        // A fix that is refused gets another chance once others have changed the file.
        match search {
            Search { result: Some(result), .. } => fixed = result,
            Search { refusals, .. } => return Ok((fixed, refusals)),
        }
    }
    Ok((fixed, Vec::new()))
}

/// A fix that keeps the meaning, with the place of its diagnostic.
struct Candidate<'a> {
    fix: &'a Fix,
    place: Span,
}

/// The first such fix of each report. One that several reports offer is listed once.
fn candidates<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Vec<Candidate<'a>> {
    let mut seen = BTreeSet::new();
    let mut candidates = Vec::new();
    for Report { diagnostic, .. } in reports {
        if let Some(fix) = diagnostic.fixes.iter().find(|fix| fix.keeps_meaning)
            && seen.insert((&fix.title, &fix.edits))
        {
            candidates.push(Candidate { fix, place: diagnostic.span });
        }
    }
    candidates
}

/// Looks for those fixes of one version that do no harm.
struct Search<'a> {
    start: &'a FixedFile,
    cancel: &'a Cancel,
    accepted: Round,
    /// The file with the accepted fixes, if there are any.
    result: Option<FixedFile>,
    refusals: Vec<String>,
    failed_trials: &'a mut usize,
}

impl Search<'_> {
    /// Tries the whole group on top of what is accepted, and if that fails, each half.
    fn try_group(&mut self, group: &[Candidate]) -> Result<(), Error> {
        let mut round = self.accepted.clone();
        round.add_all(group);
        if round.titles.len() == self.accepted.titles.len() {
            return Ok(());
        }
        let harm = match self.trial(&round)? {
            Trial::Passed(result) => {
                self.accepted = round;
                self.result = Some(*result);
                return Ok(());
            }
            Trial::Failed(harm) => harm,
        };

        *self.failed_trials += 1;
        if group.len() == 1 || *self.failed_trials > MOST_FAILED_TRIALS {
            self.refuse(group, &harm);
            return Ok(());
        }
        let (first, second) = group.split_at(group.len() / 2);
        self.try_group(first)?;
        self.try_group(second)
    }

    /// A new error is no harm if it has a fix of its own, as when a capability needs an extension.
    fn trial(&self, round: &Round) -> Result<Trial, Error> {
        let mut known = KnownErrors::new(&self.start.file, &self.start.reports);
        known.follow(&round.edits);
        let mut result = self.start.with(round, self.cancel)?;
        let mut rounds = 1;
        loop {
            let new = known.new_among(&result.reports);
            let Some(first) = new.first() else { break };
            let mut cure = Round::default();
            cure.add_all(&candidates(new.iter().copied()));
            if cure.titles.is_empty() || rounds == MOST_ROUNDS {
                let error = &first.diagnostic;
                return Ok(Trial::Failed(format!(
                    "bring a new error: {} [{}]",
                    error.message, error.code
                )));
            }
            known.follow(&cure.edits);
            result = result.with(&cure, self.cancel)?;
            rounds += 1;
        }

        for (before, after) in self.start.file.parts().into_iter().zip(result.file.parts()) {
            if let (Ok(before), Ok(after)) = (before.ir(), after.ir())
                && let Some(change) =
                    change_of_meaning(before, &self.start.reports, after, self.cancel)?
            {
                return Ok(Trial::Failed(change));
            }
        }
        Ok(Trial::Passed(Box::new(result)))
    }

    fn refuse(&mut self, group: &[Candidate], harm: &str) {
        let culprit = match group.len() {
            1 => "it".to_owned(),
            count => format!("it or another of {count} fixes"),
        };
        for Candidate { fix, place } in group {
            let line = self.start.file.document().text().line(place.start);
            self.refusals.push(format!(
                "line {line}: \"{}\" is not applied, because {culprit} would {harm}",
                fix.title
            ));
        }
    }
}

enum Trial {
    Passed(Box<FixedFile>),
    /// What the fixes would do, in words that can follow "it would".
    Failed(String),
}

impl FixedFile {
    /// The next version, checked.
    fn with(&self, round: &Round, cancel: &Cancel) -> Result<Self, Error> {
        let subject = self.file.subject();
        let mut config = subject.config.clone();
        let mut configuration = self.configuration.clone();
        if let Some(rewrite) = round.configuration.clone() {
            config = Arc::new(Config::parse(&rewrite.path, rewrite.after.clone())?);
            match &mut configuration {
                Some(earlier) => earlier.after = rewrite.after,
                None => configuration = Some(rewrite),
            }
        }
        let document = subject.document().with_edits(round.edits.iter().cloned().collect());
        let file = self.file.followed_by(subject.engine.clone(), Arc::new(document), config);
        let reports = file.reports(cancel, |_| {})?;
        let applied = [&self.applied[..], &round.titles].concat();
        Ok(Self { file, applied, configuration, reports })
    }
}

/// Fixes that can be applied together.
#[derive(Clone, Default)]
struct Round {
    edits: BTreeSet<Edit>,
    configuration: Option<Rewrite>,
    titles: Vec<String>,
}

impl Round {
    fn add_all(&mut self, candidates: &[Candidate]) {
        for candidate in candidates {
            self.add(candidate.fix.clone());
        }
    }

    /// A fix that collides with an earlier one waits for the next round.
    fn add(&mut self, mut fix: Fix) {
        // Two fixes may ask for the very same declaration or flag.
        fix.edits.retain(|edit| !self.edits.contains(edit));
        let is_new = match fix.configuration {
            Some(_) => self.configuration.is_none(),
            None => !fix.edits.is_empty(),
        };
        if !is_new || fix.edits.iter().any(|edit| self.collides(edit.span)) {
            return;
        }
        self.edits.extend(fix.edits);
        if fix.configuration.is_some() {
            self.configuration = fix.configuration;
        }
        self.titles.push(fix.title);
    }

    fn collides(&self, span: Span) -> bool {
        let last_before = self.edits.range(..Edit::insert(span.end + 1, "")).next_back();
        last_before.is_some_and(|edit| edit.span.meets(span))
    }
}

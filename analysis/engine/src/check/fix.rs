//! Applies the fixes that keep a program's meaning.

use std::collections::BTreeSet;
use std::sync::Arc;

use spirv_lens_base::{Cancel, Edit, Fix, Rewrite, Span};

use super::file::File;
use crate::error::Error;
use crate::project::Config;

/// One fix can uncover another, and two for one place take a round each.
const MOST_ROUNDS: usize = 20;

/// A file after its fixes. Nothing has been written.
pub(crate) struct FixedFile {
    pub file: File,
    /// The titles of the fixes.
    pub applied: Vec<String>,
    pub configuration: Option<Rewrite>,
}

pub(crate) fn apply_fixes(file: File, cancel: &Cancel) -> Result<FixedFile, Error> {
    let mut fixed = FixedFile { file, applied: Vec::new(), configuration: None };
    for _ in 0..MOST_ROUNDS {
        let mut round = Round::default();
        for report in fixed.file.reports(cancel, |_| {})? {
            if let Some(fix) = report.diagnostic.fixes.into_iter().find(|fix| fix.keeps_meaning) {
                round.add(fix);
            }
        }
        if round.titles.is_empty() {
            break;
        }
        fixed.apply(round)?;
    }
    Ok(fixed)
}

impl FixedFile {
    fn apply(&mut self, round: Round) -> Result<(), Error> {
        let subject = self.file.subject();
        let mut config = subject.config.clone();
        if let Some(rewrite) = round.configuration {
            config = Arc::new(Config::parse(&rewrite.path, rewrite.after.clone())?);
            match &mut self.configuration {
                Some(earlier) => earlier.after = rewrite.after,
                None => self.configuration = Some(rewrite),
            }
        }
        let document = subject.document().with_edits(round.edits.into_iter().collect());
        self.file = self.file.followed_by(subject.engine.clone(), Arc::new(document), config);
        self.applied.extend(round.titles);
        Ok(())
    }
}

/// Fixes that can be applied together.
#[derive(Default)]
struct Round {
    edits: BTreeSet<Edit>,
    configuration: Option<Rewrite>,
    titles: Vec<String>,
}

impl Round {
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

//! Applies the fixes that keep a program's meaning.

use std::collections::BTreeSet;
use std::sync::Arc;

use spirv_lens_base::{Cancel, Edit, Fix, Rewrite, Span};

use crate::config::Config;
use crate::{Analysis, Error};

/// One fix can uncover another, and two for one place take a round each.
const MOST_ROUNDS: usize = 20;

/// The outcome of fixing. Nothing has been written.
pub struct Fixed {
    /// Of the fixed text.
    pub analysis: Analysis,
    /// The titles of the fixes.
    pub applied: Vec<String>,
    pub configuration: Option<Rewrite>,
}

impl Analysis {
    pub fn fixed(self, cancel: &Cancel) -> Result<Fixed, Error> {
        let mut fixed = Fixed { analysis: self, applied: Vec::new(), configuration: None };
        for _ in 0..MOST_ROUNDS {
            let diagnostics = fixed.analysis.diagnostics(cancel, |_| {})?;
            let fixes = diagnostics
                .into_iter()
                .filter_map(|each| each.fixes.into_iter().find(|fix| fix.keeps_meaning));
            let round = Round::of(fixes);
            if round.titles.is_empty() {
                break;
            }
            let (analysis, mut config) = (&fixed.analysis, fixed.analysis.config.clone());
            if let Some(rewrite) = round.configuration {
                config = Arc::new(Config::parse(&rewrite.path, rewrite.after.clone())?);
                let before = fixed.configuration.map_or(rewrite.before, |first| first.before);
                fixed.configuration = Some(Rewrite { before, ..rewrite });
            }
            let document =
                Arc::new(analysis.document().with_edits(round.edits.into_iter().collect()));
            fixed.analysis =
                Analysis::new(analysis.engine.clone(), document, config, Some(analysis));
            fixed.applied.extend(round.titles);
        }
        Ok(fixed)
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
    fn of(fixes: impl Iterator<Item = Fix>) -> Self {
        let mut round = Self::default();
        for fix in fixes {
            // Two fixes may ask for the very same declaration or flag.
            let edits: Vec<Edit> =
                fix.edits.into_iter().filter(|edit| !round.edits.contains(edit)).collect();
            let is_new = if fix.configuration.is_some() {
                round.configuration.is_none()
            } else {
                !edits.is_empty()
            };
            if is_new && !edits.iter().any(|edit| round.collides(edit.span)) {
                round.edits.extend(edits);
                round.configuration = round.configuration.or(fix.configuration);
                round.titles.push(fix.title);
            }
        }
        round
    }

    fn collides(&self, span: Span) -> bool {
        let last_before = self.edits.range(..Edit::insert(span.end + 1, "")).next_back();
        last_before.is_some_and(|edit| edit.span.meets(span))
    }
}

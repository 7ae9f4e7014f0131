//! Makes a failing module small, and keeps it valid, readable and failing at the same place.
//!
//! No operand is ever replaced by `null` or `poison`, which would often cause another crash than
//! the one that is being reduced. A value that the guilty instruction needs becomes a parameter
//! instead.
//!
//! This file is the search. `cuts` lists what could be taken out of a `candidate`, and `cut` takes
//! it out.

mod candidate;
mod cut;
mod cuts;
mod signature;
mod tidy;

use spirv_lens_base::Span;
use spirv_lens_llvm::{Definition, Local, Module, Name, tokenize};

pub use self::candidate::Candidate;
use self::cuts::{FindCuts, KINDS};
use crate::backend::Backend;
use crate::error::Error;
use crate::fault::Fault;
use crate::probe::Probe;
use crate::rewrite::{Derived, Rewritten, rename_locals, rewrite};

/// Tells whether a candidate still has the fault.
pub type IsInteresting<'a> = &'a dyn Fn(&Candidate) -> Result<bool, Error>;

/// Calls `progress` with each smaller module that `is_interesting`. The last is the result.
pub fn reduce(
    module: &Module,
    guilty: Option<Span>,
    is_interesting: IsInteresting,
    progress: &mut dyn FnMut(&Candidate),
) -> Result<(), Error> {
    let mut reducer = Reducer { best: Candidate::new(module, guilty), is_interesting, progress };
    // Most faults need only the guilty function and what it refers to.
    reducer.attempt(rewrite(module, reducer.best.roots(), |_| Vec::new()))?;
    reducer.attempt(with_all_locals_named(&reducer.best.module))?;
    loop {
        let mut has_shrunk = false;
        for find_cuts in KINDS {
            has_shrunk |= reducer.shrink(find_cuts)?;
        }
        if !has_shrunk {
            return Ok(());
        }
    }
}

impl Backend {
    /// A test for [`reduce`]: whether the tools fail on a candidate as they did for `fault`.
    pub fn same_failure(
        &self,
        fault: &Fault,
    ) -> impl Fn(&Candidate) -> Result<bool, Error> + use<> {
        let probe = Probe::new(self, &fault.failure);
        move |candidate| probe.fails_on(&candidate.module.text())
    }
}

struct Reducer<'a> {
    best: Candidate,
    is_interesting: IsInteresting<'a>,
    progress: &'a mut dyn FnMut(&Candidate),
}

impl Reducer<'_> {
    /// Tries all cuts of a kind at once, then halves of them, and so on down to single ones. It
    /// tells whether any has worked.
    fn shrink(&mut self, find_cuts: FindCuts) -> Result<bool, Error> {
        let mut cuts = find_cuts(&self.best);
        let Some(first) = cuts.first() else { return Ok(false) };
        let mut batch_size = if first.can_be_combined() { cuts.len() } else { 1 };
        let mut has_shrunk = false;
        loop {
            let mut start = 0;
            while start < cuts.len() {
                let batch = &cuts[start..cuts.len().min(start + batch_size)];
                if self.attempt(cut::apply(&self.best.module, batch))? {
                    // The batch is gone from the new list, so `start` is already at the next.
                    cuts = find_cuts(&self.best);
                    has_shrunk = true;
                } else {
                    start += batch_size;
                }
            }
            if batch_size == 1 || cuts.is_empty() {
                return Ok(has_shrunk);
            }
            batch_size = batch_size.min(cuts.len()).div_ceil(2);
        }
    }

    /// Makes a rewrite of the best candidate the new best, if it still has the fault.
    fn attempt(&mut self, rewritten: Rewritten) -> Result<bool, Error> {
        let derived = Derived::original(&self.best.module).then(rewritten);
        let anchor = self.best.anchor.and_then(|anchor| derived.follow(anchor));
        let has_lost_anchor = self.best.anchor.is_some() && anchor.is_none();
        if has_lost_anchor {
            return Ok(false);
        }
        let candidate = Candidate { module: derived.module, anchor };
        let old = self.best.module.text();
        let new = candidate.module.text();
        let is_unchanged = tokens(&new).eq(tokens(&old));
        if is_unchanged || poison_count(&new) > poison_count(&old) {
            return Ok(false);
        }
        if !(self.is_interesting)(&candidate)? {
            return Ok(false);
        }
        (self.progress)(&candidate);
        self.best = candidate;
        Ok(true)
    }
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    tokenize(text).map(|token| &text[token.span])
}

/// It counts tokens, so that text which our parser does not know is covered too.
fn poison_count(text: &str) -> usize {
    tokens(text).filter(|&token| token == "poison").count()
}

/// Numbers have to come in order, so only a value with a name can be moved.
fn with_all_locals_named(module: &Module) -> Rewritten {
    let all_items = module.items().map(|(id, _)| id);
    rewrite(module, all_items, |id| match module[id].function() {
        Some(function) => rename_locals(function, |local| name_for(function.local(local))),
        None => Vec::new(),
    })
}

/// `v.7` for the value `%7`, and `bb.7` for a block. `None` for a local that has a name.
fn name_for(local: &Local) -> Option<Name> {
    let Name::Number(number) = local.name else { return None };
    let prefix = if matches!(local.definition, Definition::Block(_)) { "bb" } else { "v" };
    Some(Name::text(&format!("{prefix}.{number}")))
}

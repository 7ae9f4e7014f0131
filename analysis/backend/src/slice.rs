//! One function, compiled with only its surroundings: a preview that costs the same in a module of
//! any size.
//!
//! Deduction crosses calls in both directions, so the function's callees and callers come along
//! while they are few.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_llvm::{ItemId, Module};
use spirv_lens_spirv::Binary;

use crate::rewrite::{Derived, slice};
use crate::{Backend, Error, Fault, SourceMap, parallel};

/// Printing a function's machine IR takes time in proportion to its module, so slices keep the
/// total linear.
pub const INSTRUCTIONS_PER_SLICE: usize = 2500;

impl Backend {
    /// What `function` becomes in a slice, if that compiles.
    pub fn preview(
        &self,
        module: &Module,
        function: ItemId,
    ) -> Result<Option<(Arc<Binary>, SourceMap)>, Error> {
        let kept = surroundings(module, function);
        let (built, traces) =
            parallel::both(|| self.build(&slice(module, &kept).text), || self.trace(module, &kept));
        let Some(output) = built?.ok().and_then(|bytes| Binary::decode(&bytes).ok()) else {
            return Ok(None);
        };
        let map = SourceMap::new(module, &output, traces?);
        Ok(Some((Arc::new(output), map)))
    }

    /// The faults that a slice shows inside `function`. Others may be the effect of slicing.
    pub fn preview_faults(&self, module: &Module, function: ItemId) -> Result<Vec<Fault>, Error> {
        let part = Derived::original(module).then(slice(module, &surroundings(module, function)));
        let mut faults = self.check_derived(part, |_| {})?.faults;
        faults.retain(|fault| {
            module.absolute(function, module[function].span).covers(fault.diagnostic.span)
                && !fault.is_tolerated()
        });
        Ok(faults)
    }
}

pub fn instruction_count(module: &Module, functions: impl IntoIterator<Item = ItemId>) -> usize {
    functions
        .into_iter()
        .filter_map(|id| module[id].function())
        .map(|function| function.instructions().len())
        .sum()
}

/// The function first, then what it calls, nearest first, then its callers, for as long as they fit
/// in a slice.
pub(crate) fn surroundings(module: &Module, function: ItemId) -> Vec<ItemId> {
    let (mut kept, mut seen) = (vec![function], FxHashSet::from_iter([function]));
    let mut room = INSTRUCTIONS_PER_SLICE;
    let mut fits = |id: &ItemId| {
        module[*id].is_definition()
            && seen.insert(*id)
            && room.checked_sub(instruction_count(module, [*id])).map(|left| room = left).is_some()
    };
    let mut next = 0;
    while let Some(&caller) = kept.get(next) {
        kept.extend(
            module[caller]
                .references
                .iter()
                .filter_map(|reference| module.definition_of(reference))
                .filter(&mut fits),
        );
        next += 1;
    }
    let calls_it = |id: &ItemId| {
        module[function]
            .symbol
            .as_ref()
            .is_some_and(|own| module[*id].references.iter().any(|each| each.is_same_name(own)))
    };
    kept.extend(module.definitions().map(|(id, _)| id).filter(calls_it).filter(fits));
    kept
}

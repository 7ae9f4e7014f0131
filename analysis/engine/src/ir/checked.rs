//! The built-in tier for IR: pointees and findings, worked out again only where an edit can have
//! changed them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Target;
use spirv_lens_llvm::deduce::{self, Pointees, Signatures, Summary};
use spirv_lens_llvm::{ItemId, Module, Name};
use spirv_lens_rules::Finding;
use spirv_lens_rules::ir::{self as rules, Context, Shared};

use super::affected::{affected, is_local};
use crate::change::Change;

#[derive(Debug)]
pub(crate) struct Checked {
    module: Module,
    target: Option<Target>,
    shared: Arc<Shared>,
    signatures: Arc<Signatures>,
    /// By item. Only a function with a body has any.
    facts: Vec<Option<Arc<Facts>>>,
    /// Of the items that have any.
    by_item: Vec<(ItemId, Vec<Finding>)>,
    of_module: Vec<Finding>,
    /// All of them, one for each fault.
    pub findings: Vec<Finding>,
    /// How many items had to be checked for this version.
    pub items_checked: usize,
}

#[derive(Debug)]
struct Facts {
    summary: Summary,
    pointees: Pointees,
}

/// Fewer items than this are not worth waking other threads for.
const ITEMS_PER_TASK: usize = 16;

impl Checked {
    /// `earlier` may be for any text and any target: it only saves work.
    pub fn new(module: &Module, target: Option<&Target>, earlier: Option<&Self>) -> Self {
        let earlier = earlier.filter(|earlier| earlier.target.as_ref() == target);
        let (mut this, mut stale, is_local) = match earlier {
            Some(earlier) => earlier.carried_to(module),
            None => {
                (Self::empty(module, target), module.items().map(|(id, _)| id).collect(), false)
            }
        };
        let summaries_changed = this.deduce(&mut stale, is_local);
        let context = this.context();
        let check = |&id: &ItemId| {
            Some((id, rules::check_item(context, id, this.pointees(id))))
                .filter(|(_, found)| !found.is_empty())
        };
        let fresh: Vec<_> =
            stale.par_iter().with_min_len(ITEMS_PER_TASK).filter_map(check).collect();
        if summaries_changed || !is_local || !this.of_module.is_empty() {
            this.of_module = rules::check_module(context);
        }
        this.by_item.retain(|(id, _)| stale.binary_search(id).is_err());
        this.by_item.extend(fresh);
        this.by_item.sort_by_key(|&(id, _)| id);
        let all = this.by_item.iter().flat_map(|(_, findings)| findings).chain(&this.of_module);
        Self {
            findings: rules::settle(module, all.cloned().collect()),
            items_checked: stale.len(),
            ..this
        }
    }

    fn empty(module: &Module, target: Option<&Target>) -> Self {
        let (signatures, by_item, of_module, findings, items_checked) = Default::default();
        let (shared, facts) =
            (Arc::new(Shared::new(module, target)), vec![None; module.items().len()]);
        Self {
            module: module.clone(),
            target: target.cloned(),
            shared,
            signatures,
            facts,
            by_item,
            of_module,
            findings,
            items_checked,
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            module: &self.module,
            target: self.target.as_ref(),
            signatures: &self.signatures,
            shared: &self.shared,
        }
    }

    pub fn pointees(&self, id: ItemId) -> &Pointees {
        static NONE: Pointees = Pointees::NONE;
        self.facts[id.0 as usize].as_ref().map_or(&NONE, |facts| &facts.pointees)
    }

    /// What still holds for `module`, the items that need checking in order, and whether only
    /// bodies have changed.
    fn carried_to(&self, module: &Module) -> (Self, Vec<ItemId>, bool) {
        let change = Change::between(self.module.pieces(), module.pieces());
        let is_local = is_local(&change, &self.module, module);
        let mut stale: Vec<ItemId> = if is_local {
            change.added().map(ItemId).collect()
        } else {
            affected(&change, &self.module, module)
        };
        let mut by_item = Vec::new();
        for (id, findings) in self
            .by_item
            .iter()
            .filter_map(|(id, findings)| Some((ItemId(change.follow(id.0)?), findings)))
        {
            // A fix or a suggestion can depend on a name that the item does not mention.
            match change.follow_findings(findings).filter(|_| is_local) {
                Some(moved) => by_item.push((id, moved)),
                None => stale.push(id),
            }
        }
        stale.sort_unstable();
        stale.dedup();
        let shared = if is_local {
            self.shared.clone()
        } else {
            Arc::new(Shared::new(module, self.target.as_ref()))
        };
        let facts = if is_local {
            self.facts.clone()
        } else {
            module
                .items()
                .map(|(id, _)| self.facts[change.origin(id.0)? as usize].clone())
                .collect()
        };
        let (target, signatures, of_module) =
            (self.target.clone(), self.signatures.clone(), self.of_module.clone());
        let carried = Self {
            module: module.clone(),
            target,
            shared,
            signatures,
            facts,
            by_item,
            of_module,
            findings: Vec::new(),
            items_checked: 0,
        };
        (carried, stale, is_local)
    }

    /// Deduces the `stale` functions, and adds those whose callers or callees now tell them
    /// something else. Tells whether any summary has changed.
    fn deduce(&mut self, stale: &mut Vec<ItemId>, is_local: bool) -> bool {
        let none = Signatures::default();
        let scope = Context { signatures: &none, ..self.context() }.scope();
        let alone = |&id: &ItemId| {
            let function = self.module[id].function().filter(|function| function.body.is_some())?;
            let pointees = deduce::deduce(scope, None, function);
            Some((
                id,
                Arc::new(Facts { summary: Summary::new(scope, function, &pointees), pointees }),
            ))
        };
        let fresh: Vec<_> =
            stale.par_iter().with_min_len(ITEMS_PER_TASK).filter_map(alone).collect();
        let mut summaries_changed = false;
        for (id, facts) in fresh {
            let slot = &mut self.facts[id.0 as usize];
            summaries_changed |= slot.as_ref().is_none_or(|old| old.summary != facts.summary);
            *slot = Some(facts);
        }
        let mut linked: Vec<ItemId> = stale
            .iter()
            .copied()
            .filter(|&id| self.meets(id, |name| self.signatures.contains_key(name)))
            .collect();
        if summaries_changed || !is_local {
            let changed = self.link();
            linked.extend(
                self.module
                    .definitions()
                    .map(|(id, _)| id)
                    .filter(|&id| self.meets(id, |name| changed.contains(name))),
            );
            stale.extend(&linked);
            for list in [&mut linked, stale] {
                list.sort_unstable();
                list.dedup();
            }
        }
        let scope = self.context().scope();
        let again = |id: ItemId| {
            let (item, facts) = (&self.module[id], self.facts[id.0 as usize].as_ref()?);
            Some((
                id,
                Facts {
                    summary: facts.summary.clone(),
                    pointees: deduce::deduce(scope, item.name(), item.function()?),
                },
            ))
        };
        for (id, facts) in linked
            .into_par_iter()
            .with_min_len(ITEMS_PER_TASK)
            .filter_map(again)
            .collect::<Vec<_>>()
        {
            self.facts[id.0 as usize] = Some(Arc::new(facts));
        }
        summaries_changed
    }

    /// Whether the function, or one that it calls, has a name that is `wanted`.
    fn meets(&self, id: ItemId, wanted: impl Fn(&Name) -> bool) -> bool {
        let facts = self.facts[id.0 as usize].as_ref();
        facts.is_some_and(|facts| {
            self.module[id].name().into_iter().chain(facts.summary.callees()).any(wanted)
        })
    }

    /// Links the summaries, and gives the functions whose signatures have changed.
    fn link(&mut self) -> FxHashSet<Name> {
        let summary =
            |(id, _)| Some((self.module[id].name()?, &self.facts[id.0 as usize].as_ref()?.summary));
        let summaries: Vec<(&Name, &Summary)> =
            self.module.definitions().filter_map(summary).collect();
        let (old, new): (_, FxHashMap<_, _>) = (&self.signatures, deduce::link(&summaries));
        let changed = old
            .keys()
            .chain(new.keys())
            .filter(|name| old.get(name) != new.get(name))
            .cloned()
            .collect();
        self.signatures = Arc::new(new);
        changed
    }
}

//! How two versions of a module differ, and which items that can affect.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Span;
use spirv_lens_llvm::{Item, ItemId, ItemKind, Metadata, Module, Name, Namespace, Type};

/// A change that still spreads after this many passes over the module is taken to affect all of it.
const MOST_PASSES: usize = 8;

pub(super) struct Change<'a> {
    old: &'a Module,
    new: &'a Module,
    /// The items between those that both start with and those that both end with.
    old_middle: Range<u32>,
    new_middle: Range<u32>,
    /// The items in the middle that both have, from old to new and back.
    kept: FxHashMap<ItemId, ItemId>,
    origins: FxHashMap<ItemId, ItemId>,
}

impl<'a> Change<'a> {
    pub fn between(old: &'a Module, new: &'a Module) -> Self {
        let (old_items, new_items) = (old.shared_items(), new.shared_items());
        let is_same = |(old, new): &(&Arc<Item>, &Arc<Item>)| Arc::ptr_eq(old, new);
        let start = old_items.iter().zip(new_items).take_while(is_same).count();
        let end = old_items[start..].iter().rev().zip(new_items[start..].iter().rev()).take_while(is_same).count();
        let [old_middle, new_middle] = [old, new].map(|module| start as u32..(module.items().len() - end) as u32);
        let address = |module: &Module, id: ItemId| std::ptr::from_ref(&module[id]);
        let in_new: FxHashMap<_, _> = new_middle.clone().map(ItemId).map(|id| (address(new, id), id)).collect();
        let kept: FxHashMap<_, _> =
            old_middle.clone().map(ItemId).filter_map(|id| Some((id, *in_new.get(&address(old, id))?))).collect();
        Self { old, new, old_middle, new_middle, origins: kept.iter().map(|(&old, &new)| (new, old)).collect(), kept }
    }

    /// Where an old item is now, if it is unchanged.
    pub fn follow(&self, id: ItemId) -> Option<ItemId> {
        across(id, &self.old_middle, &self.new_middle, &self.kept)
    }

    /// Where an unchanged item was.
    pub fn origin(&self, id: ItemId) -> Option<ItemId> {
        across(id, &self.new_middle, &self.old_middle, &self.origins)
    }

    pub fn follow_span(&self, span: Span) -> Option<Span> {
        let follow = |offset: u32| {
            let id = self.old.item_at(offset);
            Some(self.new.start(self.follow(id)?) + offset - self.old.start(id))
        };
        Some(Span::new(follow(span.start)?, follow(span.end)?))
    }

    pub fn new_items(&self) -> impl Iterator<Item = ItemId> {
        self.new_middle.clone().map(ItemId).filter(|id| !self.origins.contains_key(id))
    }

    /// Whether nothing has changed but comments and the bodies of functions, so that each item is where it was.
    pub fn is_local(&self) -> bool {
        let is_in_place = |id: ItemId| {
            self.kept.get(&id).is_none_or(|&now| now == id) && self.origins.get(&id).is_none_or(|&was| was == id)
        };
        self.old_middle == self.new_middle
            && self
                .new_middle
                .clone()
                .map(ItemId)
                .all(|id| is_in_place(id) && interface(&self.old[id]) == interface(&self.new[id]))
    }

    /// The new items, and each that names one of them or a removed one, directly or through others.
    pub fn affected_items(&self) -> Vec<ItemId> {
        let key = |item: &'a Item| item.symbol.as_ref().map(|symbol| (symbol.namespace, &symbol.name));
        let removed =
            self.old_middle.clone().map(ItemId).filter(|id| !self.kept.contains_key(id)).map(|id| &self.old[id]);
        let changed: Vec<&Item> = removed.chain(self.new_items().map(|id| &self.new[id])).collect();
        let mut names: FxHashSet<(Namespace, &Name)> = changed.iter().copied().filter_map(key).collect();
        let mut affected: FxHashSet<ItemId> = self.new_items().collect();
        let changes_layout = changed.iter().any(|item| matches!(item.kind, ItemKind::DataLayout(_)));
        for _ in (0..MOST_PASSES).filter(|_| !changes_layout) {
            let before = names.len();
            for (id, item) in self.new.items() {
                let hit = item.references.iter().find(|each| names.contains(&(each.namespace, &each.name)));
                if hit.is_some() || key(item).is_some_and(|own| names.contains(&own)) {
                    affected.insert(id);
                }
                // No rule looks through a body or through debug info.
                let shows = hit.is_some_and(|hit| hit.span.start < item.span.start + interface(item).len() as u32);
                names.extend(key(item).filter(|_| shows && item.kind != ItemKind::Metadata(Metadata::DebugInfo)));
            }
            if names.len() == before {
                return affected.into_iter().collect();
            }
        }
        self.new.items().map(|(id, _)| id).collect()
    }
}

fn across(id: ItemId, from: &Range<u32>, to: &Range<u32>, middle: &FxHashMap<ItemId, ItemId>) -> Option<ItemId> {
    match id.0 {
        index if index < from.start => Some(id),
        index if index >= from.end => Some(ItemId(index - from.end + to.end)),
        _ => middle.get(&id).copied(),
    }
}

/// The text that other items can depend on: of a function, up to and with the brace that opens its body.
fn interface(item: &Item) -> &str {
    let body =
        item.function().filter(|function| function.result != Type::Unknown).and_then(|function| function.body.as_ref());
    &item.text[Span::new(item.span.start, body.map_or(item.span.end, |body| body.span.start + 1))]
}

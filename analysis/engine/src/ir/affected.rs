//! Which items a change to a module can affect.

use rustc_hash::FxHashSet;
use spirv_lens_base::Span;
use spirv_lens_llvm::{Item, ItemId, ItemKind, Metadata, Module, Name, Namespace, Type};

use crate::change::Change;

/// A change that still spreads after this many passes over the module is taken to affect all of it.
const MOST_PASSES: usize = 8;

/// Whether nothing has changed but comments and the bodies of functions.
pub(super) fn is_local(change: &Change, old: &Module, new: &Module) -> bool {
    change.is_in_place()
        && change.added().map(ItemId).all(|id| interface(&old[id]) == interface(&new[id]))
}

/// The new items, and each that names one of them or a removed one, directly or through others.
pub(super) fn affected<'a>(change: &Change, old: &'a Module, new: &'a Module) -> Vec<ItemId> {
    let key = |item: &'a Item| item.symbol.as_ref().map(|symbol| (symbol.namespace, &symbol.name));
    let changed: Vec<&Item> = change
        .removed()
        .map(|id| &old[ItemId(id)])
        .chain(change.added().map(|id| &new[ItemId(id)]))
        .collect();
    let mut names: FxHashSet<(Namespace, &Name)> =
        changed.iter().copied().filter_map(key).collect();
    let mut affected: FxHashSet<ItemId> = change.added().map(ItemId).collect();
    let changes_layout = changed.iter().any(|item| matches!(item.kind, ItemKind::DataLayout(_)));
    for _ in (0..MOST_PASSES).filter(|_| !changes_layout) {
        let before = names.len();
        for (id, item) in new.items() {
            let hit =
                item.references.iter().find(|each| names.contains(&(each.namespace, &each.name)));
            if hit.is_some() || key(item).is_some_and(|own| names.contains(&own)) {
                affected.insert(id);
            }
            // No rule looks through a body or through debug info.
            let shows = hit
                .is_some_and(|hit| hit.span.start < item.span.start + interface(item).len() as u32);
            names.extend(
                key(item).filter(|_| shows && item.kind != ItemKind::Metadata(Metadata::DebugInfo)),
            );
        }
        if names.len() == before {
            return affected.into_iter().collect();
        }
    }
    new.items().map(|(id, _)| id).collect()
}

/// The text that other items can depend on: of a function, up to and with the brace that opens its
/// body.
fn interface(item: &Item) -> &str {
    let body = item
        .function()
        .filter(|function| function.result != Type::Unknown)
        .and_then(|function| function.body.as_ref());
    &item.text[Span::new(item.span.start, body.map_or(item.span.end, |body| body.span.start + 1))]
}

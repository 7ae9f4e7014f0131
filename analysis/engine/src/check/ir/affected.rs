//! Which items a change to a module can affect.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use spirv_lens_base::Span;
use spirv_lens_llvm::{Item, ItemId, ItemKind, Metadata, Module, Name, Namespace, Type};

use crate::check::incremental::Reach;
use crate::document::Change;

/// A change that still spreads after this many passes over the module is taken to affect all of it.
const MOST_PASSES: usize = 8;

type Key<'a> = (Namespace, &'a Name);

pub(super) fn reach(change: &Change, old: &Module, new: &Module) -> Reach {
    let looks_the_same = |id: ItemId| interface(&old[id]) == interface(&new[id]);
    if change.is_in_place() && change.added().map(ItemId).all(looks_the_same) {
        Reach::Bodies
    } else {
        Reach::Declarations
    }
}

/// The new items, and each that names one of them or a removed one, directly or through others.
pub(super) fn items(change: &Change, old: &Module, new: &Module) -> BTreeSet<u32> {
    let all = || (0..new.items().len() as u32).collect();
    let mut changed: Vec<&Item> = change.removed().map(|id| &old[ItemId(id)]).collect();
    changed.extend(change.added().map(|id| &new[ItemId(id)]));
    if changed.iter().any(|item| matches!(item.kind, ItemKind::DataLayout(_))) {
        return all();
    }

    let mut names: FxHashSet<Key> = changed.into_iter().filter_map(key).collect();
    let mut affected: BTreeSet<u32> = change.added().collect();
    for _ in 0..MOST_PASSES {
        let count = names.len();
        spread(new, &mut names, &mut affected);
        if names.len() == count {
            return affected;
        }
    }
    all()
}

/// Adds the items that mention one of the changed `names`, and the names of those through which
/// other items can see the change.
fn spread<'a>(module: &'a Module, names: &mut FxHashSet<Key<'a>>, affected: &mut BTreeSet<u32>) {
    for (id, item) in module.items() {
        let mention =
            item.references.iter().find(|each| names.contains(&(each.namespace, &each.name)));
        let is_redefined = key(item).is_some_and(|own| names.contains(&own));
        if mention.is_some() || is_redefined {
            affected.insert(id.0);
        }
        let Some(mention) = mention else { continue };
        // No rule looks through a body or through debug info.
        let is_in_interface = mention.span.start < item.span.start + interface(item).len() as u32;
        if is_in_interface && item.kind != ItemKind::Metadata(Metadata::DebugInfo) {
            names.extend(key(item));
        }
    }
}

fn key(item: &Item) -> Option<Key<'_>> {
    let symbol = item.symbol.as_ref()?;
    Some((symbol.namespace, &symbol.name))
}

/// The text that other items can depend on: of a function, up to and with the brace that opens its
/// body.
fn interface(item: &Item) -> &str {
    let mut end = item.span.end;
    if let Some(function) = item.function()
        && function.result != Type::Unknown
        && let Some(body) = &function.body
    {
        end = body.span.start + 1;
    }
    &item.text[Span::new(item.span.start, end)]
}

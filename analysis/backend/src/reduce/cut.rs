//! One way to make a module smaller, and how to carry it out.

use rustc_hash::FxHashMap;
use spirv_lens_base::Edit;
use spirv_lens_llvm::{Item, ItemId, ItemKind, Module};

use super::signature::promote;
use crate::rewrite::{Rewritten, Step, Without, rewrite, with_dependents};

pub(super) enum Cut {
    /// Leaves the step out, with all that depends on it.
    Omit(Step),
    /// Edits that go together with those of any other cut of the same kind.
    Edit(ItemId, Vec<Edit>),
    /// Edits that have to be tried alone.
    Reshape(ItemId, Vec<Edit>),
    /// Makes a parameter of the result of the function's instruction at this index.
    Promote(ItemId, usize),
}

impl Cut {
    pub fn can_be_combined(&self) -> bool {
        !matches!(self, Self::Reshape(..))
    }
}

/// The `cuts` are all of one kind.
pub(super) fn apply(module: &Module, cuts: &[Cut]) -> Rewritten {
    let mut omitted = Vec::new();
    let mut edits: FxHashMap<ItemId, Vec<Edit>> = FxHashMap::default();
    for cut in cuts {
        match cut {
            Cut::Omit(step) => omitted.push(*step),
            Cut::Edit(id, more) | Cut::Reshape(id, more) => {
                edits.entry(*id).or_default().extend_from_slice(more);
            }
            Cut::Promote(id, index) => {
                if let Some(function) = module[*id].function() {
                    promote(module, function, *index, edits.entry(*id).or_default());
                }
            }
        }
    }
    if !omitted.is_empty() {
        return Without::new(module, with_dependents(module, omitted)).write();
    }
    let roots = module.items().filter(|(_, item)| !goes_when_unused(item)).map(|(id, _)| id);
    rewrite(module, roots, |id| edits.remove(&id).unwrap_or_default())
}

fn goes_when_unused(item: &Item) -> bool {
    matches!(
        item.kind,
        ItemKind::Type(_)
            | ItemKind::Attributes(_)
            | ItemKind::Metadata(_)
            | ItemKind::Comdat
            | ItemKind::SourceFilename
            | ItemKind::Directive
    )
}

//! Takes a located fault, and all that depends on it, out of the module.

use spirv_lens_base::Span;
use spirv_lens_llvm::{ItemId, ItemKind};

use super::{Culprit, refine};
use crate::rewrite::{
    Derived, Part, Rewritten, Step, Without, list_elements, whole_initializer, with_dependents,
};

/// `None` if the culprit is nothing that can be left out.
pub(super) fn set_aside(
    current: &Derived,
    culprit: &Culprit,
    whole_body: bool,
) -> Option<Rewritten> {
    let module = &current.module;
    let Step { item, part } = same_step(&culprit.within, culprit.step?, current)?;
    let parts = match (&module[item].kind, part, &culprit.ty) {
        (_, Part::Instruction(_), _) if whole_body => vec![Part::Body],
        // Every use of the type would fail in the same way.
        (ItemKind::Function(function), Part::Instruction(_), Some(ty)) => {
            (0..function.instructions().len())
                .map(Part::Instruction)
                .filter(|&part| refine::types_in(module, Step { item, part }).contains(&ty))
                .collect()
        }
        (_, Part::Parameter(_), _) => vec![Part::Item],
        (ItemKind::Global(global), Part::Constant(_), _) if list_elements(global).is_none() => {
            Vec::from_iter(whole_initializer(global))
        }
        (
            ItemKind::Type(_) | ItemKind::Attributes(_) | ItemKind::Metadata(_) | ItemKind::End,
            ..,
        ) => return None,
        _ => vec![part],
    };
    let omitted =
        with_dependents(module, parts.into_iter().map(|part| Step { item, part }).collect());
    Some(Without::new(module, omitted).write())
}

/// The step of `current` that is `step` of `scope`, a part of `current` in which items are whole or
/// stubs.
fn same_step(scope: &Derived, step: Step, current: &Derived) -> Option<Step> {
    let place = |derived: &Derived, id: ItemId| {
        derived.to_source(derived.module.absolute(id, derived.module[id].span)).start
    };
    let wanted = place(scope, step.item);
    let (item, found) = current.module.items().find(|&(id, _)| place(current, id) == wanted)?;
    let part = match step.part {
        // The comments before the item are not copied, which shifts its spans.
        Part::Constant(span) => {
            let from = scope.module[step.item].span.start;
            Part::Constant(Span::new(span.start - from, span.end - from).shifted(found.span.start))
        }
        part => part,
    };
    Some(Step { item, part })
}

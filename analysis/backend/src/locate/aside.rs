//! Takes a located fault, and all that depends on it, out of the module.

use spirv_lens_base::Span;
use spirv_lens_llvm::{ItemId, ItemKind, Module};

use super::contents::types_in;
use super::culprit::Culprit;
use crate::rewrite::{
    Derived, Part, Rewritten, Step, Without, debug_records, list_elements, whole_initializer,
    with_dependents,
};

/// `current` without the culprit, or `None` if that is nothing that can be left out. With
/// `whole_body`, a guilty instruction takes the body of its function along.
pub(super) fn set_aside(
    current: &Derived,
    culprit: &Culprit,
    whole_body: bool,
) -> Option<Rewritten> {
    let module = &current.module;
    let Step { item, part } = same_step(&culprit.within, culprit.step?, current)?;
    if let Part::DebugRecord(_) = part {
        // What is wrong is in the debug info that it names, which the others share.
        return Some(Without::new(module, all_debug_records(module)).write());
    }
    let parts = match (&module[item].kind, part) {
        (_, Part::Instruction(_)) if whole_body => vec![Part::Body],
        // Every use of the type would fail in the same way.
        (ItemKind::Function(function), Part::Instruction(_)) if let Some(ty) = &culprit.ty => (0
            ..function.instructions().len())
            .map(Part::Instruction)
            .filter(|&part| types_in(module, Step { item, part }).contains(&ty))
            .collect(),
        (_, Part::Parameter(_)) => vec![Part::Item],
        (ItemKind::Global(global), Part::Constant(_)) if list_elements(global).is_none() => {
            Vec::from_iter(whole_initializer(global))
        }
        (
            ItemKind::Type(_) | ItemKind::Attributes(_) | ItemKind::Metadata(_) | ItemKind::End,
            _,
        ) => {
            return None;
        }
        _ => vec![part],
    };
    let steps = parts.into_iter().map(|part| Step { item, part }).collect();
    Some(Without::new(module, with_dependents(module, steps)).write())
}

fn all_debug_records(module: &Module) -> Vec<Step> {
    let mut steps = Vec::new();
    for (item, function) in module.definitions() {
        let parts = (0..debug_records(function).len()).map(Part::DebugRecord);
        steps.extend(parts.map(|part| Step { item, part }));
    }
    steps
}

/// Finds a `step` of `scope` again in `current`. `scope` is a part of `current` in which each item
/// is whole or a stub, so the indices within an item are the same in both.
fn same_step(scope: &Derived, step: Step, current: &Derived) -> Option<Step> {
    let wanted = start_in_source(scope, step.item);
    let (item, found) =
        current.module.items().find(|&(id, _)| start_in_source(current, id) == wanted)?;
    let Part::Constant(span) = step.part else { return Some(Step { item, part: step.part }) };
    // The comments before an item are not copied, which shifts the spans in it.
    let old_start = scope.module[step.item].span.start;
    let span = Span::new(span.start - old_start, span.end - old_start).shifted(found.span.start);
    Some(Step { item, part: Part::Constant(span) })
}

fn start_in_source(derived: &Derived, id: ItemId) -> u32 {
    let module = &derived.module;
    derived.to_source(module.absolute(id, module[id].span)).start
}

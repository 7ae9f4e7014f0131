//! Takes a located fault, and all that depends on it, out of the module.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Span;
use spirv_lens_llvm::{Attachment, Global, ItemId, ItemKind, Metadata, Module, Opcode, Uses};

use super::{Culprit, refine, steps};
use crate::rewrite::{Derived, Part, Rewritten, Step, Without, list_elements};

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
            whole_initializer(global)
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

/// A null among other pointers gets a type of its own from the backend, and would be a new fault.
fn whole_initializer(global: &Global) -> Vec<Part> {
    global.initializer.iter().map(|initializer| Part::Constant(initializer.span)).collect()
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

/// Adds what would be left with a dangling name. Branches stay, so that the rest of a function is
/// still compiled.
pub(crate) fn with_dependents(module: &Module, mut pending: Vec<Step>) -> FxHashSet<Step> {
    let mut omitted = FxHashSet::default();
    let mut local_users: FxHashMap<ItemId, Uses> = FxHashMap::default();
    while let Some(step) = pending.pop() {
        if !omitted.insert(step) {
            continue;
        }
        match (step.part, module[step.item].function()) {
            (Part::Instruction(index), Some(function)) => {
                let users = local_users
                    .entry(step.item)
                    .or_insert_with(|| Uses::new(function))
                    .users(index)
                    .iter();
                let is_branch = |user: &&usize| {
                    matches!(
                        function.instructions()[**user].operation.opcode,
                        Opcode::Br | Opcode::Switch
                    )
                };
                pending.extend(
                    users
                        .filter(|user| !is_branch(user))
                        .map(|&user| Step { part: Part::Instruction(user), ..step }),
                );
            }
            (Part::Item, _) => pending.extend(users_of_item(module, step.item)),
            _ => {}
        }
    }
    // What only they used would be left with no use, and the backend crashes on some of that.
    for (&item, function) in
        local_users.keys().filter_map(|item| Some((item, module[*item].function()?)))
    {
        let (step, uses) =
            (|index: usize| Step { item, part: Part::Instruction(index) }, &local_users[&item]);
        for (index, users) in
            (0..function.instructions().len()).rev().map(|index| (index, uses.users(index)))
        {
            if !function.instructions()[index].operation.has_effect()
                && !users.is_empty()
                && users.iter().all(|&user| omitted.contains(&step(user)))
            {
                omitted.insert(step(index));
            }
        }
    }
    omitted
}

fn users_of_item(module: &Module, used: ItemId) -> Vec<Step> {
    let mut users = Vec::new();
    for (id, item) in module.items().filter(|&(id, _)| id != used) {
        for (index, reference) in item.references.iter().enumerate() {
            if module.definition_of(reference) != Some(used) {
                continue;
            }
            let holds =
                |part: &Part| matches!(part, Part::Constant(span) if span.covers(reference.span));
            let attachment = |attachments: &[Attachment]| {
                attachments
                    .iter()
                    .position(|attachment| attachment.span.covers(reference.span))
                    .map(Part::Attachment)
            };
            let part = match &item.kind {
                ItemKind::Function(function) => function
                    .instruction_at(reference.span.start)
                    .map(Part::Instruction)
                    .or(attachment(&function.attachments)),
                ItemKind::Global(global) => {
                    let parts = if list_elements(global).is_some() {
                        steps::initializer_parts(global)
                    } else {
                        whole_initializer(global)
                    };
                    parts.into_iter().find(holds).or(attachment(&global.attachments))
                }
                ItemKind::NamedMetadata => Some(Part::Operand(index)),
                _ => None,
            };
            // Debug info refers to everything, so what only it names is left in.
            if item.kind != ItemKind::Metadata(Metadata::DebugInfo) {
                users.push(Step { item: id, part: part.unwrap_or(Part::Item) });
            }
        }
    }
    users
}

//! Finds what else has to go when a step is left out.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Span;
use spirv_lens_llvm::{Function, Global, Item, ItemId, ItemKind, Metadata, Module, Opcode, Uses};

use super::initializer::{initializer_parts, list_elements, whole_initializer};
use super::step::{Part, Step, attachments};

/// The steps, with all that would be left with a dangling name. Branches stay, so that the rest of
/// a function is still compiled.
pub(crate) fn with_dependents(module: &Module, steps: Vec<Step>) -> FxHashSet<Step> {
    let mut pending = steps;
    let mut omitted = FxHashSet::default();
    let mut uses_by_function: FxHashMap<ItemId, Uses> = FxHashMap::default();
    while let Some(step) = pending.pop() {
        if !omitted.insert(step) {
            continue;
        }
        if step.part == Part::Item {
            pending.extend(users_of_item(module, step.item));
        } else if let Part::Instruction(index) = step.part
            && let Some(function) = module[step.item].function()
        {
            let uses = uses_by_function.entry(step.item).or_insert_with(|| Uses::new(function));
            for &user in uses.users(index) {
                let opcode = function.instructions()[user].operation.opcode;
                if !matches!(opcode, Opcode::Br | Opcode::Switch) {
                    pending.push(Step::of_instruction(step.item, user));
                }
            }
        }
    }
    for (&id, uses) in &uses_by_function {
        if let Some(function) = module[id].function() {
            omit_newly_unused(id, function, uses, &mut omitted);
        }
    }
    omitted
}

/// Also omits the values that only omitted instructions use. The backend crashes on some values
/// that have no use.
fn omit_newly_unused(id: ItemId, function: &Function, uses: &Uses, omitted: &mut FxHashSet<Step>) {
    for (index, instruction) in function.instructions().iter().enumerate().rev() {
        let users = uses.users(index);
        if instruction.operation.has_effect() || users.is_empty() {
            continue;
        }
        if users.iter().all(|&user| omitted.contains(&Step::of_instruction(id, user))) {
            omitted.insert(Step::of_instruction(id, index));
        }
    }
}

/// For each mention of `used` in another item, the smallest step that takes the mention along.
fn users_of_item(module: &Module, used: ItemId) -> Vec<Step> {
    let mut users = Vec::new();
    for (id, item) in module.items() {
        // Debug info refers to everything, so what only it names is left in.
        if id == used || item.kind == ItemKind::Metadata(Metadata::DebugInfo) {
            continue;
        }
        for (index, reference) in item.references.iter().enumerate() {
            if module.definition_of(reference) == Some(used) {
                users.push(Step { item: id, part: part_with_reference(item, index) });
            }
        }
    }
    users
}

/// The part that has `item.references[index]` in it.
fn part_with_reference(item: &Item, index: usize) -> Part {
    let span = item.references[index].span;
    let part = match &item.kind {
        ItemKind::Function(function) => function.instruction_at(span.start).map(Part::Instruction),
        ItemKind::Global(global) => initializer_part_around(global, span),
        ItemKind::NamedMetadata => Some(Part::Operand(index)),
        _ => None,
    };
    if let Some(part) = part {
        return part;
    }
    match attachments(item).iter().position(|attachment| attachment.span.covers(span)) {
        Some(index) => Part::Attachment(index),
        None => Part::Item,
    }
}

fn initializer_part_around(global: &Global, span: Span) -> Option<Part> {
    let parts = match list_elements(global) {
        Some(_) => initializer_parts(global),
        None => Vec::from_iter(whole_initializer(global)),
    };
    parts.into_iter().find(|part| matches!(part, Part::Constant(outer) if outer.covers(span)))
}

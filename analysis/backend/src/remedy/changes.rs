//! Proposes small edits at the guilty place. Nothing here knows whether one helps.

use spirv_lens_base::{AddressSpace, Edit, Span};
use spirv_lens_llvm::view::Linkage;
use spirv_lens_llvm::{
    Attachment, Function, Instruction, ItemId, ItemKind, Module, Type, tokenize,
};

use super::bench::Bench;
use super::{Change, formula};
use crate::rewrite::Part;

/// Those that keep the meaning come first.
pub(super) fn at_the_fault(bench: &Bench) -> Vec<Change> {
    let (module, step) = (bench.module, bench.step());
    let mut changes = Vec::new();
    let mut types = Vec::new();
    if let Some((_, instruction)) = step.instruction(module) {
        changes.extend(formula::rewrites(module, step.item, instruction, bench.is_shader()));
        changes.extend(natural_alignment(module, step.item, instruction));
        changes.extend(detachments(module, step.item, &instruction.attachments));
        instruction.operation.types(&mut |ty| types.push(ty.clone()));
    } else if step.part == Part::Item {
        changes.extend(internal_linkage(module, step.item));
        match &module[step.item].kind {
            ItemKind::Global(global) => {
                changes.extend(detachments(module, step.item, &global.attachments));
                types.push(Type::Pointer(global.address_space));
            }
            ItemKind::Function(function) => {
                changes.extend(bare_parameters(module, step.item, function));
                types.extend(function.parameters.iter().map(|parameter| parameter.ty.clone()));
            }
            _ => {}
        }
    }
    if let Some(space) = types.iter().filter_map(Type::address_space).find(|space| space.0 != 0) {
        let usual =
            if bench.is_shader() { AddressSpace::PRIVATE } else { AddressSpace::CROSS_WORKGROUP };
        changes.extend(other_address_space(module, space, usual));
    }
    changes.sort_by_key(|change| !change.is_meant_to_be_exact);
    changes
}

fn guess(what: String, edits: Vec<Edit>) -> Change {
    Change { what, edits, is_meant_to_be_exact: false }
}

fn natural_alignment(module: &Module, id: ItemId, instruction: &Instruction) -> Option<Change> {
    let (_, accessed) = instruction.operation.access()?;
    let natural = module.data_layout().align(module, accessed)?;
    if module.view(id).instruction(instruction).alignment()? == natural {
        return None;
    }
    let words = words_in(module, id, instruction.span);
    let keyword = words.iter().rposition(|&(word, _)| word == "align")?;
    let &(_, number) = words.get(keyword + 1)?;
    let edit = Edit::replace(number, natural.to_string());
    Some(guess(format!("use `align {natural}`"), vec![edit]))
}

fn detachments(module: &Module, id: ItemId, attachments: &[Attachment]) -> Vec<Change> {
    let mut changes = Vec::new();
    for attachment in attachments.iter().filter(|attachment| attachment.name != "dbg") {
        let edit = Edit::delete(module.absolute(id, attachment.removal_span()));
        changes.push(guess(format!("remove the `!{}`", attachment.name), vec![edit]));
    }
    changes
}

fn bare_parameters(module: &Module, id: ItemId, function: &Function) -> Option<Change> {
    let attributes = module.view(id).function_attributes()?.parameters;
    let mut edits = Vec::new();
    for (parameter, attributes) in function.parameters.iter().zip(attributes) {
        if !attributes.0.is_empty() {
            let bare = format!("{} %{}", parameter.ty, function.local(parameter.local).name);
            edits.push(Edit::replace(module.absolute(id, parameter.span), bare));
        }
    }
    if edits.is_empty() {
        return None;
    }
    Some(guess("remove the attributes of the parameters".to_owned(), edits))
}

/// For a function or a variable that the module defines.
fn internal_linkage(module: &Module, id: ItemId) -> Option<Change> {
    const REPLACED: [&str; 9] = [
        "external",
        "weak",
        "weak_odr",
        "linkonce",
        "linkonce_odr",
        "common",
        "available_externally",
        "hidden",
        "protected",
    ];
    let (item, view) = (&module[id], module.view(id));
    let (linkage, before) = match &item.kind {
        ItemKind::Function(_) if item.is_definition() => {
            (view.function_attributes()?.function.linkage(), "define")
        }
        ItemKind::Global(global) if global.initializer.is_some() => {
            (view.global_attributes()?.linkage(), "=")
        }
        ItemKind::Alias(_) => (Linkage::External, "="),
        _ => return None,
    };
    if matches!(linkage, Linkage::Internal | Linkage::Private) {
        return None;
    }
    let words = words_in(module, id, item.heading());
    let start = words.iter().position(|&(word, _)| word == before)?;
    let kept = words[start + 1..].iter().find(|(word, _)| !REPLACED.contains(word))?;
    let edit = Edit::replace(Span::new(words[start].1.end, kept.1.start), " internal ");
    Some(guess(format!("make `{}` `internal`", item.symbol.as_ref()?), vec![edit]))
}

/// Pointers flow far, so the whole file changes.
fn other_address_space(module: &Module, old: AddressSpace, new: AddressSpace) -> Option<Change> {
    if old == new {
        return None;
    }
    let old_number = old.0.to_string();
    let mut edits = Vec::new();
    for (id, item) in module.items() {
        for words in words_in(module, id, item.span).windows(3) {
            if let [("addrspace", _), _, (number, span)] = *words
                && number == old_number
            {
                edits.push(Edit::replace(span, new.0.to_string()));
            }
        }
    }
    Some(guess(format!("use {new} in place of each {old}"), edits))
}

/// The tokens at a span of an item, each with its span in the file.
fn words_in(module: &Module, id: ItemId, span: Span) -> Vec<(&str, Span)> {
    let text = &module[id].text[span];
    let start = module.absolute(id, span).start;
    tokenize(text).map(|token| (&text[token.span], token.span.shifted(start))).collect()
}

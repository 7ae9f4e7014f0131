//! The sentences that hover says of a pointer, a function, a block and a type.

use rustc_hash::FxHashSet;
use spirv_lens_backend::{Origin, Pointer};
use spirv_lens_base::{Source, Span, abbreviate, counted};
use spirv_lens_llvm::{Builtin, Function, ItemId, Module, Name, Type};
use spirv_lens_rules::platform::{incidental_fact, vulkan_facts};
use spirv_lens_spirv::asm::Assembly;

use crate::check::{Ir, Prefetched};
use crate::reference::callable;
use crate::views::types::ir::known_pointer_type;

pub(super) const LONGEST_TEXT: usize = 400;
pub(super) const MOST_ROWS: usize = 12;
const MOST_MEMBERS: usize = 24;
const LONGEST_MEMBER: usize = 60;

/// The SPIR-V for the line that `span` of the item starts on, if the backend has been asked.
pub(super) fn became(ir: Ir, id: ItemId, span: Span) -> Vec<String> {
    let Some(prefetched) = ir.prefetched().covering(id) else { return Vec::new() };
    let line = ir.line(id, span);
    let is_global = ir.module[id].function().is_none();
    let on_line = prefetched.spirv.iter().filter(|row| row.line == line);
    // An instruction's line also has the types and constants that it was the first to need.
    let own = on_line.filter(|row| (row.origin == Origin::Module) == is_global);
    let mut rows: Vec<String> = own.take(MOST_ROWS).map(|row| row.instruction.clone()).collect();
    if ir.context().is_shader() {
        rows.extend(vulkan_comments(&prefetched, line));
    }
    rows
}

/// The features that the SPIR-V of a line needs, as comments.
fn vulkan_comments(prefetched: &Prefetched, line: u32) -> Vec<String> {
    let rows = Vec::from_iter(prefetched.spirv.iter().map(|row| row.instruction.as_str()));
    let spirv = Assembly::parse(&rows.join("\n"));
    let mut facts = Vec::new();
    for (instruction, row) in spirv.instructions().zip(&prefetched.spirv) {
        if row.line != line {
            continue;
        }
        facts.extend(vulkan_facts(&spirv, instruction));
        if prefetched.function.is_none() {
            facts.extend(incidental_fact(&spirv, instruction));
        }
    }
    let mut seen = FxHashSet::default();
    facts.retain(|fact| seen.insert(fact.clone()));
    facts.iter().map(|fact| format!("; {}", fact.replace('`', ""))).collect()
}

pub(super) fn pointer_facts(ir: Ir, pointer: Pointer) -> Vec<String> {
    let Some(found) = known_pointer_type(ir, pointer) else { return Vec::new() };
    let mut summary = match &found.pointee {
        Some(pointee) => format!("Points to `{}`", abbreviate(pointee, LONGEST_TEXT)),
        None => "Has no pointee".to_owned(),
    };
    if let Some(class) = found.storage_class {
        summary += &format!(" in storage class {class}");
    }
    if let Some(evidence) = found.evidence {
        summary += &format!(", because {evidence}");
    }
    summary += match found.source {
        Source::Llc => ". The backend confirms it.",
        _ => ". The backend has not confirmed it.",
    };

    let mut facts = vec![summary];
    if let Some(selects) = found.selects {
        facts.push(format!("Selects: {selects}."));
    }
    for (span, ty) in found.casts.iter().take(MOST_ROWS) {
        let line = ir.line_of(*span);
        facts.push(format!(
            "Line {line} uses it as a pointer to `{ty}`, which costs an `OpBitcast`."
        ));
    }
    facts
}

pub(super) fn function_facts(module: &Module, name: &Name, function: &Function) -> Vec<String> {
    let mut facts = Vec::new();
    if let Some(name) = name.as_text() {
        if let Some(builtin) = Builtin::decode(name)
            && builtin.parameters.is_some()
        {
            facts.push(format!("The name stands for `{builtin}`."));
        }
        if function.body.is_none()
            && let Some(known) = callable(name)
        {
            facts.push(known.sentence.to_owned());
        }
    }
    if module.is_entry_point(function) {
        facts.push("An entry point.".to_owned());
    }
    facts
}

pub(super) fn predecessors_fact(function: &Function, block: usize) -> String {
    if block == 0 {
        return "The entry block.".to_owned();
    }
    let blocks = function.body.iter().flat_map(|body| &body.blocks);
    let mut names = Vec::new();
    for (other, successors) in blocks.zip(function.cfg().successors) {
        if successors.contains(&block) && names.len() < MOST_ROWS {
            names.push(format!("`%{}`", function.local(other.label).name));
        }
    }
    if names.is_empty() {
        return "No block branches here.".to_owned();
    }
    format!("Reached from {}.", names.join(", "))
}

pub(super) fn layout_facts(ir: Ir, ty: &Type) -> Vec<String> {
    let module = ir.module;
    let layout = ir.context().layout().data;
    let Some(size) = layout.size(module, ty) else { return Vec::new() };
    let Some(align) = layout.align(module, ty) else { return Vec::new() };
    let mut facts = vec![format!("{}, aligned to {align}.", counted(size as usize, "byte"))];

    if let Type::Struct(structure) = module.resolve(ty)
        && let Some(offsets) = layout.member_offsets(module, structure)
    {
        let mut members = Vec::new();
        for (member, offset) in structure.members.iter().zip(offsets).take(MOST_MEMBERS) {
            let member = abbreviate(&member.to_string(), LONGEST_MEMBER);
            members.push(format!("`{member}` at {offset}"));
        }
        if !members.is_empty() {
            facts.push(format!("Members: {}.", members.join(", ")));
        }
    }
    facts
}

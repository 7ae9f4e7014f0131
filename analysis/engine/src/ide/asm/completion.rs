//! What the grammar lets stand at the cursor.

use std::collections::BTreeSet;

use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, Inst, SlotRole, expected_slots, words};
use spirv_lens_spirv::grammar::{self, Kind as SlotKind, Opcode, Slot};

use super::outline::{detail_of, kind_of};
use super::words::{Unfinished, unfinished_at};
use crate::check::Asm;
use crate::ide::answers::{Completion, Completions, Kind};
use crate::ide::opcodes::{describe_needs, opcode_signature};
use crate::ide::spans::line_before;
use crate::reference::{opcode_sentence, storage_class_sentence};

const SETS: [&str; 3] = ["GLSL.std.450", "OpenCL.std", "NonSemantic.DebugPrintf"];
/// The classes of the opcodes that are offered in an `OpSpecConstantOp`.
const CONSTANT_OPERATIONS: [&str; 5] =
    ["Arithmetic", "Bit", "Conversion", "Composite", "Relational_and_Logical"];

pub fn completions(asm: Asm, offset: u32) -> Completions {
    let line = line_before(asm.document().text(), offset);
    let is_in_word = |each: char| each.is_ascii_alphanumeric() || "%_.\"".contains(each);
    let (before, typed) = line.split_at(line.trim_end_matches(is_in_word).len());
    let items = if ends_in_comment(before) {
        Vec::new()
    } else if let Some(unfinished) = unfinished_at(asm, offset) {
        operands(asm.module, unfinished, typed)
    } else {
        opcodes(before.trim_end().ends_with('='))
    };
    Completions::new(Span::new(offset - typed.len() as u32, offset), typed, items)
}

fn ends_in_comment(line: &str) -> bool {
    let end_of_words = words(line).last().map_or(0, |last| last.end);
    line[end_of_words as usize..].contains(';')
}

/// Those with a result, and those without.
pub fn all_opcodes() -> Vec<Completion> {
    [opcodes(true), opcodes(false)].concat()
}

fn opcodes(has_result: bool) -> Vec<Completion> {
    let mut completions = Vec::new();
    for opcode in grammar::opcodes() {
        if opcode.has_result() == has_result {
            let name = format!("Op{}", opcode.name);
            let completion = Completion::new(&name, Kind::Opcode, opcode_signature(opcode).text);
            completions.push(completion.with_sentence(opcode_sentence(&name)));
        }
    }
    completions
}

fn operands(module: &Assembly, unfinished: Unfinished, typed: &str) -> Vec<Completion> {
    let Unfinished { instruction, opcode, given } = unfinished;
    let Some(slot) = expected_slots(opcode, &instruction.arguments()[..given]).nth(given) else {
        return Vec::new();
    };
    match slot.kind {
        SlotKind::Enumeration(name) => enumerants(name),
        SlotKind::ResultType | SlotKind::Id | SlotKind::IdOf(_) => {
            ids(module, instruction, slot, typed)
        }
        _ => literals(instruction, given),
    }
}

fn enumerants(name: &str) -> Vec<Completion> {
    let Some(enumeration) = grammar::enumeration(name) else { return Vec::new() };
    let mut completions = Vec::new();
    for enumerant in &enumeration.enumerants {
        let needs = describe_needs(&enumerant.needs, name == "Capability").join(" ");
        let mut completion = Completion::new(enumerant.name, Kind::Enumerant, needs);
        if name == "StorageClass" {
            completion.sentence = storage_class_sentence(enumerant.name);
        }
        completions.push(completion);
    }
    completions
}

/// For the few literals that come from a known list.
fn literals(instruction: Inst, given: usize) -> Vec<Completion> {
    match instruction.op() {
        Some(Op::ExtInst) if given == 2 => {
            let Some(import) = instruction.input(0) else { return Vec::new() };
            let Some(set) = import.string(0) else { return Vec::new() };
            grammar::extended_set(set).iter().map(bare_opcode).collect()
        }
        Some(Op::SpecConstantOp) if given == 1 => {
            let mut opcodes = grammar::opcodes();
            opcodes.retain(|opcode| CONSTANT_OPERATIONS.contains(&opcode.class));
            opcodes.into_iter().map(bare_opcode).collect()
        }
        Some(Op::ExtInstImport) => SETS.into_iter().map(quoted).collect(),
        Some(Op::Extension) => extensions().into_iter().map(quoted).collect(),
        _ => Vec::new(),
    }
}

fn bare_opcode(opcode: &Opcode) -> Completion {
    Completion::new(opcode.name, Kind::Opcode, "")
}

fn quoted(name: &str) -> Completion {
    Completion::new(format!("\"{name}\""), Kind::Enumerant, "")
}

/// Those that bring a capability.
fn extensions() -> BTreeSet<&'static str> {
    let capabilities = grammar::capabilities().enumerants.iter();
    capabilities.flat_map(|capability| &capability.needs.extensions).copied().collect()
}

/// The ids in scope that fit the slot, the function's own first and of those the nearest.
fn ids<'a>(module: &'a Assembly, user: Inst<'a>, slot: Slot, typed: &str) -> Vec<Completion> {
    let role = user.role_of(slot);
    let functions = user.function().into_iter();
    let own = functions.flat_map(|function| module.instructions_of(function.chunk).skip(1).rev());
    own.chain(module.header())
        .chain(module.functions())
        .filter(|each| each.result().is_some() && *each != user)
        .filter(|each| Completion::matches(each.name(), typed) && fits(*each, user, role))
        .take(Completions::MOST)
        .map(|each| Completion::new(each.name(), kind_of(each), detail_of(each)))
        .collect()
}

fn fits<'a>(candidate: Inst<'a>, user: Inst<'a>, role: SlotRole) -> bool {
    let kind = kind_of(candidate);
    match role {
        SlotRole::ResultType => return kind == Kind::Type,
        SlotRole::Label => return kind == Kind::Block,
        SlotRole::Function => return kind == Kind::Function,
        SlotRole::Type | SlotRole::Other => {}
    }
    match kind {
        Kind::Type => !user.in_function() || role == SlotRole::Type,
        Kind::Block | Kind::Function => user.is(Op::Phi) || !user.in_function(),
        _ => !candidate.in_function() || candidate.comes_before(user) || user.is(Op::Phi),
    }
}

//! What the grammar lets stand at the cursor.

use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, expected_slots, words};
use spirv_lens_spirv::grammar::{self, Kind as SlotKind, Opcode, Slot};

use super::Asm;
use super::outline::{detail_of, kind_of};
use crate::reference::{describe_needs, opcode_sentence, signature, storage_class_sentence};
use crate::{Completion, Completions, Kind, Signature};

const SETS: [&str; 3] = ["GLSL.std.450", "OpenCL.std", "NonSemantic.DebugPrintf"];

impl<'a> Asm<'a> {
    /// The instruction whose operands are being typed on this line, and how many stand before
    /// `offset`.
    fn being_typed(&self, offset: u32) -> Option<(Inst<'a>, &'static Opcode, usize)> {
        let (instruction, text) = (self.module.instruction_before(offset)?, self.document().text());
        let is_here = instruction.opcode_span().end < offset
            && text.line(instruction.opcode_span().end) == text.line(offset);
        Some((
            instruction,
            instruction.opcode().filter(|_| is_here)?,
            instruction.arguments().partition_point(|word| instruction.span_of(word).end < offset),
        ))
    }

    pub fn signature(&self, offset: u32) -> Option<Signature> {
        let (_, opcode, given) = self.being_typed(offset)?;
        let (text, parameters) = signature(opcode);
        let is_open_ended = opcode
            .operands
            .last()
            .is_some_and(|last| last.repeats || matches!(last.kind, SlotKind::Enumeration(_)));
        let active = parameters
            .len()
            .checked_sub(1)
            .filter(|&last| given <= last || is_open_ended)
            .map(|last| given.min(last));
        Some(Signature {
            text,
            parameters,
            active,
            sentence: opcode_sentence(&format!("Op{}", opcode.name)).map(str::to_owned),
        })
    }

    pub fn completions(&self, offset: u32) -> Completions {
        let text = self.document().text();
        let line =
            text.slice(Span::new(text.line_span(text.line(offset)).start.min(offset), offset));
        let (before, typed) = line.split_at(
            line.trim_end_matches(|last: char| {
                last.is_ascii_alphanumeric() || "%_.\"".contains(last)
            })
            .len(),
        );
        let earlier: Vec<Span> = words(before).collect();
        let items = match self.being_typed(offset) {
            _ if before[earlier.last().map_or(0, |last| last.end as usize)..].contains(';') => {
                Vec::new()
            }
            Some((instruction, opcode, given)) => {
                let slot = expected_slots(opcode, &instruction.arguments()[..given]).nth(given);
                slot.map(|slot| self.operands(instruction, slot, given, typed)).unwrap_or_default()
            }
            None => {
                let opcodes = grammar::opcodes()
                    .into_iter()
                    .filter(|opcode| opcode.has_result() == before.trim_end().ends_with('='));
                opcodes
                    .map(|opcode| (format!("Op{}", opcode.name), opcode))
                    .map(|(name, opcode)| Completion {
                        sentence: opcode_sentence(&name),
                        ..Completion::new(name, Kind::Opcode, signature(opcode).0)
                    })
                    .collect()
            }
        };
        Completions::new(Span::new(offset - typed.len() as u32, offset), typed, items)
    }

    fn operands(
        &self,
        instruction: Inst<'a>,
        slot: Slot,
        given: usize,
        typed: &str,
    ) -> Vec<Completion> {
        let named = |opcode: &Opcode| Completion::new(opcode.name, Kind::Opcode, "");
        match (slot.kind, instruction.op()) {
            (SlotKind::Enumeration(name), _) => {
                let enumerants = grammar::enumeration(name)
                    .into_iter()
                    .flat_map(|enumeration| &enumeration.enumerants);
                let sentence =
                    |each: &str| storage_class_sentence(each).filter(|_| name == "StorageClass");
                enumerants
                    .map(|each| Completion {
                        sentence: sentence(each.name),
                        ..Completion::new(
                            each.name,
                            Kind::Enumerant,
                            describe_needs(&each.needs, name == "Capability").join(" "),
                        )
                    })
                    .collect()
            }
            (SlotKind::ResultType | SlotKind::Id | SlotKind::IdOf(_), _) => {
                self.ids(instruction, slot, typed)
            }
            (_, Some(Op::ExtInst)) if given == 2 => instruction
                .input(0)
                .and_then(|set| set.string(0))
                .into_iter()
                .flat_map(grammar::extended_set)
                .map(named)
                .collect(),
            (_, Some(Op::SpecConstantOp)) if given == 1 => grammar::opcodes()
                .into_iter()
                .filter(|opcode| {
                    matches!(
                        opcode.class,
                        "Arithmetic"
                            | "Bit"
                            | "Conversion"
                            | "Composite"
                            | "Relational_and_Logical"
                    )
                })
                .map(named)
                .collect(),
            (_, Some(Op::ExtInstImport)) => SETS
                .iter()
                .map(|set| Completion::new(format!("\"{set}\""), Kind::Enumerant, ""))
                .collect(),
            (_, Some(Op::Extension)) => {
                let names: std::collections::BTreeSet<&str> = grammar::capabilities()
                    .enumerants
                    .iter()
                    .flat_map(|each| each.needs.extensions.iter().copied())
                    .collect();
                names
                    .into_iter()
                    .map(|name| Completion::new(format!("\"{name}\""), Kind::Enumerant, ""))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The ids in scope that fit the slot, the function's own first and of those the nearest.
    fn ids(&self, user: Inst<'a>, slot: Slot, typed: &str) -> Vec<Completion> {
        let is_branch = slot.name.contains("Label")
            || slot.name.contains("Block")
            || slot.name.contains("Target")
                && user.in_function()
                && !user.opcode_text().starts_with("OpCopy")
            || slot.name == "Default";
        let fits = |each: &Inst| match kind_of(*each) {
            kind if slot.kind == SlotKind::ResultType => kind == Kind::Type,
            kind if is_branch => kind == Kind::Block,
            kind if matches!(slot.name, "Function" | "Entry Point") => kind == Kind::Function,
            Kind::Type => !user.in_function() || slot.name.contains("Type"),
            Kind::Block | Kind::Function => user.is(Op::Phi) || !user.in_function(),
            _ => !each.in_function() || each.comes_before(user) || user.is(Op::Phi),
        };
        let own = user
            .function()
            .into_iter()
            .flat_map(|function| self.module.instructions_of(function.chunk).skip(1).rev());
        let all = own.chain(self.module.header()).chain(self.module.functions()).filter(|each| {
            each.result().is_some() && *each != user && Completion::matches(each.name(), typed)
        });
        all.filter(fits)
            .take(Completions::MOST)
            .map(|each| Completion::new(each.name(), kind_of(each), detail_of(each)))
            .collect()
    }
}

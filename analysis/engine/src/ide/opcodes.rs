//! What hover and completion say of an opcode, in either language.

use spirv_lens_base::{Span, SpirvVersion};
use spirv_lens_llvm as llvm;
use spirv_lens_rules::platform::{incidental_fact, vulkan_facts};
use spirv_lens_spirv::grammar::{self, Kind, Needs, Opcode, Slot};

use super::answers::{Hover, Signature};
use crate::reference::opcode_sentence;
use crate::views::{Diff, Extent};

const SPECIFICATION: &str = "https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html";
const LANGUAGE_REFERENCE: &str = "https://llvm.org/docs/LangRef.html";

impl Diff {
    /// What hover says of the row's opcode.
    pub fn opcode_hover(&self, row: usize) -> Option<Hover> {
        let opcode = grammar::opcode(self.instruction(row)?.opcode.into())?;
        let mut hover = spirv_opcode_hover(opcode, Span::default());
        let output = self.output.as_deref()?;
        let instruction = output.at(self.rows[row].index)?;
        hover.facts.extend(vulkan_facts(output, instruction));
        if self.extent == Extent::Whole {
            hover.facts.extend(incidental_fact(output, instruction));
        }
        Some(hover)
    }
}

pub(super) fn spirv_opcode_hover(opcode: &Opcode, span: Span) -> Hover {
    let signature = opcode_signature(opcode);
    let mut facts = Vec::from_iter(signature.sentence);
    facts.extend(describe_needs(&opcode.needs, false));
    Hover {
        span,
        signature: signature.text,
        facts,
        link: Some(("Specification", format!("{SPECIFICATION}#Op{}", opcode.name))),
        ..Hover::default()
    }
}

pub(super) fn ir_opcode_hover(opcode: llvm::Opcode, span: Span) -> Hover {
    let keyword = opcode.keyword();
    let mut anchor = keyword.replace('_', "-");
    if opcode.is_cast() {
        anchor += "-to";
    }
    Hover {
        span,
        signature: keyword.to_owned(),
        facts: Vec::from_iter(opcode_sentence(keyword).map(str::to_owned)),
        link: Some(("Language reference", format!("{LANGUAGE_REFERENCE}#{anchor}-instruction"))),
        ..Hover::default()
    }
}

/// The opcode with its operands. The parameters are those written after the opcode.
pub(super) fn opcode_signature(opcode: &Opcode) -> Signature {
    let name = format!("Op{}", opcode.name);
    let sentence = opcode_sentence(&name).map(str::to_owned);
    let mut text = if opcode.has_result() { format!("%result = {name}") } else { name };
    let mut parameters = Vec::new();
    for slot in opcode.operands.iter().filter(|slot| slot.kind != Kind::Result) {
        text.push(' ');
        let start = text.len();
        text += &slot_label(slot);
        parameters.push(Span::from(start..text.len()));
    }
    Signature { text, parameters, active: None, sentence }
}

fn slot_label(slot: &Slot) -> String {
    let name = slot_name(slot).replace(' ', "");
    let word = match slot.kind {
        Kind::ResultType | Kind::Id | Kind::IdOf(_) | Kind::IdAndId | Kind::IdAndInteger => {
            format!("%{name}")
        }
        Kind::String => format!("\"{name}\""),
        _ => name,
    };
    if slot.repeats {
        format!("{word}…")
    } else if slot.is_optional {
        format!("[{word}]")
    } else {
        word
    }
}

fn slot_name(slot: &Slot) -> &'static str {
    match slot.kind {
        Kind::ResultType => "ResultType",
        Kind::Enumeration(name) if slot.name.is_empty() => name,
        // One that repeats is named as in `Argument 0, Argument 1, ...`.
        _ => match slot.name.split(',').next() {
            None | Some("") => "Operand",
            Some(first) => first,
        },
    }
}

/// For a capability, its own capabilities are the ones that it implies.
pub(super) fn describe_needs(needs: &Needs, is_capability: bool) -> Vec<String> {
    let mut sentences = Vec::new();
    if !needs.capabilities.is_empty() {
        sentences.push(if is_capability {
            format!("Implies {}.", needs.capabilities.join(" and "))
        } else {
            format!("Needs the capability {}.", needs.capabilities.join(" or "))
        });
    }

    let mut ways = Vec::new();
    if let Some(since) = needs.since
        && since > SpirvVersion(1, 0)
    {
        ways.push(format!("SPIR-V {since}"));
    }
    ways.extend(needs.extensions.iter().map(|name| format!("`{name}`")));
    if !ways.is_empty() {
        sentences.push(format!("Needs {}.", ways.join(" or ")));
    }

    if let Some(until) = needs.until {
        sentences.push(format!("Removed after SPIR-V {until}."));
    }
    sentences
}

use spirv_lens_base::{Edit, Severity, Span, closest};
use spirv_lens_spirv::asm::{ChunkId, Inst, Operand, Value};
use spirv_lens_spirv::grammar::{Enumeration, Opcode};
use spirv_lens_spirv::{Op, grammar};

use crate::asm::{Context, Rule};
use crate::wording::{code, did_you_mean};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("syntax/unknown-word") };

/// Looking for a similar word costs a pass over all of them.
const MOST_SUGGESTIONS: usize = 20;

/// A word that the grammar does not have.
struct Unknown<'a> {
    word: &'a str,
    span: Span,
    expected: Expected,
}

/// What belongs in the place of an unknown word.
enum Expected {
    Opcode,
    InstructionOf(&'static [Opcode]),
    EnumerantOf(&'static Enumeration),
}

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let mut findings = Vec::new();
    for instruction in context.module.instructions_of(chunk) {
        let Some(unknown) = unknown_word(instruction) else { continue };
        let may_suggest = findings.len() < MOST_SUGGESTIONS;
        let similar = if may_suggest { unknown.closest_known_word() } else { None };
        findings.push(report(instruction, &unknown, similar));
    }
    findings
}

fn report(instruction: Inst, unknown: &Unknown, similar: Option<String>) -> Finding {
    let noun = match unknown.expected {
        Expected::Opcode => "opcode",
        Expected::InstructionOf(_) => "instruction of this set",
        Expected::EnumerantOf(enumeration) => enumeration.name,
    };
    let suggestion = did_you_mean(similar.as_deref());
    let message = format!("{} is no {noun} that is known here{suggestion}", code(unknown.word));
    let mut finding = RULE.finding(Claim::Refused, instruction, unknown.span, message);
    // It may be newer than our tables, so only spirv-as can make it an error.
    finding.diagnostic.severity = Severity::Warning;

    let Some(similar) = similar else { return finding };
    finding.guess(format!("Change to {similar}"), vec![Edit::replace(unknown.span, similar)])
}

fn unknown_word(instruction: Inst<'_>) -> Option<Unknown<'_>> {
    if instruction.opcode().is_none() {
        return unknown_opcode(instruction);
    }
    if instruction.is(Op::ExtInst) && instruction.extended().is_none() {
        return unknown_extended_instruction(instruction);
    }
    if instruction.is_sound() {
        return None;
    }
    instruction.operands().iter().find_map(|operand| unknown_enumerant(instruction, operand))
}

fn unknown_opcode(instruction: Inst<'_>) -> Option<Unknown<'_>> {
    // Raw words are no fault, and the parser reports what is not even spelled like an opcode.
    if !instruction.has_unknown_opcode() {
        return None;
    }
    let word = instruction.opcode_text();
    Some(Unknown { word, span: instruction.opcode_span(), expected: Expected::Opcode })
}

fn unknown_extended_instruction(call: Inst<'_>) -> Option<Unknown<'_>> {
    let name = call.operands().get(1)?;
    let set = grammar::extended_set(call.input(0)?.string(0)?);
    // A set that the grammar lacks may have any instruction.
    if name.value != Value::Word || set.is_empty() {
        return None;
    }
    let expected = Expected::InstructionOf(set);
    Some(Unknown { word: call.text_of(name), span: call.span_of(name), expected })
}

/// Of a mask such as `Inline|Pur`, only the first unknown part is blamed.
fn unknown_enumerant<'a>(instruction: Inst<'a>, operand: &Operand) -> Option<Unknown<'a>> {
    let Value::Unknown(enumeration) = operand.value else { return None };
    let expected = Expected::EnumerantOf(enumeration);
    let text = instruction.text_of(operand);
    let whole = instruction.span_of(operand);
    let mut start = whole.start;
    for part in text.split('|') {
        let end = start + part.len() as u32;
        if enumeration.named(part).is_none() {
            return Some(Unknown { word: part, span: Span::new(start, end), expected });
        }
        start = end + 1;
    }
    // Each part is known, but the enumeration is no mask.
    Some(Unknown { word: text, span: whole, expected })
}

impl Unknown<'_> {
    fn closest_known_word(&self) -> Option<String> {
        let known: Vec<String> = match self.expected {
            Expected::Opcode => {
                grammar::opcodes().iter().map(|opcode| format!("Op{}", opcode.name)).collect()
            }
            Expected::InstructionOf(set) => set.iter().map(|each| each.name.to_owned()).collect(),
            Expected::EnumerantOf(enumeration) => {
                enumeration.enumerants.iter().map(|each| each.name.to_owned()).collect()
            }
        };
        closest(self.word, known)
    }
}

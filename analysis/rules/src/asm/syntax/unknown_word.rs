use spirv_lens_base::{Edit, Severity, Span, closest};
use spirv_lens_spirv::asm::{ChunkId, Inst, Value};
use spirv_lens_spirv::{Op, grammar};

use crate::asm::{Context, Rule};
use crate::wording::{code, did_you_mean};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("syntax/unknown-word") };

/// Looking for a similar word costs a pass over all of them.
const MOST_SUGGESTIONS: usize = 20;

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let unknown = context
        .module
        .instructions_of(chunk)
        .filter_map(|instruction| Some((instruction, unknown_word(instruction)?)));
    let report = |(count, (instruction, (span, word, kind, known))): (usize, (Inst, Unknown))| {
        let similar = (count < MOST_SUGGESTIONS).then(|| closest(word, known())).flatten();
        let message = format!(
            "{} is no {kind} that is known here{}",
            code(word),
            did_you_mean(similar.as_deref())
        );
        let mut finding = RULE.finding(Claim::Refused, instruction, span, message);
        // It may be newer than our tables, so only spirv-as can make it an error.
        finding.diagnostic.severity = Severity::Warning;
        let fix = |finding: Finding, similar: String| {
            finding.guess(format!("Change to {similar}"), vec![Edit::replace(span, similar)])
        };
        similar.into_iter().fold(finding, fix)
    };
    unknown.enumerate().map(report).collect()
}

/// Where it is, the word, what it should be, and the words that are known there.
type Unknown<'a> = (Span, &'a str, &'static str, Box<dyn Fn() -> Vec<String> + 'a>);

fn unknown_word(instruction: Inst<'_>) -> Option<Unknown<'_>> {
    let written = instruction.opcode_text();
    if instruction.opcode().is_none() {
        let is_opcode = written.starts_with("Op")
            && written[2..].starts_with(char::is_uppercase)
            && !written.starts_with("OpUnknown(");
        let known =
            || grammar::opcodes().iter().map(|opcode| format!("Op{}", opcode.name)).collect();
        return is_opcode
            .then(|| (instruction.opcode_span(), written, "opcode", Box::new(known) as _));
    }
    if instruction.is(Op::ExtInst) && instruction.extended().is_none() {
        let name = instruction.operands().get(1).filter(|name| name.value == Value::Word)?;
        let set = Some(grammar::extended_set(instruction.input(0)?.string(0)?))
            .filter(|set| !set.is_empty())?;
        let known = || set.iter().map(|opcode| opcode.name.to_owned()).collect();
        return Some((
            instruction.span_of(name),
            instruction.text_of(name),
            "instruction of this set",
            Box::new(known),
        ));
    }
    instruction.operands().iter().filter(|_| !instruction.is_sound()).find_map(|operand| {
        let Value::Unknown(enumeration) = operand.value else { return None };
        let text = instruction.text_of(operand);
        let part = text.split('|').find(|part| enumeration.named(part).is_none()).unwrap_or(text);
        let start = instruction.span_of(operand).start
            + (part.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let known =
            || enumeration.enumerants.iter().map(|enumerant| enumerant.name.to_owned()).collect();
        Some((
            Span::new(0, part.len() as u32).shifted(start),
            part,
            enumeration.name,
            Box::new(known) as _,
        ))
    })
}

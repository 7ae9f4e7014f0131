//! Makes a fault of a message of spirv-as or spirv-val.

use spirv_lens_base::{LineIndex, Span, Symptom};
use spirv_lens_spirv::asm::{Assembly, Inst, words};
use spirv_lens_spirv::{Op, grammar};

use super::place::Pairing;
use crate::fault::{Code, Fault};
use crate::message::{Kind, ToolMessage, Topic};
use crate::process::Limits;
use crate::tools::{Program, Tool};

/// `text` is what spirv-as has read.
pub(super) fn assembler_fault(
    assembler: &Tool,
    failure: &ToolMessage,
    text: &str,
    limits: Limits,
) -> Fault {
    let Kind::Syntax { line, column } = failure.kind else {
        return tool_fault(assembler, failure, Span::default(), limits);
    };
    let span = word_from(text, line, column);
    let message = failure.clause().to_owned();
    Fault::new(Code::Parse, span, message, failure, assembler.quote(&failure.text))
}

/// The word at or after this column, or else the end of the line.
fn word_from(text: &str, line: u32, column: u32) -> Span {
    let line = LineIndex::new(text).line_span(text, line);
    let offset = line.start.saturating_add(column.saturating_sub(1));
    words(&text[line.range()])
        .map(|word| word.shifted(line.start))
        .find(|word| word.end > offset)
        .unwrap_or(Span::at(line.end))
}

pub(super) fn validator_fault(
    validator: &Tool,
    failure: &ToolMessage,
    pairing: &Pairing,
    limits: Limits,
) -> Fault {
    let clues = &failure.validator;
    let place = pairing.place(clues);
    let span = match place {
        Some(place) => place.span,
        None => whole_module(pairing.module),
    };
    if failure.kind != Kind::Invalid {
        return tool_fault(validator, failure, span, limits);
    }

    let restated = failure.restated(|mention| pairing.name(mention.id).map(str::to_owned));
    let topic = restated.topic.or_else(|| topic_of(place?.instruction));
    let code = match topic {
        Some(topic) => Code::Validator(topic),
        None => Code::InvalidOutput,
    };
    let words = validator.quote(&restated.clause);
    let mut fault = Fault::new(code, span, restated.headline, failure, words);
    if let Some(place) = place
        && let Some(pointed_to) = place.pointed_to
    {
        fault.diagnostic = fault.diagnostic.related(pointed_to.head(), "spirv-val points here");
    }
    if clues.instruction.is_some() && !pairing.is_sure {
        let doubt = "this place is a guess: raw words change how instructions are counted";
        fault.diagnostic.notes.push(doubt.to_owned());
    }
    for name in pairing.names_in(clues) {
        fault.failure.symptoms.push(Symptom::Id(name.to_owned()));
    }
    fault
}

/// The module as a whole is blamed at its `OpMemoryModel`.
fn whole_module(module: &Assembly) -> Span {
    match module.header().find(|each| each.is(Op::MemoryModel)) {
        Some(memory_model) => memory_model.span(),
        None => Span::default(),
    }
}

/// What a message is about if its words do not tell, going by the instruction at fault.
fn topic_of(instruction: Inst) -> Option<Topic> {
    let opcode = grammar::opcode(instruction.operation()?.0 as u32)?;
    if instruction.chain().is_some() {
        return Some(Topic::AccessChain);
    }
    if instruction.is(Op::Variable) && !instruction.in_function() {
        return Some(Topic::Global);
    }
    Some(match opcode.class {
        "Conversion" => Topic::Cast,
        "Control-Flow" => Topic::ControlFlow,
        "Function" => Topic::Call,
        "Memory" | "Atomic" | "Barrier" | "Annotation" => Topic::Memory,
        "Mode-Setting" => Topic::Global,
        "Extension" => Topic::Builtin,
        "Debug" => Topic::Syntax,
        _ => Topic::Type,
    })
}

/// A failure of the tool itself, which says nothing about the module.
fn tool_fault(tool: &Tool, failure: &ToolMessage, span: Span, limits: Limits) -> Fault {
    let program = tool.program.name();
    let (code, message) = match failure.kind {
        Kind::Timeout => {
            let seconds = limits.time.as_secs_f32();
            (Code::Timeout, format!("{program} does not finish within {seconds} s"))
        }
        Kind::OutOfMemory => (Code::OutOfMemory, format!("{program} runs out of memory")),
        Kind::Flood => {
            let most = limits.output_in_mebibytes();
            (Code::OutputLimit, format!("{program} prints more than {most} MiB"))
        }
        Kind::ValidatorTooOld => {
            let message = "spirv-val is too old for this module, so it is not validated";
            (Code::OldValidator, message.to_owned())
        }
        _ => (Code::Crash, format!("{program} fails on this module: {}", failure.clause())),
    };
    let mut fault = Fault::new(code, span, message, failure, tool.quote(&failure.text));
    if code == Code::OldValidator {
        fault.diagnostic.notes.push(Program::SpirvVal.remedy());
    }
    fault
}

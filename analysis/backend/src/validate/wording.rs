//! Gives a message of spirv-val its family.

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::{Diagnostic, Severity, Span, Symptom};
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, grammar};

use super::Validator;
use super::place::Pairing;
use crate::message::{Kind, ToolMessage};
use crate::{Fault, Program, Tool};

/// Words that tell the family whatever the instruction is. The first that fits counts.
const BY_WORDS: [(&str, &[&str]); 6] = [
    ("capability/validator", &["apabilit", "extension", "SPIR-V version", "not allowed by"]),
    ("builtin/validator", &["BuiltIn"]),
    (
        "syntax/validator",
        &[
            "not been defined",
            "more than once",
            " section",
            "End of input",
            "Invalid opcode",
            " operand: ",
        ],
    ),
    ("call/validator", &["OpFunctionCall"]),
    (
        "control-flow/validator",
        &[
            "dominate",
            "construct",
            "structured",
            "call graph",
            "merge block",
            "predecessor",
            "Back-edge",
        ],
    ),
    ("global/validator", &["nterface", "EntryPoint", "ntry point", "execution mode"]),
];

impl Validator {
    pub(super) fn validator_fault(
        &self,
        validator: &Tool,
        failure: &ToolMessage,
        pairing: &Pairing,
    ) -> Fault {
        static VUID: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\[(VUID-[^\]]+)\] *").expect("valid pattern"));
        let place = pairing.place(failure);
        let module =
            || pairing.module.header().find(|each| each.is(Op::MemoryModel)).map(Inst::span);
        let span = place.map(|(_, span, _)| span).or_else(module).unwrap_or_default();
        if failure.kind != Kind::Invalid {
            return self.tool_fault(validator, failure, span);
        }
        let renamed = pairing.in_users_names(failure.clause());
        let message = VUID.captures(&renamed).map_or(renamed.clone(), |vuid| {
            format!("{} [{}]", &renamed[vuid[0].len()..], &vuid[1])
        });
        let code = family(&message, place.map(|(instruction, ..)| instruction));
        let mut diagnostic =
            Diagnostic::error(code, span, message).found_by(validator.program.source());
        if let Some((_, _, Some(blamed))) = place {
            diagnostic = diagnostic.related(blamed.head(), "spirv-val points here");
        }
        let is_guess = !pairing.is_sure && failure.instruction.is_some();
        diagnostic.notes.extend(is_guess.then(|| {
            "this place is a guess: raw words change how instructions are counted".to_owned()
        }));
        let mut symptoms = crate::message::symptoms::read(&failure.message);
        symptoms
            .extend(pairing.names_in(&failure.message).map(|name| Symptom::Id(name.to_owned())));
        Fault {
            diagnostic,
            symptoms,
            words: validator.quote(&renamed),
            extension: None,
            failure: failure.clone(),
        }
    }

    /// A failure of the tool itself.
    pub(super) fn tool_fault(&self, tool: &Tool, failure: &ToolMessage, span: Span) -> Fault {
        let program = tool.program.name();
        let (code, message) = match failure.kind {
            Kind::Timeout => (
                "backend/timeout",
                format!(
                    "{program} does not finish within {} s",
                    self.runner.limits.time.as_secs_f32()
                ),
            ),
            Kind::OutOfMemory => ("backend/out-of-memory", format!("{program} runs out of memory")),
            Kind::Flood => (
                "backend/output-limit",
                format!("{program} prints more than {} MiB", self.runner.limits.output >> 20),
            ),
            Kind::ValidatorTooOld => (
                "backend/old-validator",
                "spirv-val is too old for this module, so it is not validated".to_owned(),
            ),
            _ => ("backend/crash", format!("{program} fails on this module: {}", failure.clause())),
        };
        let mut diagnostic = Diagnostic::error(code, span, message).found_by(tool.program.source());
        if failure.kind == Kind::ValidatorTooOld {
            diagnostic = Diagnostic { severity: Severity::Warning, ..diagnostic }
                .note(Program::SpirvVal.remedy());
        }
        Fault {
            diagnostic,
            words: tool.quote(&failure.message),
            symptoms: crate::message::symptoms::read(&failure.message),
            extension: None,
            failure: failure.clone(),
        }
    }
}

fn family(message: &str, instruction: Option<Inst>) -> &'static str {
    let by_words = BY_WORDS
        .iter()
        .find(|(_, words)| words.iter().any(|word| message.contains(word)))
        .map(|entry| entry.0);
    let by_instruction = || {
        let instruction = instruction?;
        let opcode = grammar::opcode(instruction.operation()?.0 as u32)?;
        Some(match opcode.class {
            _ if instruction.chain().is_some() => "access-chain/validator",
            _ if instruction.is(Op::Variable) && !instruction.in_function() => "global/validator",
            "Conversion" => "cast/validator",
            "Control-Flow" => "control-flow/validator",
            "Function" => "call/validator",
            "Memory" | "Atomic" | "Barrier" | "Annotation" => "memory/validator",
            "Mode-Setting" => "global/validator",
            "Extension" => "builtin/validator",
            "Debug" => "syntax/validator",
            _ => "type/validator",
        })
    };
    by_words.or_else(by_instruction).unwrap_or("backend/invalid-output")
}

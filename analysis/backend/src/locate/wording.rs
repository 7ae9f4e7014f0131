//! Says what a located failure means, in the user's names.

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::{Diagnostic, Severity, abbreviate};
use spirv_lens_llvm::{
    Detail, Function, Item, ItemKind, Module, Opcode, Operand, Operation, Value,
};

use super::newer::newer_word;
use super::{Culprit, Fault};
use crate::message::{Kind, ToolMessage, clause};
use crate::rewrite::{Part, Step};
use crate::{Backend, Program};

const BACKEND_BUG: &str = "the IR is valid, so this is a bug in the backend";
const LONGEST_NAME: usize = 80;

impl Backend {
    pub(super) fn word(&self, failure: &ToolMessage, culprit: &Culprit) -> Fault {
        let subject = subject(culprit);
        let (code, message, advice) = self.explain(failure, culprit, &subject);
        let is_validator = failure.program == Program::SpirvVal;
        let tool = self.validator.as_ref().filter(|_| is_validator).unwrap_or(&self.compiler);
        let pass = failure
            .pass
            .as_ref()
            .filter(|_| matches!(failure.kind, Kind::Crash | Kind::OutOfMemory));
        let words = tool.quote(&failure.message)
            + &pass
                .filter(|_| !failure.message.is_empty())
                .map(|pass| format!(" in pass '{pass}'"))
                .unwrap_or_default();
        let severity =
            if failure.kind == Kind::ValidatorTooOld { Severity::Warning } else { Severity::Error };
        let mut diagnostic = Diagnostic::new(severity, code, culprit.source_span(), message)
            .found_by(failure.program.source());
        let is_said =
            failure.kind != Kind::Crash && diagnostic.message.contains(clause(&failure.message));
        diagnostic.notes.extend((!is_said).then(|| words.clone()));
        diagnostic.notes.extend(advice);
        diagnostic
            .notes
            .extend(culprit.doubt.map(|doubt| format!("this place is a guess: {doubt}")));
        for (span, message) in &culprit.related {
            diagnostic = diagnostic.related(culprit.within.to_source(*span), message);
        }
        Fault {
            diagnostic,
            words,
            extension: extension(failure, culprit).map(str::to_owned),
            failure: failure.clone(),
            symptoms: crate::message::symptoms::read(&failure.message),
        }
    }

    /// The code, the message and a note on what to do.
    fn explain(
        &self,
        failure: &ToolMessage,
        culprit: &Culprit,
        subject: &str,
    ) -> (&'static str, String, Option<String>) {
        let (program, said) =
            (failure.program.name(), culprit.message.as_ref().unwrap_or(&failure.message));
        let bug = failure.program.is_compiler().then(|| BACKEND_BUG.to_owned());
        match failure.kind {
            Kind::Syntax { line, .. } => {
                let text = culprit.within.module.text();
                match newer_word(
                    text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default(),
                    self.compiler.version.major(),
                ) {
                    Some((word, since)) => (
                        "backend/too-old",
                        format!(
                            "{} is too old to read this file: `{}` came with LLVM {since}",
                            self.compiler,
                            abbreviate(word, LONGEST_NAME)
                        ),
                        Some("choose a newer one with --backend".to_owned()),
                    ),
                    None => ("syntax/parse", said.clone(), None),
                }
            }
            Kind::Verifier => {
                ("syntax/verifier", format!("{subject} is not valid IR: {}", clause(said)), None)
            }
            Kind::Fatal => explain_fatal(failure, culprit, subject),
            Kind::BrokenByBackend => (
                "backend/broken-ir",
                format!("the backend's own passes turn {subject} into invalid IR"),
                bug,
            ),
            Kind::Crash => ("backend/crash", format!("{program} crashes on {subject}"), bug),
            Kind::Timeout => (
                "backend/timeout",
                format!(
                    "{program} does not get past {subject} within {} s",
                    self.runner.limits.time.as_secs_f32()
                ),
                Some("--timeout raises the limit".to_owned()),
            ),
            Kind::OutOfMemory => {
                let limit =
                    self.runner.limits.memory.map(|bytes| {
                        format!("the limit is {} MiB; --memory raises it", bytes >> 20)
                    });
                (
                    "backend/out-of-memory",
                    format!("{program} runs out of memory on {subject}"),
                    limit,
                )
            }
            Kind::Flood => (
                "backend/output-limit",
                format!(
                    "{program} prints more than {} MiB for {subject}",
                    self.runner.limits.output >> 20
                ),
                bug,
            ),
            Kind::Invalid => (
                "backend/invalid-output",
                format!(
                    "{subject} becomes invalid SPIR-V for {}: {}",
                    self.target.environment,
                    clause(said)
                ),
                Some(format!(
                    "the IR is valid and {} reports nothing: the backend should have compiled or refused it",
                    self.compiler.program.name()
                )),
            ),
            Kind::ValidatorTooOld => (
                "backend/old-validator",
                "spirv-val is too old for this module, so the output is not validated".to_owned(),
                Some(Program::SpirvVal.remedy()),
            ),
        }
    }
}

fn explain_fatal(
    failure: &ToolMessage,
    culprit: &Culprit,
    subject: &str,
) -> (&'static str, String, Option<String>) {
    let said = failure.message.as_str();
    let valid = Some("the IR is valid, but this backend has no SPIR-V for it".to_owned());
    if let Some(extension) = extension(failure, culprit) {
        ("backend/missing-extension", format!("{subject} needs the extension {extension}"), None)
    } else if said.starts_with("cannot select") {
        ("backend/cannot-select", format!("the backend cannot select {subject}"), valid)
    } else if said.starts_with("unable to legalize") {
        ("backend/cannot-legalize", format!("the backend cannot legalize {subject}"), valid)
    } else if said.starts_with("Unable to meet SPIR-V requirements") {
        let message = format!(
            "{subject} needs a capability or a SPIR-V version that the target does not have"
        );
        ("backend/requirements", message, None)
    } else {
        ("backend/error", format!("the backend refuses {subject}: {}", clause(said)), None)
    }
}

fn extension<'a>(failure: &'a ToolMessage, culprit: &'a Culprit) -> Option<&'a str> {
    named_extension(&failure.message)
        .filter(|_| failure.kind == Kind::Fatal)
        .or(culprit.extension.as_deref())
}

pub(super) fn named_extension(message: &str) -> Option<&str> {
    static EXTENSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("SPV_[A-Z]+_[a-zA-Z0-9_]+").expect("valid pattern"));
    EXTENSION.find(message).map(|found| found.as_str())
}

/// What is to blame, as a noun phrase.
fn subject(culprit: &Culprit) -> String {
    let module = &culprit.within.module;
    let Some(step) = culprit.step else { return "this module".to_owned() };
    let whole = step_subject(module, step, culprit);
    match &culprit.ty {
        Some(ty) => format!("the type `{}` in {whole}", abbreviate(&ty.to_string(), LONGEST_NAME)),
        None => whole,
    }
}

fn step_subject(module: &Module, step: Step, culprit: &Culprit) -> String {
    let item = &module[step.item];
    let name = item
        .symbol
        .as_ref()
        .map(|symbol| format!("`{}`", abbreviate(&symbol.to_string(), LONGEST_NAME)));
    let name = name.unwrap_or_else(|| {
        if item.kind == ItemKind::ModuleAssembly { "module-level assembly" } else { "this line" }
            .to_owned()
    });
    if let Some((function, instruction)) = step.instruction(module) {
        let is_blamed =
            |operand: &&Operand| Some(module.absolute(step.item, operand.span)) == culprit.span;
        let result = instruction.result.map(|result| format!("%{}", function.local(result).name));
        return match instruction.operation.operands.iter().find(is_blamed) {
            Some(operand) => constant_subject(item, operand),
            None => operation_subject(item, &instruction.operation, result),
        };
    }
    match (step.part, &item.kind) {
        (Part::Parameter(index), ItemKind::Function(function)) => {
            format!("{} of {name}", parameter(function, index))
        }
        (Part::Attachment(_), _) => {
            format!(
                "the `!{}` of {name}",
                step.attachment(module).map_or("", |attachment| &attachment.name)
            )
        }
        (Part::Operand(index), _) => format!("`{}` in {name}", item.references[index]),
        (Part::Constant(span), ItemKind::Global(global)) => {
            let mut inner = None;
            global.initializer.iter().for_each(|all| {
                all.walk(&mut |each| inner = inner.or((each.span == span).then_some(each)))
            });
            match inner
                .filter(|operand| matches!(operand.value, Value::Expression(_) | Value::Global(_)))
            {
                Some(operand) => {
                    format!("{} in the initializer of {name}", constant_subject(item, operand))
                }
                None => format!("the initializer of {name}"),
            }
        }
        _ => name,
    }
}

fn parameter(function: &Function, index: usize) -> String {
    format!("the parameter `%{}`", function.local(function.parameters[index].local).name)
}

fn constant_subject(item: &Item, operand: &Operand) -> String {
    match &operand.value {
        Value::Expression(operation) if operation.opcode == Opcode::AddrSpaceCast => {
            operation_subject(item, operation, None)
        }
        Value::Expression(operation) => format!("the constant `{}`", operation.opcode.keyword()),
        _ => format!("the address of {}", quote(item, operand)),
    }
}

fn operation_subject(item: &Item, operation: &Operation, result: Option<String>) -> String {
    let first = operation.operands.first();
    let spaces =
        first.and_then(|source| source.ty.address_space()).zip(operation.ty.address_space());
    match (first, &operation.detail, spaces) {
        (Some(callee), Detail::Call(_), _) => match callee.value {
            Value::InlineAssembly => "this inline assembly".to_owned(),
            Value::Global(_) => format!("the call to {}", quote(item, callee)),
            _ => format!("the call through {}", quote(item, callee)),
        },
        (Some(source), _, Some((from, to))) if operation.opcode == Opcode::AddrSpaceCast => {
            format!("the cast of {} from {from} to {to}", quote(item, source))
        }
        (_, detail, _) => {
            let mut words = operation.opcode.keyword().to_owned();
            if let Detail::Memory(spirv_lens_llvm::Memory { operation: Some(span), .. }) = detail {
                words = format!("{words} {}", &item.text[*span]);
            }
            result.map_or_else(
                || format!("this `{words}`"),
                |result| format!("`{} = {words}`", abbreviate(&result, LONGEST_NAME)),
            )
        }
    }
}

fn quote(item: &Item, operand: &Operand) -> String {
    match operand.value {
        Value::Expression(_) => "a constant expression".to_owned(),
        _ => format!("`{}`", abbreviate(&item.text[operand.span], LONGEST_NAME)),
    }
}

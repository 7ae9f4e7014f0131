//! Says what a located failure means.
use spirv_lens_base::Target;
use spirv_lens_llvm::with_line_feeds;

use super::culprit::Culprit;
use super::newer::newer_word;
use super::subject::{quoted, subject};
use crate::backend::Backend;
use crate::fault::{Code, Fault, unsupported};
use crate::message::{Cause, Guilty, Kind, Refusal, Stage, ToolMessage, clause};
use crate::tools::Program;

/// Puts the failure and its culprit into words.
pub(super) fn fault(backend: &Backend, failure: &ToolMessage, culprit: &Culprit) -> Fault {
    let extension = failure.wanted_extension().or(culprit.extension.as_deref());
    let (code, mut message) = explain(backend, failure, culprit, extension);
    let cause = known_cause(backend, failure, culprit, code);
    if let Some(cause) = cause {
        tracing::debug!("the cause is `{}`", cause.name);
        message = format!("{}: {}", outcome(backend, failure, culprit), cause.why);
    }

    let mut words = tools_words(backend, failure);
    if culprit.is_intermittent {
        // A rule that explains the fault keeps only the tool's words, so they say it too.
        message += ", in some runs only";
        words += ", in some runs only";
    }
    let remedy = older_version(backend, failure).or(cause.map(|cause| cause.remedy.clone()));
    let mut notes = Vec::from_iter(remedy);
    let names_a_pass = matches!(failure.kind, Kind::Crash | Kind::BadMachineCode);
    if names_a_pass || !failure.is_repeated_in(&message) {
        notes.push(words.clone());
    }
    if cause.is_none() {
        notes.extend(advice(backend, failure, code));
    }
    if let Some(doubt) = culprit.doubt {
        notes.push(format!("this place is a guess: {doubt}"));
    }

    let mut fault = Fault::new(code, culprit.source_span(), message, failure, words);
    fault.extension = extension.map(str::to_owned);
    fault.is_intermittent = culprit.is_intermittent;
    fault.diagnostic.notes = notes;
    if let Some(cause) = cause {
        fault.diagnostic.code = unsupported(cause.family);
    }
    for (span, label) in &culprit.related {
        fault.diagnostic = fault.diagnostic.related(culprit.within.to_source(*span), label);
    }
    fault
}

/// If the output has a later version of SPIR-V than the environment takes, the triple that mends it.
fn older_version(backend: &Backend, failure: &ToolMessage) -> Option<String> {
    let emitted = failure.validator.refused_version?;
    let Target { triple, environment, .. } = &backend.target;
    let newest = environment.version();
    let program = backend.compiler.program;
    let mismatch = format!(
        "{} emits SPIR-V {emitted}, and {environment} takes at most {newest}",
        program.name()
    );
    Some(match triple.with_version(newest) {
        _ if program == Program::Translator => mismatch,
        Some(older) if older == *triple => format!("{mismatch}, which the triple asks for already"),
        Some(older) => format!("{mismatch}: use the triple `{older}`"),
        None => format!("{mismatch}, for which the backend has no triple"),
    })
}

fn known_cause(
    backend: &Backend,
    failure: &ToolMessage,
    culprit: &Culprit,
    code: Code,
) -> Option<&'static Cause> {
    let is_about_valid_ir = matches!(failure.kind.stage(), Stage::Backend | Stage::Validator);
    if !is_about_valid_ir || matches!(code, Code::MissingExtension | Code::OldValidator) {
        return None;
    }
    let module = &culprit.within.module;
    let guilty = match culprit.certain_step() {
        Some(step) if let Some((_, it)) = step.instruction(module) => {
            Guilty::Instruction(&it.operation)
        }
        Some(step) if module[step.item].is_definition() => Guilty::Function,
        _ => Guilty::Other,
    };
    Cause::of(failure, guilty, module.is_shader(&backend.target.triple))
}

/// What happens to the culprit, to stand before a colon and its cause.
fn outcome(backend: &Backend, failure: &ToolMessage, culprit: &Culprit) -> String {
    let subject = subject(culprit);
    match failure.kind {
        Kind::Invalid => {
            format!("{subject} becomes invalid SPIR-V for {}", backend.target.environment)
        }
        Kind::Fatal => format!("the backend refuses {subject}"),
        Kind::Crash => format!("{} crashes on {subject}", failure.program.name()),
        _ => format!("the backend fails on {subject}"),
    }
}

/// The code and the message. `extension` is the one that cures the failure.
fn explain(
    backend: &Backend,
    failure: &ToolMessage,
    culprit: &Culprit,
    extension: Option<&str>,
) -> (Code, String) {
    let subject = subject(culprit);
    let program = failure.program.name();
    let limits = backend.runner.limits;
    let said = culprit.message.as_ref().unwrap_or(&failure.text);
    match failure.kind {
        Kind::Syntax { line, .. } => match explain_too_old(backend, culprit, line) {
            Some(message) => (Code::TooOld, message),
            None => (Code::Parse, said.clone()),
        },
        Kind::Verifier => (Code::Verifier, format!("{subject} is not valid IR: {}", clause(said))),
        Kind::Fatal if let Some(extension) = extension => {
            (Code::MissingExtension, format!("{subject} needs the extension {extension}"))
        }
        Kind::Fatal => explain_refusal(failure, &subject),
        Kind::BrokenByBackend => {
            (Code::BrokenIr, format!("the backend's own passes turn {subject} into invalid IR"))
        }
        Kind::BadMachineCode => {
            let message = format!(
                "the backend's own passes turn {subject} into bad machine code: {}",
                failure.clause()
            );
            (Code::BrokenIr, message)
        }
        Kind::Crash => (Code::Crash, format!("{program} crashes on {subject}")),
        Kind::Timeout => {
            let seconds = limits.time.as_secs_f32();
            let verb = if culprit.step.is_some() { "get past" } else { "finish" };
            (Code::Timeout, format!("{program} does not {verb} {subject} within {seconds} s"))
        }
        Kind::OutOfMemory => {
            (Code::OutOfMemory, format!("{program} runs out of memory on {subject}"))
        }
        Kind::Flood => {
            let most = limits.output_in_mebibytes();
            (Code::OutputLimit, format!("{program} prints more than {most} MiB for {subject}"))
        }
        Kind::Invalid => {
            let environment = &backend.target.environment;
            let message =
                format!("{subject} becomes invalid SPIR-V for {environment}: {}", clause(said));
            (Code::InvalidOutput, message)
        }
        Kind::ValidatorTooOld => {
            let message = "spirv-val is too old for this module, so the output is not validated";
            (Code::OldValidator, message.to_owned())
        }
    }
}

/// `None` unless the line has a word from after the compiler's release.
fn explain_too_old(backend: &Backend, culprit: &Culprit, line: u32) -> Option<String> {
    let compiler = &backend.compiler;
    let text = culprit.within.module.text();
    let text = with_line_feeds(&text);
    let line = text.lines().nth((line as usize).saturating_sub(1))?;
    let (word, release) = newer_word(line, compiler.version.major())?;
    let word = quoted(word);
    Some(format!("{compiler} is too old to read this file: {word} came with LLVM {release}"))
}

fn explain_refusal(failure: &ToolMessage, subject: &str) -> (Code, String) {
    match failure.refusal {
        Some(Refusal::CannotSelect) => {
            (Code::CannotSelect, format!("the backend cannot select {subject}"))
        }
        Some(Refusal::CannotLegalize) => {
            (Code::CannotLegalize, format!("the backend cannot legalize {subject}"))
        }
        Some(Refusal::Requirements) => {
            let message = format!(
                "{subject} needs a capability or a SPIR-V version that the target does not have"
            );
            (Code::Requirements, message)
        }
        None => (Code::OtherError, format!("the backend refuses {subject}: {}", failure.clause())),
    }
}

/// A note on whose fault it is, or on what to do.
fn advice(backend: &Backend, failure: &ToolMessage, code: Code) -> Option<String> {
    Some(match code {
        Code::TooOld => "choose a newer one with --backend".to_owned(),
        Code::CannotSelect | Code::CannotLegalize => {
            "the IR is valid, but this backend has no SPIR-V for it".to_owned()
        }
        Code::BrokenIr if failure.kind == Kind::BadMachineCode => {
            "the IR is valid, so this is a bug in the backend; -verify-machineinstrs looks for it"
                .to_owned()
        }
        Code::BrokenIr | Code::Crash | Code::OutputLimit if failure.program.is_compiler() => {
            "the IR is valid, so this is a bug in the backend".to_owned()
        }
        Code::Timeout => "--timeout raises the limit".to_owned(),
        Code::OutOfMemory => {
            let most = backend.runner.limits.memory_in_mebibytes()?;
            format!("the limit is {most} MiB; --memory raises it")
        }
        Code::InvalidOutput if failure.validator.refused_version.is_some() => return None,
        Code::InvalidOutput if failure.is_about_linkage() && backend.target.triple.is_vulkan() => {
            "a Vulkan shader needs an entry point, and can neither import nor export; a module \
             that is linked later has `library` as the stage in its triple"
                .to_owned()
        }
        Code::InvalidOutput => format!(
            "the IR is valid and {} reports nothing: the backend should have compiled or \
             refused it",
            backend.compiler.program.name()
        ),
        Code::OldValidator => Program::SpirvVal.remedy(),
        _ => return None,
    })
}

/// What the tool said, as a note. For a crash or bad machine code it has the pass too.
fn tools_words(backend: &Backend, failure: &ToolMessage) -> String {
    let tool = match &backend.validator {
        Some(validator) if failure.program == Program::SpirvVal => validator,
        _ => &backend.compiler,
    };
    if failure.kind == Kind::BadMachineCode {
        let words = tool.quote(&format!("Bad machine code: {}", failure.text));
        return match &failure.checked_pass {
            Some(pass) => format!("{words}, after pass '{pass}'"),
            None => words,
        };
    }
    let words = tool.quote(&failure.text);
    match &failure.pass {
        Some(pass) if failure.kind == Kind::Crash => format!("{words} in pass '{pass}'"),
        _ => words,
    }
}

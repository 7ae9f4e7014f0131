//! Reads the messages of llc, clang and the translator.

use spirv_lens_base::Symptom;
use spirv_lens_llvm::Name;

use super::crash;
use super::outline::Outline;
use super::tool_message::{Kind, Refusal, ToolMessage};
use crate::mir;
use crate::patterns::patterns;
use crate::process::{Ending, Finished};
use crate::tools::Program;

/// How each error that we know starts.
const REFUSALS: [(&str, Refusal); 3] = [
    ("cannot select", Refusal::CannotSelect),
    ("unable to legalize", Refusal::CannotLegalize),
    ("Unable to meet SPIR-V requirements", Refusal::Requirements),
];
/// After these words comes the machine instruction that the error is about.
const BEFORE_INSTRUCTION: [&str; 2] = ["cannot select: ", "unable to legalize instruction: "];
/// How a line starts on which the verifier prints a value.
const VALUE_STARTS: [&str; 4] = [" ", "ptr ", "label ", "!"];

patterns! {
    /// `<stdin>:3:7: error: expected type`
    SYNTAX = r"<stdin>:([0-9]+):([0-9]+): error: (.*)";
    /// What clang and llvm-as print before the verifier's complaint.
    UNVERIFIED = r"invalid LLVM IR input: |does not verify as correct!\n";
    /// The first complaint of the machine verifier, and the function that it is about.
    BAD_MACHINE_CODE = r"(?m)^\*\*\* Bad machine code: (.*) \*\*\*\r?\n- function: +([^\r\n]*)";
    /// The head of the dump that comes before that complaint.
    AFTER_PASS = r"(?m)^# After ([^\r\n]*)";
    /// `LLVM ERROR: cannot select: …`, or the same in clang's words.
    FATAL = r"(?:LLVM ERROR|error in backend): (.*)";
    /// The end of such an error.
    IN_FUNCTION = r" \(in function: (.*)\)$";
    /// `llc: error: <unknown>:0:0: in function f void (): …`. All but `error:` may be absent.
    UNSUPPORTED = concat!(
        r"(?m)^(?:[^ \n]+: )?error: (?:.*:[0-9]+:[0-9]+: )?",
        r"(?:in function (?<function>[^ \n]+) .*\): )?(?<text>.*)",
    );
    /// `InvalidBitWidth: …`, which may go on in an indented line.
    TRANSLATOR = r"(?m)^[A-Z][a-z]+[A-Z][a-zA-Z0-9]*: (?:Invalid SPIR-V module: )?(.*(?:\n .+)?)";
    /// `Running pass 'Legalizer' on function '@f'`, in the report of a crash.
    RUNNING_PASS = r#"Running pass ['"]([^'"\n]*)['"] on (?:function ['"]@?(.*)['"]|module)"#;
    /// The ways to refuse a command line. Each has one group, for the reason.
    REFUSED_OPTION = concat!(
        r"^(Unknown extension '.*') was specified",
        r"|^[^ \n]+(?: \(LLVM option parsing\))?: (?:",
        r"for the .* option: (.*)",
        r"|(Unknown command line argument [^ ]*)\.",
        r"|error: (unable to get target.*))",
    );
}

/// Reads a run that has failed.
pub(crate) fn read_compiler(program: Program, run: &Finished) -> ToolMessage {
    let mut message = crash::past_limit(program, run)
        .or_else(|| read_error(program, &run.stderr))
        .unwrap_or_else(|| crash::read(program, run));
    // Passes nest, and the last one that is listed is the innermost.
    if let Some(running) = RUNNING_PASS.captures_iter(&run.stderr).last() {
        message.pass = Some(running[1].to_owned());
        if message.kind == Kind::Crash && &running[1] == "SPIRV module analysis" {
            message.symptoms.push(Symptom::LateCrash);
        }
        if message.function.is_none() {
            message.function =
                running.get(2).map(|name| name.as_str().trim_matches('"').to_owned());
        }
    }
    message
}

/// Why the compiler refused its command line, if it did.
pub(crate) fn refused_option(run: &Finished) -> Option<String> {
    if !matches!(run.ending, Ending::Exited(1..)) {
        return None;
    }
    let found = REFUSED_OPTION.captures(run.stderr.lines().next()?)?;
    let reason = found.iter().skip(1).flatten().next()?;
    Some(reason.as_str().to_owned())
}

/// Whether the run has failed with a message that can have a line and a column in it.
pub(crate) fn may_name_a_place(program: Program, run: &Finished) -> bool {
    !run.has_succeeded() && (program == Program::SpirvAs || run.stderr.contains("<stdin>:"))
}

/// `None` if the tool has not reported an error on purpose.
pub(super) fn read_error(program: Program, stderr: &str) -> Option<ToolMessage> {
    if let Some(found) = SYNTAX.captures(stderr) {
        let line = found[1].parse().unwrap_or(1);
        let column = found[2].parse().unwrap_or(1);
        return Some(ToolMessage::new(program, Kind::Syntax { line, column }, &found[3]));
    }
    if let Some((kind, complaints)) = find_verifier_output(stderr) {
        return Some(read_verifier(program, kind, complaints));
    }
    // Its `LLVM ERROR` only counts the complaints.
    if let Some(found) = BAD_MACHINE_CODE.captures(stderr) {
        let mut message = ToolMessage::new(program, Kind::BadMachineCode, &found[1]);
        message.function = Some(found[2].to_owned());
        message.checked_pass = AFTER_PASS.captures(stderr).map(|pass| pass[1].to_owned());
        return Some(message);
    }
    if let Some(found) = FATAL.captures(stderr) {
        let text = found[1].trim_end();
        let mut message = read_fatal(program, &IN_FUNCTION.replace(text, ""));
        message.function = IN_FUNCTION.captures(text).map(|name| name[1].to_owned());
        return Some(message);
    }
    if let Some(found) = UNSUPPORTED.captures(stderr) {
        let mut message = read_fatal(program, &found["text"]);
        message.function = found.name("function").map(|name| name.as_str().to_owned());
        return Some(message);
    }
    if program == Program::Translator
        && let Some(found) = TRANSLATOR.captures(stderr)
    {
        return Some(read_fatal(program, &found[1].replace('\n', "")));
    }
    None
}

/// Whether LLVM's verifier has rejected the input or the work of a pass, and what it printed.
fn find_verifier_output(stderr: &str) -> Option<(Kind, &str)> {
    if let Some(preamble) = UNVERIFIED.find(stderr) {
        return Some((Kind::Verifier, &stderr[preamble.end()..]));
    }
    if stderr.contains("input module cannot be verified") || stderr.contains("Broken module found")
    {
        let passes_have_begun = RUNNING_PASS.is_match(stderr);
        let kind = if passes_have_begun { Kind::BrokenByBackend } else { Kind::Verifier };
        return Some((kind, stderr));
    }
    if stderr.contains("Broken function found") {
        return Some((Kind::BrokenByBackend, stderr));
    }
    None
}

/// Reads the first complaint of the verifier, and the values under it:
///
/// ```text
/// Instruction does not dominate all uses!
///   %a = add i32 %x, 1
///   %b = mul i32 %a, 2
/// ```
fn read_verifier(program: Program, kind: Kind, complaints: &str) -> ToolMessage {
    let mut lines = complaints.lines().filter(|line| !line.is_empty());
    let mut message = ToolMessage::new(program, kind, lines.next().unwrap_or_default());
    let printed = &mut message.printed;
    for value in lines.take_while(|line| VALUE_STARTS.iter().any(|start| line.starts_with(start))) {
        if value.starts_with("  ") {
            printed.instructions.push(Outline::of(value));
        } else if printed.global.is_none() {
            printed.global = value.split_once(" @").map(|(_, name)| Name::parse(name));
        }
    }
    message
}

fn read_fatal(program: Program, text: &str) -> ToolMessage {
    let mut message = ToolMessage::new(program, Kind::Fatal, text);
    let known = REFUSALS.iter().find(|(start, _)| message.text.starts_with(start));
    message.refusal = known.map(|&(_, refusal)| refusal);
    message.register = read_register(&message.text).map(str::to_owned);
    message
}

/// `%9` for `cannot select: %9:iid(s32) = G_ADD …`.
fn read_register(text: &str) -> Option<&str> {
    let instruction = BEFORE_INSTRUCTION.iter().find_map(|start| text.strip_prefix(start))?;
    mir::Instruction::parse(instruction)?.register
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(stderr: &str) -> ToolMessage {
        let run =
            Finished { ending: Ending::Exited(1), stdout: Vec::new(), stderr: stderr.to_owned() };
        read_compiler(Program::Llc, &run)
    }

    #[test]
    fn reads_what_cannot_be_selected() {
        let message = read("LLVM ERROR: cannot select: %9:iid(s32) = G_ADD %1 (in function: f)\n");
        assert_eq!(message.refusal, Some(Refusal::CannotSelect));
        assert_eq!(message.register.as_deref(), Some("%9"));
        assert_eq!(message.function.as_deref(), Some("f"));
    }

    #[test]
    fn a_failure_recurs_with_other_registers() {
        let first = read("LLVM ERROR: cannot select: %9:iid(s32) = G_ADD %1");
        assert!(first.recurs_as(&read("LLVM ERROR: cannot select: %4:iid(s32) = G_ADD %2")));
        assert!(first.recurs_as(&read("LLVM ERROR: cannot select: %9:id(s32) = G_ADD %1")));
        assert!(!first.recurs_as(&read("LLVM ERROR: cannot select: %9:iid(s32) = G_MUL %1")));
    }
}

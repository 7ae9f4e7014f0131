//! Reads the messages of spirv-val, spirv-as and spirv-link.

use spirv_lens_base::SpirvVersion;
use spirv_lens_spirv::{Binary, Operand};

use super::compiler::read_compiler;
use super::tool_message::{Kind, ToolMessage, ValidatorClues};
use super::{crash, ids};
use crate::patterns::patterns;
use crate::process::Finished;
use crate::tools::Program;

patterns! {
    /// `error: line 12: …`, which may go on in the next line unless that is indented.
    VALIDATOR_ERROR = r"error: (?:line (?<line>[0-9]+): )?(?<text>.*(?:\n[^ \n].*)?)";
    /// The place of an instruction that cannot be decoded.
    AT_WORD = r"starting at word ([0-9]+)";
    /// `Invalid capability operand: 6033`
    UNKNOWN_NUMBER =
        r"^Invalid (?:opcode|[a-zA-Z -]+ operand|extended instruction number): ([0-9]+)";
    /// `Invalid SPIR-V binary version 1.4 for target environment …`
    REFUSED_VERSION = r"^Invalid SPIR-V binary version ([0-9]+\.[0-9]+) for target";
    /// `member 1 at offset 4 is not aligned to 16`
    MEMBER_OFFSET = "[Mm]ember ([0-9]+).* offset ";
    /// A word that may be an opcode. spirv-val writes some with their `Op` and some without.
    OPCODE = r"\b(?:Op)?([A-Z][a-zA-Z]+)\b";
    /// `error: 3: 14: …`, with the line and the column.
    ASSEMBLER_ERROR = "^error: ([0-9]+): ([0-9]+): (.*)";
    /// The symbol in `Unresolved external reference to "scale"`.
    QUOTED = r#""([^"]*)""#;
}

/// Reads a run of spirv-val that has failed. `binary` is its input, if we can decode that.
pub(crate) fn read_validator(run: &Finished, binary: Option<&Binary>) -> ToolMessage {
    let found = match VALIDATOR_ERROR.captures(&run.stderr) {
        Some(found) if run.has_exited() => found,
        _ => return crash::read(Program::SpirvVal, run),
    };
    let text = &found["text"];
    let line = found.name("line").and_then(|line| line.as_str().parse().ok());
    let is_too_old = binary.is_some_and(|binary| validator_is_too_old(text, binary));
    let kind = if is_too_old { Kind::ValidatorTooOld } else { Kind::Invalid };

    let mut message = ToolMessage::new(Program::SpirvVal, kind, text);
    message.validator = ValidatorClues {
        instruction: blamed_instruction(text, line, binary),
        ids: ids::read(&message.text),
        misplaced_member: misplaced_member(&message.text),
        is_about_dominance: message.text.contains("does not dominate its use"),
        is_about_execution_mode: message.text.contains("execution mode"),
        refused_version: refused_version(&message.text),
        forbidden_opcodes: forbidden_opcodes(&message.text),
    };
    message
}

/// Reads a run of spirv-as that has failed.
pub(crate) fn read_assembler(run: &Finished) -> ToolMessage {
    let found = match ASSEMBLER_ERROR.captures(&run.stderr) {
        Some(found) if run.has_exited() => found,
        _ => return crash::read(Program::SpirvAs, run),
    };
    let line = found[1].parse().unwrap_or(1);
    let column = found[2].parse().unwrap_or(1);
    ToolMessage::new(Program::SpirvAs, Kind::Syntax { line, column }, &found[3])
}

/// Reads a run of spirv-link that has failed. Its errors have the form of a compiler's.
pub(crate) fn read_linker(program: Program, run: &Finished) -> ToolMessage {
    let mut message = read_compiler(program, run);
    message.symbols = QUOTED.captures_iter(&message.text).map(|name| name[1].to_owned()).collect();
    message
}

fn blamed_instruction(text: &str, line: Option<usize>, binary: Option<&Binary>) -> Option<usize> {
    // spirv-val's "line" counts instructions from 1, and is 0 for the module as a whole.
    let by_line = line.and_then(|line| line.checked_sub(1));
    let Some(binary) = binary else { return by_line };
    let word = AT_WORD.captures(text).and_then(|found| found[1].parse().ok());
    let by_word = word.and_then(|word| binary.position_of_word(word));
    let index = by_word.or(by_line)?;
    if index < binary.instructions.len() { Some(index) } else { None }
}

fn refused_version(text: &str) -> Option<SpirvVersion> {
    SpirvVersion::parse(&REFUSED_VERSION.captures(text)?[1])
}

fn misplaced_member(text: &str) -> Option<u64> {
    MEMBER_OFFSET.captures(text)?[1].parse().ok()
}

/// Reads "…callgraph contains function %f, which cannot be used with the current execution model:
/// OpKill requires Fragment execution model".
fn forbidden_opcodes(text: &str) -> Option<Vec<String>> {
    if !text.contains("callgraph contains function") {
        return None;
    }
    let reason = text.split_once(':').map_or("", |(_, reason)| reason);
    Some(OPCODE.captures_iter(reason).map(|found| found[1].to_owned()).collect())
}

/// Whether spirv-val stumbled over its own command line, or over a number that our grammar knows.
fn validator_is_too_old(text: &str, binary: &Binary) -> bool {
    if text.starts_with("Unrecognized target env") {
        return true;
    }
    let Some(found) = UNKNOWN_NUMBER.captures(text) else { return false };
    let Ok(number) = found[1].parse::<u32>() else { return false };
    if text.starts_with("Invalid opcode") {
        let mut known = binary.instructions.iter().filter_map(|instruction| instruction.op());
        return known.any(|op| op as u32 == number);
    }
    let mut operands = binary.instructions.iter().flat_map(|instruction| &instruction.operands);
    operands.any(|operand| match operand {
        Operand::Enumerant(_, value) => *value == number,
        Operand::Opcode(opcode) => opcode.number == number,
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::Ending;

    fn failed(stderr: &str) -> Finished {
        Finished { ending: Ending::Exited(1), stdout: Vec::new(), stderr: stderr.to_owned() }
    }

    #[test]
    fn renames_each_spelling_of_an_id() {
        let run = failed("error: line 3: <id> '1[%1]'s type, '2[%2]', ID <3> and function (4)\n");
        let message = read_validator(&run, None);
        assert_eq!(message.validator.instruction, Some(2));
        assert_eq!(
            message.with_names(|mention| Some(format!("%v{}", mention.id.0))),
            "`%v1`'s type, `%v2`, `%v3` and function `%v4`"
        );
    }

    #[test]
    fn a_name_tells_neither_the_topic_nor_a_symptom() {
        let read = |name: &str| {
            let stderr = format!(
                "error: line 3: OpStore Pointer <id> '1[%{name}]'s type does not match \"{name}\"\n"
            );
            let message = read_validator(&failed(&stderr), None);
            (message.restated(|_| Some(format!("%{name}"))).topic, message.symptoms)
        };
        for name in ["p", "extension", "BuiltIn", "constructor", "function", "Int64"] {
            assert_eq!(read(name), (None, Vec::new()), "{name}");
        }
    }

    #[test]
    fn reads_the_symbols_of_the_linker() {
        let run = failed("error: 0: Unresolved external reference to \"scale\".\n");
        assert_eq!(read_linker(Program::SpirvLink, &run).symbols, ["scale"]);
    }
}

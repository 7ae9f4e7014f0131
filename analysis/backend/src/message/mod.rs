//! Reads how a tool failed, and decides whether two failures are the same.

pub(crate) mod symptoms;

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::abbreviate;
use spirv_lens_spirv::{Binary, Operand};

use crate::Program;
use crate::process::{Ending, Finished};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ToolMessage {
    pub program: Program,
    pub kind: Kind,
    /// The tool's own words, on one line.
    pub message: String,
    /// The values that LLVM's verifier printed under its message.
    pub values: Vec<String>,
    pub function: Option<String>,
    pub pass: Option<String>,
    /// The output instruction that spirv-val blames.
    pub instruction: Option<usize>,
    /// Where in their pages the top frames of a crash are, which address randomisation does not
    /// change.
    pub frames: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Both from 1; the column counts bytes.
    Syntax {
        line: u32,
        column: u32,
    },
    /// The input is not valid IR.
    Verifier,
    /// The input was valid, and the backend's own passes made it invalid.
    BrokenByBackend,
    /// An error that the backend reports on purpose.
    Fatal,
    Crash,
    Timeout,
    OutOfMemory,
    Flood,
    Invalid,
    /// spirv-val does not know something that is valid SPIR-V.
    ValidatorTooOld,
}

/// What a module goes through, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Parser,
    Verifier,
    Backend,
    Validator,
}

impl Kind {
    pub fn stage(self) -> Stage {
        match self {
            Self::Syntax { .. } => Stage::Parser,
            Self::Verifier => Stage::Verifier,
            Self::Invalid | Self::ValidatorTooOld => Stage::Validator,
            _ => Stage::Backend,
        }
    }
}

const LONGEST_MESSAGE: usize = 1000;
/// Enough to get past the signal handler and into the code that crashed.
const FRAMES_COMPARED: usize = 6;
/// A stack this deep has overflowed, and its top differs from run to run.
const OVERFLOWED_FRAMES: usize = 200;

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)+) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("valid pattern"));)+
    };
}

patterns! {
    SYNTAX = r"<stdin>:([0-9]+):([0-9]+): error: (.*)";
    FATAL = r"(?:LLVM ERROR|error in backend): (.*)";
    UNVERIFIED = r"invalid LLVM IR input: |does not verify as correct!\n";
    TRANSLATOR = r"(?m)^[A-Z][a-z]+[A-Z][a-zA-Z0-9]*: (?:Invalid SPIR-V module: )?(.*(?:\n .+)?)";
    UNSUPPORTED = r"(?m)^(?:[^ \n]+: )?error: (?:.*:[0-9]+:[0-9]+: )?(?:in function ([^ \n]+) .*\): )?(.*)";
    ASSERTION = r"(?m)Assertion .*|^.*\nUNREACHABLE executed.*|^terminate called .*";
    IN_FUNCTION = r" \(in function: (.*)\)$";
    RUNNING = r#"Running pass ['"]([^'"\n]*)['"] on (?:function ['"]@?(.*)['"]|module)"#;
    FRAME = r"(?m)^ *#?[0-9]+ .*0x[0-9a-fA-F]*([0-9a-fA-F]{3})(?: |$)";
    REFUSED = r"^(Unknown extension '.*') was specified|^[^ \n]+(?: \(LLVM option parsing\))?: (?:for the .* option: (.*)|(Unknown command line argument [^ ]*)\.|error: (unable to get target.*))";
    VALIDATOR = r"error: (?:line ([0-9]+): )?(.*(?:\n[^ \n].*)?)";
    AT_WORD = r"starting at word ([0-9]+)";
    UNKNOWN_TO_VALIDATOR = r"^Invalid (?:opcode|[a-zA-Z -]+ operand|extended instruction number): ([0-9]+)";
    QUOTED = r#""([^"]*)""#;
    INCIDENTAL = r"'[0-9]+\[[^\]]*\]'|[%!][-a-zA-Z0-9_.]+|0x[0-9a-f]+| [0-9]+";
}

impl ToolMessage {
    pub fn new(program: Program, kind: Kind, message: impl AsRef<str>) -> Self {
        let message = abbreviate(message.as_ref().trim(), LONGEST_MESSAGE).replace('\n', " ");
        let (values, function, pass, instruction, frames) = Default::default();
        Self { program, kind, message, values, function, pass, instruction, frames }
    }

    /// Why the compiler refused its command line, if it did.
    pub fn refused_option(run: &Finished) -> Option<String> {
        let first =
            run.stderr.lines().next().filter(|_| matches!(run.ending, Ending::Exited(1..)))?;
        REFUSED
            .captures(first)?
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map(|cause| cause.as_str().to_owned())
    }

    pub fn of_compiler(program: Program, run: &Finished) -> Self {
        let stderr = run.stderr.as_str();
        let mut failure =
            Self::past_limit(program, run).unwrap_or_else(|| Self::read_compiler(program, run));
        if let Some(running) = RUNNING.captures_iter(stderr).last() {
            failure.pass = Some(running[1].to_owned());
            failure.function = failure
                .function
                .or(running.get(2).map(|name| name.as_str().trim_matches('"').to_owned()));
        }
        failure
    }

    fn read_compiler(program: Program, run: &Finished) -> Self {
        let stderr = run.stderr.as_str();
        let new = |kind: Kind, message: &str| Self::new(program, kind, message);
        if let Some(found) = SYNTAX.captures(stderr) {
            let [line, column] = [1, 2].map(|group| found[group].parse().unwrap_or(1));
            new(Kind::Syntax { line, column }, &found[3])
        } else if let Some(found) = UNVERIFIED.find(stderr) {
            Self::of_verifier(program, Kind::Verifier, &stderr[found.end()..])
        } else if stderr.contains("input module cannot be verified")
            || stderr.contains("Broken module found")
        {
            let broken_later = RUNNING.is_match(stderr);
            Self::of_verifier(
                program,
                if broken_later { Kind::BrokenByBackend } else { Kind::Verifier },
                stderr,
            )
        } else if stderr.contains("Broken function found") {
            Self::of_verifier(program, Kind::BrokenByBackend, stderr)
        } else if let Some(found) = FATAL.captures(stderr) {
            let message = found[1].trim_end();
            let function = IN_FUNCTION.captures(message).map(|name| name[1].to_owned());
            Self { function, ..new(Kind::Fatal, &IN_FUNCTION.replace(message, "")) }
        } else if let Some(found) = UNSUPPORTED.captures(stderr) {
            Self {
                function: found.get(1).map(|name| name.as_str().to_owned()),
                ..new(Kind::Fatal, &found[2])
            }
        } else if let Some(found) =
            TRANSLATOR.captures(stderr).filter(|_| program == Program::Translator)
        {
            new(Kind::Fatal, &found[1].replace("\n", ""))
        } else {
            Self::crash(program, run)
        }
    }

    /// The verifier prints each complaint, then the values that it is about. This reads the first.
    fn of_verifier(program: Program, kind: Kind, stderr: &str) -> Self {
        let mut lines = stderr.lines().filter(|line| !line.is_empty());
        let failure = Self::new(program, kind, lines.next().unwrap_or_default());
        let is_value =
            |line: &&str| [" ", "ptr ", "label ", "!"].iter().any(|start| line.starts_with(start));
        Self { values: lines.take_while(is_value).map(str::to_owned).collect(), ..failure }
    }

    pub fn of_validator(run: &Finished, output: Option<&Binary>) -> Self {
        let Some(found) =
            VALIDATOR.captures(&run.stderr).filter(|_| matches!(run.ending, Ending::Exited(_)))
        else {
            return Self::of_other(Program::SpirvVal, run);
        };
        let message = &found[2];
        // Its "line" counts instructions from 1, and is 0 for the module as a whole.
        let by_line = || found.get(1)?.as_str().parse::<usize>().ok()?.checked_sub(1);
        let by_word = AT_WORD
            .captures(message)
            .and_then(|word| output?.position_of_word(word[1].parse().ok()?));
        let instruction = by_word
            .or_else(by_line)
            .filter(|&index| output.is_none_or(|output| index < output.instructions.len()));
        let kind = if output.is_some_and(|output| validator_is_too_old(message, output)) {
            Kind::ValidatorTooOld
        } else {
            Kind::Invalid
        };
        Self { instruction, ..Self::new(Program::SpirvVal, kind, message) }
    }

    /// Of a run that has ended with no message of the tool's own.
    pub fn of_other(program: Program, run: &Finished) -> Self {
        Self::past_limit(program, run).unwrap_or_else(|| Self::crash(program, run))
    }

    /// The message, to stand after a colon.
    pub fn clause(&self) -> &str {
        clause(&self.message)
    }

    /// The symbols that spirv-link names, as in `Unresolved external reference to "scale"`.
    pub fn quoted_symbols(&self) -> Vec<String> {
        QUOTED.captures_iter(&self.message).map(|found| found[1].to_owned()).collect()
    }

    fn past_limit(program: Program, run: &Finished) -> Option<Self> {
        let out_of_memory = ["LLVM ERROR: out of memory", "std::bad_alloc"]
            .iter()
            .any(|words| run.stderr.contains(words));
        let kind = match run.ending {
            Ending::TimedOut => Kind::Timeout,
            Ending::Flooded => Kind::Flood,
            Ending::Killed(_) if out_of_memory => Kind::OutOfMemory,
            _ => return None,
        };
        Some(Self::new(program, kind, ""))
    }

    fn crash(program: Program, run: &Finished) -> Self {
        let message = match (ASSERTION.find(&run.stderr), run.ending) {
            (Some(assertion), _) => assertion.as_str().to_owned(),
            (None, Ending::Killed(signal)) => signal.to_owned(),
            (None, Ending::Exited(code)) => {
                format!("exit status {code} {}", run.stderr.lines().next().unwrap_or_default())
            }
            (None, _) => String::new(),
        };
        let mut frames: Vec<String> =
            FRAME.captures_iter(&run.stderr).map(|frame| frame[1].to_owned()).collect();
        frames.truncate(if frames.len() < OVERFLOWED_FRAMES { FRAMES_COMPARED } else { 0 });
        Self { frames, ..Self::new(program, Kind::Crash, message) }
    }

    /// Whether `other` is this failure again, in a module with other register numbers and ids.
    ///
    /// One pass crashes for many reasons, so crashes must also agree in their stack, if this one
    /// has its frames.
    pub fn recurs_as(&self, other: &Self) -> bool {
        let essence = |failure: &Self| INCIDENTAL.replace_all(&failure.message, "").into_owned();
        let same_crash =
            || self.pass == other.pass && (self.frames.is_empty() || self.frames == other.frames);
        (self.program, self.kind) == (other.program, other.kind)
            && essence(self) == essence(other)
            && (self.kind != Kind::Crash || same_crash())
    }
}

/// Whether spirv-val stumbled over a word that the grammar knows, or over its own command line.
fn validator_is_too_old(message: &str, output: &Binary) -> bool {
    let is_known = |word: u32| {
        output.instructions.iter().any(|instruction| {
            let in_operand = |operand: &Operand| match operand {
                Operand::Enumerant(_, value) => *value == word,
                Operand::Opcode(opcode) => opcode.number == word,
                _ => false,
            };
            let is_opcode = message.starts_with("Invalid opcode");
            if is_opcode {
                instruction.op().is_some_and(|op| op as u32 == word)
            } else {
                instruction.operands.iter().any(in_operand)
            }
        })
    };
    message.starts_with("Unrecognized target env")
        || UNKNOWN_TO_VALIDATOR
            .captures(message)
            .and_then(|word| word[1].parse().ok())
            .is_some_and(is_known)
}

/// A tool's sentence, to stand after a colon.
pub(crate) fn clause(sentence: &str) -> &str {
    sentence.trim_end_matches(['.', '!', ' '])
}

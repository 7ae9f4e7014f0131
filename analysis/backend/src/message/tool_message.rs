//! A tool's message as data, and when two of them tell of the same failure.

use std::borrow::Cow;

use spirv_lens_base::{SpirvVersion, Symptom, abbreviate};
use spirv_lens_llvm::{ItemId, Module, Name};

use super::ids::{IdMention, without_names};
use super::outline::Outline;
use super::symptoms;
use crate::patterns::patterns;
use crate::tools::Program;

const LONGEST_TEXT: usize = 1000;

patterns! {
    /// What differs between two modules that fail in the same way: ids, registers, metadata nodes,
    /// addresses and other numbers. The class of a register, the `:vfid` of `%6:vfid`, depends on
    /// what uses it.
    INCIDENTAL = r"'[0-9]+\[[^\]]*\]'|%[0-9]+:[a-zA-Z_]+|[%!][-a-zA-Z0-9_.]+|0x[0-9a-f]+| [0-9]+";
}

/// How a tool has failed. The fields after `symptoms` are empty where the tool does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ToolMessage {
    pub program: Program,
    pub kind: Kind,
    /// The tool's own words, on one line. They are for showing, and not for searching.
    pub text: String,
    pub symptoms: Vec<Symptom>,
    /// The function that the compiler was working on, without its `@`.
    pub function: Option<String>,
    /// The title of the pass that was running.
    pub pass: Option<String>,
    /// The title of the pass after which the machine code was found to be bad.
    pub checked_pass: Option<String>,
    /// What the backend cannot do, for those errors that we know.
    pub refusal: Option<Refusal>,
    /// The result of the machine instruction that cannot be selected or legalized, such as `%9`.
    pub register: Option<String>,
    /// The values that LLVM's verifier printed under its complaint.
    pub printed: PrintedValues,
    pub validator: ValidatorClues,
    /// The imports and exports that spirv-link names.
    pub symbols: Vec<String>,
    /// The top frames of a crash. Of each address it has the last three hex digits, the offset in
    /// its page, since address randomisation changes the others.
    pub frames: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The text does not parse. Both numbers count from 1, and the column counts bytes.
    Syntax { line: u32, column: u32 },
    /// The input is not valid IR.
    Verifier,
    /// The input was valid, and the backend's own passes made it invalid.
    BrokenByBackend,
    /// The same for machine IR, which `-verify-machineinstrs` checks after each pass.
    BadMachineCode,
    /// An error that the backend reports on purpose.
    Fatal,
    /// An assertion, a signal, or an exit with no message that we can read.
    Crash,
    /// The tool ran past the time limit.
    Timeout,
    /// The tool ran into the memory limit.
    OutOfMemory,
    /// The tool wrote more than the output limit.
    Flood,
    /// The SPIR-V is not valid.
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

/// The errors of the backend that get a diagnostic code of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    CannotSelect,
    CannotLegalize,
    /// The target lacks a capability, an extension or a version. The message does not say which.
    Requirements,
}

/// What LLVM's verifier complains of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PrintedValues {
    pub instructions: Vec<Outline>,
    /// The first function or global variable.
    pub global: Option<Name>,
}

/// What spirv-val says about the place of a fault.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValidatorClues {
    /// The index of the instruction that it blames.
    pub instruction: Option<usize>,
    /// The ids in the text, in order.
    pub ids: Vec<IdMention>,
    /// The struct member that has a wrong offset.
    pub misplaced_member: Option<u64>,
    /// An id is used where its definition does not dominate.
    pub is_about_dominance: bool,
    pub is_about_execution_mode: bool,
    /// The module's version of SPIR-V, if that is past what the environment takes.
    pub refused_version: Option<SpirvVersion>,
    /// An entry point reaches an instruction that its execution model forbids. These are the words
    /// of the message that may be its opcode, without `Op`.
    pub forbidden_opcodes: Option<Vec<String>>,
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

impl ToolMessage {
    pub fn new(program: Program, kind: Kind, text: &str) -> Self {
        let text = abbreviate(text.trim(), LONGEST_TEXT).replace('\n', " ");
        let symptoms = match program {
            Program::SpirvVal => symptoms::read(&without_names(&text)),
            _ => symptoms::read(&text),
        };
        Self {
            program,
            kind,
            symptoms,
            text,
            function: None,
            pass: None,
            checked_pass: None,
            refusal: None,
            register: None,
            printed: PrintedValues::default(),
            validator: ValidatorClues::default(),
            symbols: Vec::new(),
            frames: Vec::new(),
        }
    }

    /// The text, to stand after a colon.
    pub fn clause(&self) -> &str {
        clause(&self.text)
    }

    /// Whether `sentence` has the text in it, so that a note with the text would add nothing.
    pub fn is_repeated_in(&self, sentence: &str) -> bool {
        sentence.contains(self.clause())
    }

    /// The extension that the backend asks for in an error.
    pub fn wanted_extension(&self) -> Option<&str> {
        if self.kind != Kind::Fatal {
            return None;
        }
        self.symptoms.iter().find_map(|symptom| match symptom {
            Symptom::Extension(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether spirv-val complains that the module imports or exports, or has no entry point.
    pub fn is_about_linkage(&self) -> bool {
        let is_linkage =
            |symptom: &Symptom| matches!(symptom, Symptom::Capability(name) if name == "Linkage");
        self.kind == Kind::Invalid && self.symptoms.iter().any(is_linkage)
    }

    /// The function that the compiler was working on, if `module` defines it.
    pub fn function_in(&self, module: &Module) -> Option<ItemId> {
        let id = module.find_global(&Name::text(self.function.as_ref()?))?;
        if module[id].is_definition() { Some(id) } else { None }
    }

    /// The text, with each id for which `name_of` has a name replaced by that.
    pub fn with_names(&self, name_of: impl Fn(&IdMention) -> Option<String>) -> String {
        let mut renamed = String::new();
        let mut copied_to = 0;
        for mention in &self.validator.ids {
            let Some(name) = name_of(mention) else { continue };
            renamed += &self.text[copied_to..mention.range.start];
            renamed += &mention.spelled_with(&name);
            copied_to = mention.range.end;
        }
        renamed + &self.text[copied_to..]
    }

    /// Whether `other` is this failure again, in a module with other register numbers and ids.
    pub fn recurs_as(&self, other: &Self) -> bool {
        if self.program != other.program || self.kind != other.kind {
            return false;
        }
        if self.essence() != other.essence() {
            return false;
        }
        if self.kind != Kind::Crash {
            return true;
        }
        // "SIGSEGV" says little, and one pass crashes for many reasons. So the stacks have to agree
        // as well, if this one is known.
        self.pass == other.pass && (self.frames.is_empty() || self.frames == other.frames)
    }

    fn essence(&self) -> Cow<'_, str> {
        INCIDENTAL.replace_all(&self.text, "")
    }
}

/// A tool's sentence without its final punctuation, to stand after a colon.
pub(crate) fn clause(sentence: &str) -> &str {
    sentence.trim_end_matches(['.', '!', ' '])
}

//! Which command of a test's RUN lines says how its module is compiled.

use spirv_lens_backend::Program;
use spirv_lens_lit::{Command, Script};

use crate::document::Language;
use crate::project::options::Options;

/// A tool that takes the file on a RUN line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Llc,
    Translator,
    Clang,
    Opt,
    Assembler,
}

/// The command that turns the file into SPIR-V, or as near to that as the test gets.
#[derive(Clone, Copy)]
pub(crate) struct Producer<'a> {
    pub reader: Reader,
    pub command: &'a Command,
}

impl Reader {
    pub fn name(self) -> &'static str {
        match self {
            Self::Llc => "llc",
            Self::Translator => "llvm-spirv",
            Self::Clang => "clang",
            Self::Opt => "opt",
            Self::Assembler => "spirv-as",
        }
    }

    /// The kind of backend that the user has chosen.
    pub(super) fn of_backend(options: &Options) -> Self {
        match options.backend.as_deref().map(Program::of_backend) {
            Some(Program::Translator) => Self::Translator,
            Some(Program::Clang) => Self::Clang,
            _ => Self::Llc,
        }
    }
}

/// The commands that `--run-line` chooses among. They are all for one tool: the backend's own if the
/// test runs it, or else the first of llc, the translator, clang and opt that it runs.
pub(crate) fn producers<'a>(
    script: &'a Script,
    language: Language,
    options: &Options,
) -> Vec<Producer<'a>> {
    let preferred =
        if options.run_line.is_some() { Reader::Llc } else { Reader::of_backend(options) };
    let readers: &[Reader] = match language {
        Language::Ir => &[preferred, Reader::Llc, Reader::Translator, Reader::Clang, Reader::Opt],
        Language::Assembly => &[Reader::Assembler],
    };
    for &reader in readers {
        let mut found = Vec::new();
        for command in script.running(reader.name()) {
            if reader != Reader::Translator || translates_ir(command) {
                found.push(Producer { reader, command });
            }
        }
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// The one that the user has chosen, else the first that names `part`, else the first.
pub(super) fn pick<'a>(
    producers: &[Producer<'a>],
    options: &Options,
    part: Option<&str>,
) -> Option<Producer<'a>> {
    if let Some(number) = options.run_line {
        return producers.get(number.checked_sub(1)?).copied();
    }
    let names_part = |each: &&Producer| part.is_some_and(|part| each.command.mentions(part));
    producers.iter().find(names_part).or(producers.first()).copied()
}

/// The spirv-val that checks what `producer` writes: the next one, or else the first.
pub(super) fn validator<'a>(script: &'a Script, producer: Option<Producer>) -> Option<&'a Command> {
    let later = producer.map(|producer| script.around(producer.command).1).unwrap_or_default();
    later.iter().chain(&script.commands).find(|command| command.runs("spirv-val"))
}

/// The translator also goes back to IR, and converts between the forms of SPIR-V.
fn translates_ir(command: &Command) -> bool {
    let reads_spirv = ["r", "to-text", "to-binary", "spec-const-info", "spirv-print-report"];
    !command.flags().iter().any(|flag| reads_spirv.contains(&flag.name))
}

//! Reads the flags of a RUN line. They may come from a stranger, so only those on a list pass, and
//! each of the others gets a note.

use std::str::FromStr;

use spirv_lens_base::{
    Diagnostic, Environment, Extensions, Severity, Span, TargetChoice, TargetError, abbreviate,
};
use spirv_lens_lit::{Command, Flag, Word};

use super::producer::{Producer, Reader};
use crate::project::config::HARMLESS_VALIDATOR_FLAGS;

pub(crate) const CODE: &str = "backend/run-line";
const LONGEST_FLAG: usize = 80;

/// The further flags of llc that pass. None loads code, or reads or writes a file.
const LLC_FLAGS: [&str; 14] = [
    "avoid-spirv-capabilities",
    "disable-cgp",
    "disable-lsr",
    "fp-contract",
    "global-isel",
    "mattr",
    "mcpu",
    "spirv-emit-op-names",
    "spirv-preserve-auxdata",
    "spv-allow-unknown-intrinsics",
    "spv-emit-nonsemantic-debug-info",
    "translator-compatibility-mode",
    "verify-each",
    "verify-machineinstrs",
];

/// Whether the flag is read elsewhere, or only says where the output goes and in which form.
fn needs_no_note(reader: Reader, flag: &Flag) -> bool {
    let own: &[&str] = match reader {
        Reader::Llc | Reader::Opt => &["mtriple", "march", "filetype", "asm-verbose"],
        Reader::Translator => &["spirv-text", "spirv-tools-dis"],
        Reader::Assembler => &["target-env"],
        Reader::Clang => &[
            "cc1",
            "triple",
            "target",
            "x",
            "S",
            "c",
            "emit-obj",
            "emit-llvm",
            "mllvm",
            "Xclang",
            "disable-llvm-passes",
        ],
    };
    own.contains(&flag.name) || matches!(flag.name, "o" | "spirv-ext") || is_opt_level(flag)
}

/// What the command says of the target, but for the triple.
pub(super) fn of_compiler(producer: Producer, remarks: &mut Vec<Diagnostic>) -> TargetChoice {
    let Producer { reader, command } = producer;
    let mut llc_flags = Vec::new();
    for flag in command.flags() {
        // The flags of opt are about its own passes, which we never claim to run.
        if reader == Reader::Opt || needs_no_note(reader, &flag) {
            continue;
        }
        if reader != Reader::Translator && is_allowed(&flag) {
            llc_flags.push(flag.word.text().to_owned());
        } else if is_early_stop(&flag) {
            remarks.push(dropped(flag.word).note("the file is compiled to the end"));
        } else {
            remarks
                .push(dropped(flag.word).note("pass it with --llc-arg, if it matters and is safe"));
        }
    }
    let response_files = command.arguments.iter().filter(|word| word.text().starts_with('@'));
    let unknown = command.arguments.iter().filter(|word| is_unknown_substitution(word));
    remarks.extend(response_files.chain(unknown).map(dropped));

    let opt_level = if reader == Reader::Opt { None } else { opt_level(command) };
    TargetChoice {
        opt_level: opt_level.and_then(|level| parse(&level, remarks)),
        extensions: extensions(producer, remarks),
        llc_flags,
        ..TargetChoice::default()
    }
}

/// A word such as `%flags`, which lit's configuration may fill with anything.
fn is_unknown_substitution(word: &Word) -> bool {
    let Some(name) = word.text().strip_prefix('%') else { return false };
    let is_path =
        matches!(name.split(['.', '/', '_', '-']).next(), Some("s" | "S" | "t" | "T" | "p"))
            || name.starts_with('/')
            || name.trim_start_matches('t').starts_with(|next: char| next.is_ascii_digit());
    !is_path
}

/// Each `--spirv-ext` of the translator adds to its list. llc takes one.
fn extensions(producer: Producer, remarks: &mut Vec<Diagnostic>) -> Option<Extensions> {
    if producer.reader != Reader::Translator {
        return parse(&producer.command.value("spirv-ext")?, remarks);
    }
    let mut lists = Vec::new();
    for flag in producer.command.flags() {
        if flag.name == "spirv-ext"
            && let Some(list) = flag.value
            && parse::<Extensions>(&list, remarks).is_some()
        {
            lists.push(list.text().to_owned());
        }
    }
    if lists.is_empty() { None } else { lists.join(",").parse().ok() }
}

fn is_opt_level(flag: &Flag) -> bool {
    flag.name.starts_with('O') && (flag.name.len() <= 2 || !flag.word.is_literal())
}

/// The `2` of the last `-O2`, `-O=2` or `-O 2`.
pub(super) fn opt_level(command: &Command) -> Option<Word> {
    let flag = command.flags().into_iter().rfind(is_opt_level)?;
    if flag.name == "O" {
        return flag.value;
    }
    Some(flag.word.after(flag.word.text().len() - flag.name.len() + 1))
}

fn is_early_stop(flag: &Flag) -> bool {
    matches!(flag.name, "stop-after" | "stop-before")
}

/// The flag that ends the command before it writes SPIR-V, as llc takes it.
pub(super) fn early_stop(command: &Command) -> Option<(String, Span)> {
    let flag = command.flags().into_iter().find(is_early_stop)?;
    let pass = flag.value.filter(|pass| is_plain(pass.text()))?;
    Some((format!("-{}={}", flag.name, pass.text()), flag.word.span()))
}

fn is_allowed(flag: &Flag) -> bool {
    let takes_a_value =
        matches!(flag.name, "mattr" | "mcpu" | "fp-contract" | "avoid-spirv-capabilities");
    let is_whole = match &flag.value {
        Some(value) if flag.is_joined => is_plain(value.text()),
        _ => !takes_a_value,
    };
    LLC_FLAGS.contains(&flag.name) && is_whole
}

fn is_plain(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.,+-".contains(&byte))
}

pub(super) fn of_validator(
    validator: Option<&Command>,
    remarks: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let mut passed = Vec::new();
    for flag in validator.map(Command::flags).unwrap_or_default() {
        if HARMLESS_VALIDATOR_FLAGS.contains(&flag.word.text()) {
            passed.push(flag.word.text().to_owned());
        } else if flag.name != "target-env" {
            remarks.push(dropped(flag.word).note("pass it with --validator-flag, if it matters"));
        }
    }
    passed
}

/// Notes the flags of spirv-as, of which none is passed on.
pub(super) fn of_assembler(assembler: &Command, remarks: &mut Vec<Diagnostic>) {
    for flag in assembler.flags() {
        // Ids keep their names here, whatever their numbers.
        if !needs_no_note(Reader::Assembler, &flag) && flag.name != "preserve-numeric-ids" {
            remarks.push(dropped(flag.word));
        }
    }
}

/// The `--target-env` of a command for spirv-as or spirv-val.
pub(super) fn environment(
    tool: Option<&Command>,
    remarks: &mut Vec<Diagnostic>,
) -> Option<Environment> {
    parse(&tool?.value("target-env")?, remarks)
}

/// The value of a flag. One that is wrong gives a warning.
fn parse<T: FromStr<Err = TargetError>>(word: &Word, remarks: &mut Vec<Diagnostic>) -> Option<T> {
    if !word.is_literal() {
        remarks.push(not_filled_in(word));
        return None;
    }
    match word.text().parse::<T>() {
        Ok(value) => Some(value),
        Err(error) => {
            let message = abbreviate(&error.to_string(), 300);
            let warning = Diagnostic::new(Severity::Warning, CODE, word.span(), message);
            remarks.push(warning.note("the file is checked without this flag"));
            None
        }
    }
}

pub(super) fn not_filled_in(value: &Word) -> Diagnostic {
    dropped(value).note("only lit's configuration knows what it stands for")
}

fn dropped(word: &Word) -> Diagnostic {
    let message =
        format!("the file is checked without `{}`", abbreviate(word.text(), LONGEST_FLAG));
    Diagnostic::new(Severity::Note, CODE, word.span(), message)
}

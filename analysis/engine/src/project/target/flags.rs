//! Reads the flags of a RUN line. They may come from a stranger, so only those on a list pass.

use std::str::FromStr;

use spirv_lens_base::{Diagnostic, Environment, Severity, TargetChoice, TargetError, abbreviate};
use spirv_lens_lit::{Invocation, Word};

/// The further flags of llc that pass. They change the SPIR-V, and none reads or writes a file.
const LLC_FLAGS: [&str; 5] = [
    "avoid-spirv-capabilities",
    "spirv-emit-op-names",
    "spv-allow-unknown-intrinsics",
    "spv-emit-nonsemantic-debug-info",
    "translator-compatibility-mode",
];

/// The flags of spirv-val that pass. Each relaxes a rule, and takes no value.
const VALIDATOR_FLAGS: [&str; 9] = [
    "--allow-localsizeid",
    "--before-hlsl-legalization",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-block-layout",
    "--uniform-buffer-standard-layout",
    "--workgroup-scalar-block-layout",
];

/// What a command for llc says of the target, but for the triple.
pub(super) fn of_llc(llc: &Invocation, warnings: &mut Vec<Diagnostic>) -> TargetChoice {
    let allowed = llc.arguments.iter().filter(|word| is_allowed_llc_flag(word.text));
    TargetChoice {
        opt_level: opt_level(llc).and_then(|level| parse(level, warnings)),
        extensions: llc.value("spirv-ext").and_then(|list| parse(list, warnings)),
        llc_flags: allowed.map(|word| word.text.to_owned()).collect(),
        ..TargetChoice::default()
    }
}

/// The `2` of the last `-O2` or `-O=2`.
fn opt_level<'a>(llc: &Invocation<'a>) -> Option<Word<'a>> {
    llc.arguments.iter().rev().find_map(|word| {
        let text = word.text.strip_prefix("-O")?.trim_start_matches('=');
        Some(Word { text, span: word.span })
    })
}

fn is_allowed_llc_flag(word: &str) -> bool {
    if !word.starts_with('-') {
        return false;
    }
    let flag = word.trim_start_matches('-');
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.,".contains(&byte);
    LLC_FLAGS.contains(&name) && value.bytes().all(is_plain)
}

pub(super) fn of_validator(validator: Option<&Invocation>) -> Vec<String> {
    let Some(validator) = validator else { return Vec::new() };
    let allowed = validator.arguments.iter().filter(|word| VALIDATOR_FLAGS.contains(&word.text));
    allowed.map(|word| word.text.to_owned()).collect()
}

/// The `--target-env` of a command for spirv-as or spirv-val.
pub(super) fn environment(
    tool: Option<&Invocation>,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Environment> {
    parse(tool?.value("target-env")?, warnings)
}

/// The value of a flag. One that is wrong gives a warning.
fn parse<T: FromStr<Err = TargetError>>(word: Word, warnings: &mut Vec<Diagnostic>) -> Option<T> {
    if !word.is_literal() {
        return None;
    }
    match word.text.parse::<T>() {
        Ok(value) => Some(value),
        Err(error) => {
            let message = abbreviate(&error.to_string(), 300);
            let warning =
                Diagnostic::new(Severity::Warning, "backend/run-line", word.span, message);
            warnings.push(warning.note("the file is checked without this flag"));
            None
        }
    }
}

//! Decides what a file is compiled for: the options, then its RUN line, then its triple, then
//! `spirv-lens.toml`.

use spirv_lens_base::{Diagnostic, Extensions, Target, TargetChoice, abbreviate};
use spirv_lens_llvm::Module;

use crate::config::Config;
use crate::extension::FlagSource;
use crate::target::{ForeignTarget, Resolution, parse, validator_flags};
use spirv_lens_lit::{Invocation, Pick, RunLines, Word};

/// The other llc flags that a RUN line may pass on. They change the SPIR-V, and none reads or
/// writes a file.
const ALLOWED_FLAGS: [&str; 5] = [
    "avoid-spirv-capabilities",
    "spirv-emit-op-names",
    "spv-allow-unknown-intrinsics",
    "spv-emit-nonsemantic-debug-info",
    "translator-compatibility-mode",
];

pub(crate) fn resolve(
    module: &Module,
    run_lines: &RunLines,
    pick: Pick,
    options: &TargetChoice,
    config: &Config,
) -> Resolution {
    let llc = run_lines.picked("llc", pick);
    let mut warnings = Vec::new();
    let mut in_file = llc.as_ref().map(|llc| read_llc(llc, &mut warnings)).unwrap_or_default();
    let validator = run_lines.validator_after(llc.as_ref());
    in_file.environment = validator
        .as_ref()
        .and_then(|validator| parse(validator.value("target-env")?, &mut warnings));

    let on_run_line = llc
        .iter()
        .flat_map(|llc| llc.values("mtriple").into_iter().chain(llc.values("march")))
        .find(Word::is_literal);
    let declared =
        module.triple().map(|(id, text)| Word { text, span: module.absolute(id, module[id].span) });
    let mut foreign = None;
    if let Some(triple) = on_run_line
        .or(declared)
        .filter(|triple| !triple.text.is_empty() && options.triple.is_none())
    {
        in_file.triple = triple.text.parse().ok();
        foreign = in_file
            .triple
            .is_none()
            .then(|| ForeignTarget { triple: abbreviate(triple.text, 80), span: triple.span });
    }
    let target = foreign
        .map_or_else(|| Ok(options.clone().or(in_file).or(config.target()).with_defaults()), Err);
    let run_line = llc.as_ref().map(|llc| llc.program.span);
    let flags = match llc.and_then(|llc| llc.value("spirv-ext")) {
        _ if options.extensions.is_some() => FlagSource::Options,
        // Adding to a list that is passed over would change nothing.
        Some(list) if !list.is_literal() || list.text.parse::<Extensions>().is_err() => {
            FlagSource::Options
        }
        Some(list) => FlagSource::List(list.span),
        // A new flag on the RUN line would hide the configuration's list.
        None if config.target().extensions.is_some() || run_line.is_none() && config.exists() => {
            FlagSource::Configuration
        }
        None => run_line.map_or(FlagSource::Nowhere, FlagSource::RunLine),
    };
    let target = target
        .map(|target| Target { validator_flags: validator_flags(validator.as_ref()), ..target });
    Resolution { target, assembled_for: None, run_line, flags, warnings }
}

fn read_llc(llc: &Invocation, warnings: &mut Vec<Diagnostic>) -> TargetChoice {
    let level = llc.arguments.iter().rev().find_map(|word| {
        Some(Word { text: word.text.strip_prefix("-O")?.trim_start_matches('='), ..*word })
    });
    let is_allowed = |word: &&Word| {
        let flag = word
            .text
            .strip_prefix('-')
            .map(|flag| flag.trim_start_matches('-'))
            .unwrap_or_default();
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        ALLOWED_FLAGS.contains(&name)
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.,".contains(&byte))
    };
    TargetChoice {
        opt_level: level.and_then(|level| parse(level, warnings)),
        extensions: llc.value("spirv-ext").and_then(|list| parse(list, warnings)),
        llc_flags: llc
            .arguments
            .iter()
            .filter(is_allowed)
            .map(|word| word.text.to_owned())
            .collect(),
        ..TargetChoice::default()
    }
}

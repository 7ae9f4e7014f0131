//! The target of IR: from the options, then its RUN line, then its triple, then `spirv-lens.toml`.

use spirv_lens_base::{Extensions, Target, TargetChoice, Triple, abbreviate};
use spirv_lens_lit::{Invocation, Pick, RunLines, Word};
use spirv_lens_llvm::Module;

use super::flags;
use super::resolution::{FlagSource, ForeignTarget, Resolution};
use crate::project::config::Config;

pub(super) fn resolve(
    module: &Module,
    run_lines: &RunLines,
    pick: Pick,
    options: &TargetChoice,
    config: &Config,
) -> Resolution {
    let llc = run_lines.picked("llc", pick);
    let validator = run_lines.validator_after(llc.as_ref());

    let mut warnings = Vec::new();
    let mut in_file = match &llc {
        Some(llc) => flags::of_llc(llc, &mut warnings),
        None => TargetChoice::default(),
    };
    in_file.environment = flags::environment(validator.as_ref(), &mut warnings);

    let triple = match &options.triple {
        Some(_) => Ok(None),
        None => triple_in_file(module, llc.as_ref()),
    };
    let target = triple.map(|triple| {
        let choice = options.clone().or(TargetChoice { triple, ..in_file }).or(config.target());
        let validator_flags = flags::of_validator(validator.as_ref());
        Target { validator_flags, ..choice.with_defaults() }
    });
    Resolution {
        target,
        assembled_for: None,
        run_line: llc.as_ref().map(|llc| llc.program.span),
        flags: flag_source(llc.as_ref(), options, config),
        warnings,
    }
}

/// The triple on the RUN line, or else the module's own.
fn triple_in_file(
    module: &Module,
    llc: Option<&Invocation>,
) -> Result<Option<Triple>, ForeignTarget> {
    let mut written = Vec::new();
    if let Some(llc) = llc {
        written.extend(llc.values("mtriple"));
        written.extend(llc.values("march"));
        written.retain(Word::is_literal);
    }
    if let Some((id, text)) = module.triple() {
        written.push(Word { text, span: module.absolute(id, module[id].span) });
    }
    let Some(word) = written.first().filter(|word| !word.text.is_empty()) else { return Ok(None) };
    match word.text.parse() {
        Ok(triple) => Ok(Some(triple)),
        Err(_) => Err(ForeignTarget { triple: abbreviate(word.text, 80), span: word.span }),
    }
}

fn flag_source(llc: Option<&Invocation>, options: &TargetChoice, config: &Config) -> FlagSource {
    if options.extensions.is_some() {
        return FlagSource::Options;
    }
    let Some(llc) = llc else {
        return if config.exists() { FlagSource::Configuration } else { FlagSource::Nowhere };
    };
    match llc.value("spirv-ext") {
        Some(list) if list.is_literal() && list.text.parse::<Extensions>().is_ok() => {
            FlagSource::List(list.span)
        }
        // Adding to a list that is passed over would change nothing.
        Some(_) => FlagSource::Options,
        // A new flag on the RUN line would hide the configuration's list.
        None if config.target().extensions.is_some() => FlagSource::Configuration,
        None => FlagSource::RunLine(llc.program.span),
    }
}

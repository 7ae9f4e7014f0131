//! The target of assembly: from the options, then its RUN lines, then its header, then
//! `spirv-lens.toml`.

use spirv_lens_base::{SpirvVersion, TargetChoice};
use spirv_lens_lit::{Pick, RunLines};
use spirv_lens_spirv::asm::{Assembly, ChunkId};

use super::flags;
use super::resolution::{FlagSource, Resolution};
use crate::project::config::Config;

pub(super) fn resolve(
    module: &Assembly,
    run_lines: &RunLines,
    pick: Pick,
    options: &TargetChoice,
    config: &Config,
) -> Resolution {
    let assembler = run_lines.picked("spirv-as", pick);
    let validator = run_lines.validator_after(assembler.as_ref());

    let mut warnings = Vec::new();
    let for_assembler = flags::environment(assembler.as_ref(), &mut warnings);
    let for_validator = flags::environment(validator.as_ref(), &mut warnings);
    let in_header = header_version(module).and_then(|version| format!("spv{version}").parse().ok());
    let environment =
        options.implied_environment().or(for_validator).or(for_assembler.clone()).or(in_header);

    let choice = TargetChoice { environment, ..TargetChoice::default() };
    let mut target = choice.or(config.target()).with_defaults();
    target.validator_flags = flags::of_validator(validator.as_ref());
    Resolution {
        target: Ok(target),
        assembled_for: if options.environment.is_some() { None } else { for_assembler },
        run_line: None,
        flags: FlagSource::Nowhere,
        warnings,
    }
}

/// From the comment that spirv-dis writes before the first instruction.
pub(crate) fn header_version(module: &Assembly) -> Option<SpirvVersion> {
    let first = module.instructions_of(ChunkId(0)).next()?;
    let header = &module[ChunkId(0)].text[..first.span().start as usize];
    header.split(['\n', '\r']).find_map(|line| {
        let comment = line.trim_start_matches(['\u{FEFF}', ' ', '\t', ';']);
        SpirvVersion::parse(comment.strip_prefix("Version:")?.trim())
    })
}

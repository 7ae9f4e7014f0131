//! Decides what assembly is validated for: the options, then its RUN lines, then its header, then
//! `spirv-lens.toml`.

use spirv_lens_base::{Environment, SpirvVersion, TargetChoice};
use spirv_lens_spirv::asm::{Assembly, ChunkId};

use crate::config::Config;
use crate::extension::FlagSource;
use crate::target::{Resolution, parse, validator_flags};
use spirv_lens_lit::{Pick, RunLines};

pub(crate) fn resolve(
    module: &Assembly,
    run_lines: &RunLines,
    pick: Pick,
    options: &TargetChoice,
    config: &Config,
) -> Resolution {
    let (assembler, mut warnings) = (run_lines.picked("spirv-as", pick), Vec::new());
    let validator = run_lines.validator_after(assembler.as_ref());
    let [for_assembler, for_validator]: [Option<Environment>; 2] = [&assembler, &validator]
        .map(|tool| parse(tool.as_ref()?.value("target-env")?, &mut warnings));
    let in_header = header_version(module).and_then(|version| format!("spv{version}").parse().ok());
    let in_file = TargetChoice {
        environment: for_validator.or(for_assembler.clone()).or(in_header),
        ..TargetChoice::default()
    };
    let mut target =
        TargetChoice { environment: options.implied_environment(), ..TargetChoice::default() }
            .or(in_file)
            .or(config.target())
            .with_defaults();
    target.validator_flags = validator_flags(validator.as_ref());
    let assembled_for = for_assembler.filter(|_| options.environment.is_none());
    Resolution {
        target: Ok(target),
        assembled_for,
        run_line: None,
        flags: FlagSource::Nowhere,
        warnings,
    }
}

/// From the comment that spirv-dis writes before the first instruction.
pub(super) fn header_version(module: &Assembly) -> Option<SpirvVersion> {
    let end = module.instructions_of(ChunkId(0)).next()?.span().start;
    let version = |line: &str| {
        SpirvVersion::parse(
            line.trim_start_matches(['\u{FEFF}', ' ', '\t', ';']).strip_prefix("Version:")?.trim(),
        )
    };
    module[ChunkId(0)].text[..end as usize].split(['\n', '\r']).find_map(version)
}

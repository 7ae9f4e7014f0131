//! The target of assembly: from the options, then its RUN lines, then its header, then
//! `spirv-lens.toml`.

use spirv_lens_base::{Environment, SpirvVersion, TargetChoice};
use spirv_lens_spirv::asm::{Assembly, ChunkId};

use super::flags;
use super::resolution::{FlagSource, Resolution};
use super::sources::Sources;

pub(super) fn resolve(module: &Assembly, sources: &Sources) -> Resolution {
    let options = &sources.options.target;
    let assembler = sources.producer.map(|producer| producer.command);
    let mut remarks = Vec::new();
    if let Some(assembler) = assembler {
        flags::of_assembler(assembler, &mut remarks);
    }
    let for_assembler = flags::environment(assembler, &mut remarks);
    let for_validator = flags::environment(sources.validator, &mut remarks);
    let in_header: Option<Environment> =
        header_version(module).and_then(|version| format!("spv{version}").parse().ok());
    let environment = options
        .implied_environment()
        .or(for_validator)
        .or(for_assembler.clone())
        .or(in_header.clone());

    let choice = TargetChoice { environment, ..TargetChoice::default() };
    let choice = choice.or(sources.config.target());
    let states_version = choice.implied_environment().is_some();
    let mut target = choice.with_defaults();
    target.validator_flags = sources.validator_flags(&mut remarks);
    let assembled_for = if target.environment.is_opencl_3() {
        // It stands for no version of SPIR-V, so the file keeps its own.
        for_assembler.or(in_header)
    } else if options.environment.is_some() {
        None
    } else {
        for_assembler
    };
    Resolution {
        target: Ok(target),
        assembled_for,
        states_version,
        run_line: None,
        flags: FlagSource::Nowhere,
        is_for_another_tool: false,
        expectation: sources.expectation(),
        wants_a_failure: sources.wants_a_failure(),
        remarks,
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

//! Tries the same text with other flags, and on other backends.

use spirv_lens_base::{Extensions, OptLevel, Symptom, Target, Triple};
use spirv_lens_spirv::Op;

use super::Remedy;
use super::bench::Bench;
use crate::backend::Backend;
use crate::error::Error;
use crate::message::Kind;
use crate::tools::Tool;

const MOST_EXTENSIONS: usize = 4;

/// The flags of spirv-val that stand for something that a user can really have, each with that. The
/// milder come first.
pub(crate) const VALIDATOR_FLAGS: [(&str, &str); 8] = [
    ("--relax-block-layout", "on a device with VK_KHR_relaxed_block_layout"),
    (
        "--uniform-buffer-standard-layout",
        "on a device with the feature uniformBufferStandardLayout",
    ),
    ("--scalar-block-layout", "on a device with the feature scalarBlockLayout"),
    (
        "--workgroup-scalar-block-layout",
        "on a device with the feature workgroupMemoryExplicitLayoutScalarBlockLayout",
    ),
    ("--allow-localsizeid", "on a device with the feature maintenance4"),
    ("--allow-offset-texture-operand", "on a device with the feature maintenance8"),
    ("--allow-vulkan-32-bit-bitwise", "on a device with the feature maintenance9"),
    ("--before-hlsl-legalization", "only as input for `spirv-opt --legalize-hlsl`"),
];

/// With all extensions on, the output declares those that it uses. Each of these is tried alone, as
/// are those that the tool has named.
pub(super) fn extension(bench: &Bench) -> Result<Option<Remedy>, Error> {
    let mut plausible = Vec::new();
    for symptom in &bench.fault.failure.symptoms {
        if let Symptom::Extension(name) = symptom {
            plausible.push(name.clone());
        }
    }
    let with_all = bench.with_target(|target| target.extensions = Extensions::all());
    if let Some(output) = bench.outcome_with(&with_all)?.and_then(|outcome| outcome.output) {
        let declarations = output.instructions.iter().filter(|each| each.is(Op::Extension));
        plausible.extend(declarations.filter_map(|each| each.string(0)).map(str::to_owned));
    }
    let target = &bench.backend.target;
    plausible.retain(|name| !target.enables(name));
    for name in plausible.into_iter().take(MOST_EXTENSIONS) {
        let Ok(extensions) = format!("{},+{name}", target.extensions).parse() else { continue };
        if bench.passes_with(&bench.with_target(|target| target.extensions = extensions))? {
            return Ok(Some(Remedy::Extension(name)));
        }
    }
    Ok(None)
}

pub(super) fn validator_flag(bench: &Bench) -> Result<Option<Remedy>, Error> {
    if bench.fault.failure.kind != Kind::Invalid {
        return Ok(None);
    }
    for (flag, condition) in VALIDATOR_FLAGS {
        let relaxed = bench.with_target(|target| target.validator_flags.push(flag.to_owned()));
        if bench.passes_with(&relaxed)? {
            return Ok(Some(Remedy::valid_with(flag, condition)));
        }
    }
    Ok(None)
}

/// Tries the newest SPIR-V, and for a kernel also an old one.
pub(super) fn version(bench: &Bench) -> Result<Option<Remedy>, Error> {
    if bench.fault.failure.validator.refused_version.is_some() {
        return version_of_environment(bench);
    }
    let own = &bench.backend.target.triple;
    for triple in other_versions(own) {
        let backend = bench.with_target(|target| {
            if triple.is_vulkan() {
                target.environment = "vulkan1.3".parse().unwrap_or_default();
            }
            target.triple = triple.clone();
        });
        if triple != *own && bench.passes_with(&backend)? {
            return Ok(Some(Remedy::Setting(format!("it compiles with --triple {triple}"))));
        }
    }
    Ok(None)
}

/// Tries the newest SPIR-V that the environment takes.
fn version_of_environment(bench: &Bench) -> Result<Option<Remedy>, Error> {
    let Target { triple, environment, .. } = &bench.backend.target;
    let Some(older) = triple.with_version(environment.version()) else { return Ok(None) };
    if !bench.passes_with(&bench.with_target(|target| target.triple = older.clone()))? {
        return Ok(None);
    }
    Ok(Some(Remedy::Setting(format!("it compiles with --triple {older}"))))
}

fn other_versions(triple: &Triple) -> Vec<Triple> {
    let written = triple.to_string();
    let (_, rest) = written.split_at(written.find('-').unwrap_or(written.len()));
    let spellings = if let Some((vendor, system)) = rest.split_once("vulkan") {
        let (_, stage) = system.split_at(system.find('-').unwrap_or(system.len()));
        vec![format!("spirv1.6{vendor}vulkan1.3{stage}")]
    } else if triple.is_logical() {
        vec![format!("spirv1.6{rest}")]
    } else {
        let bits = triple.pointer_bits();
        vec![format!("spirv{bits}v1.6{rest}"), format!("spirv{bits}v1.2{rest}")]
    };
    spellings.iter().filter_map(|spelling| spelling.parse().ok()).collect()
}

pub(super) fn level(bench: &Bench) -> Result<Option<Remedy>, Error> {
    let unoptimized = OptLevel::default();
    let is_optimized = bench.backend.target.opt_level != unoptimized;
    let level = if is_optimized { unoptimized } else { OptLevel::LLC_DEFAULT };
    if bench.passes_with(&bench.with_target(|target| target.opt_level = level))? {
        return Ok(Some(Remedy::Setting(format!("it compiles at -O{level}"))));
    }
    Ok(None)
}

pub(super) fn other_backends(bench: &Bench, backends: &[Tool]) -> Result<Option<Remedy>, Error> {
    let own = &bench.backend.compiler;
    let mut accepting = Vec::new();
    for compiler in backends {
        // A clang has the backend of the llc of its version.
        let is_same = compiler.version == own.version && compiler.assembler.is_none();
        let other = Backend { compiler: compiler.clone(), ..bench.backend.clone() };
        if !is_same && bench.passes_with(&other)? {
            accepting.push(compiler.to_string());
        }
    }
    if accepting.is_empty() {
        return Ok(None);
    }
    Ok(Some(Remedy::Setting(format!("it compiles with --backend: {}", accepting.join(", ")))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn others(triple: &str) -> Vec<String> {
        other_versions(&triple.parse().unwrap()).iter().map(Triple::to_string).collect()
    }

    #[test]
    fn only_the_versions_of_a_triple_change() {
        assert_eq!(others("spirv32v1.0-intel"), ["spirv32v1.6-intel", "spirv32v1.2-intel"]);
        assert_eq!(others("spirv-unknown-vulkan1.2-pixel"), ["spirv1.6-unknown-vulkan1.3-pixel"]);
    }
}

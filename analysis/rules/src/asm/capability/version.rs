use spirv_lens_base::SpirvVersion;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::grammar::Needs;

use super::uses::first_uses;
use crate::Finding;
use crate::asm::{Context, Rule, Summary};

pub static RULE: Rule = Rule {
    instruction: Some(check_extension),
    module: Some(check),
    ..Rule::new("capability/version")
};

const NOTE: &str = "the version follows from --target-env, the RUN line or the `; Version:` header";

/// The extensions that build on a version of SPIR-V.
const EXTENSIONS: [(SpirvVersion, &str); 2] = [
    (SpirvVersion(1, 3), "SPV_KHR_vulkan_memory_model SPV_QCOM_cooperative_matrix_conversion"),
    (
        SpirvVersion(1, 4),
        "SPV_KHR_workgroup_memory_explicit_layout SPV_KHR_opacity_micromap SPV_EXT_mesh_shader \
         SPV_NV_shader_invocation_reorder SPV_EXT_shader_invocation_reorder \
         SPV_NV_cluster_acceleration_structure SPV_NV_linear_swept_spheres \
         SPV_QCOM_image_processing SPV_QCOM_image_processing2",
    ),
];

/// Why a module's version lacks a feature.
enum Mismatch {
    RemovedAfter(SpirvVersion),
    AddedIn(SpirvVersion),
}

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let version = context.version;
    let mut findings = Vec::new();
    for used in first_uses(context, summaries, |needs| mismatch(needs, version).is_some()) {
        let why = match mismatch(used.needs, version) {
            Some(Mismatch::RemovedAfter(last)) => format!("was removed after SPIR-V {last}"),
            Some(Mismatch::AddedIn(first)) if !used.is_left_to_capability() => {
                format!("needs SPIR-V {first}")
            }
            _ => continue,
        };
        let message = format!("{} {why}, and this module is {version}", used.subject());
        findings.push(RULE.error(used.instruction, used.span, message).note(NOTE));
    }
    findings
}

fn check_extension(context: &Context, declaration: Inst) -> Option<Finding> {
    let name = declaration.string(0).filter(|_| declaration.is(Op::Extension))?;
    let &(first, _) = EXTENSIONS.iter().find(|(_, names)| names.split(' ').any(|it| it == name))?;
    let version = context.version;
    if version >= first {
        return None;
    }
    let message = format!("{name} needs SPIR-V {first}, and this module is {version}");
    Some(RULE.error_on(declaration, declaration.operands().first()?, message).note(NOTE))
}

fn mismatch(needs: &Needs, version: SpirvVersion) -> Option<Mismatch> {
    if let Some(until) = needs.until
        && until < version
    {
        return Some(Mismatch::RemovedAfter(until));
    }
    // What an extension can enable is left to `capability/missing-extension`.
    if let Some(since) = needs.since
        && version < since
        && needs.extensions.is_empty()
    {
        return Some(Mismatch::AddedIn(since));
    }
    None
}

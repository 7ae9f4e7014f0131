use spirv_lens_base::SpirvVersion;
use spirv_lens_spirv::grammar::Needs;

use super::uses::first_uses;
use crate::Finding;
use crate::asm::{Context, Rule, Summary};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/version") };

const NOTE: &str = "the version follows from --target-env, the RUN line or the `; Version:` header";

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

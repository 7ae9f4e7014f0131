use rustc_hash::FxHashSet;
use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::grammar::{self, Needs};

use super::needs::{Need, unmet};
use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::wording::one_of;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/missing") };

/// Extensions from before there were capabilities for what they allow.
const STAND_INS: [(&str, &str); 4] = [
    ("SPV_AMD_gpu_shader_int16", "Int16"),
    ("SPV_AMD_gpu_shader_half_float", "Float16"),
    ("SPV_AMD_gpu_shader_half_float_fetch", "Float16"),
    ("SPV_AMD_shader_ballot", "Groups"),
];
const MOST_CHOICES: usize = 4;

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let declared = context.declared;
    let stand_ins = STAND_INS
        .iter()
        .filter(|(extension, _)| declared.extensions.contains(*extension))
        .map(|entry| entry.1);
    let mut have: FxHashSet<&str> =
        declared.capabilities.iter().copied().chain(stand_ins).collect();
    let lacks = |have: &FxHashSet<&str>, needs: &Needs| {
        !needs.capabilities.is_empty() && !needs.capabilities.iter().any(|name| have.contains(name))
    };
    let mut needs = unmet(context, summaries, |needs| lacks(&have, needs));
    needs.retain(|need| !is_exempt(need));
    // One capability can meet several needs, so those that leave no choice and bring most with them
    // come first.
    needs.sort_by_cached_key(|need| {
        (
            need.needs.capabilities.len(),
            usize::MAX - grammar::implied_capabilities([need.needs.capabilities[0]]).len(),
        )
    });
    let mut findings: Vec<Finding> = Vec::new();
    for need in &needs {
        let names = &need.needs.capabilities;
        if lacks(&have, need.needs) {
            have.extend(grammar::implied_capabilities([names[0]]));
            findings.push(finding(context, need));
        } else if let Some(earlier) = findings.last_mut() {
            earlier.covers.push(need.instruction.span());
        }
    }
    findings.extend(missing_linkage(context).filter(|_| !have.contains("Linkage")));
    findings
}

/// A block may declare these builtins without using them, and a capability brings the ones that it
/// implies.
fn is_exempt(need: &Need) -> bool {
    let instruction = need.instruction;
    instruction.is(Op::Capability)
        || (0..instruction.operands().len()).any(|index| {
            matches!(
                instruction.enumerant(index),
                Some("PointSize" | "ClipDistance" | "CullDistance")
            )
        })
}

fn finding(context: &Context, need: &Need) -> Finding {
    let is_width =
        matches!(need.instruction.op(), Some(Op::TypeInt | Op::TypeFloat | Op::TypeVector));
    let names =
        &need.needs.capabilities[..if is_width { 1 } else { need.needs.capabilities.len() }];
    let finding = RULE.error(
        need.instruction,
        need.span,
        format!("{} needs the capability {}", need.subject(), one_of(names)),
    );
    let offer = |finding: Finding, name: &&str| {
        let (title, edits) = (
            format!("Add OpCapability {name}"),
            context.declaration(&[Op::Capability], &format!("OpCapability {name}")),
        );
        if names.len() == 1 { finding.fix(title, edits) } else { finding.guess(title, edits) }
    };
    names
        .iter()
        .take(MOST_CHOICES)
        .fold(finding.with_symptom(Symptom::Capability(names[0].to_owned())), offer)
}

fn missing_linkage(context: &Context) -> Option<Finding> {
    let model = context.module.header().find(|each| each.is(Op::MemoryModel));
    let model = model
        .filter(|_| context.declared.entry_points.is_empty() && !context.declared.is_uncertain)?;
    let finding = RULE.error(
        model,
        model.opcode_span(),
        "a module with no `OpEntryPoint` needs the capability Linkage",
    );
    Some(finding.with_symptom(Symptom::Capability("Linkage".to_owned())).guess(
        "Add OpCapability Linkage",
        context.declaration(&[Op::Capability], "OpCapability Linkage"),
    ))
}

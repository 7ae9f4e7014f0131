use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::grammar::{self, Needs};

use super::uses::{Use, first_uses};
use crate::Finding;
use crate::asm::edits::add_capability;
use crate::asm::{Context, Declared, Rule, Summary};
use crate::wording::one_of;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/missing") };

/// Extensions from before there were capabilities for what they allow.
const STAND_INS: [(&str, &str); 4] = [
    ("SPV_AMD_gpu_shader_int16", "Int16"),
    ("SPV_AMD_gpu_shader_half_float", "Float16"),
    ("SPV_AMD_gpu_shader_half_float_fetch", "Float16"),
    ("SPV_AMD_shader_ballot", "Groups"),
];
const MOST_FIXES: usize = 4;

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let mut enabled = enabled_capabilities(context.declared);
    let mut unmet = first_uses(context, summaries, |needs| is_unmet(needs, &enabled));
    unmet.retain(|used| !is_exempt(used));
    // One capability can meet several needs. So start with the needs that leave no choice, and of
    // those with the capability that implies the most.
    unmet.sort_by_cached_key(|used| {
        let choices = &used.needs.capabilities;
        (choices.len(), Reverse(grammar::implied_capabilities([choices[0]]).len()))
    });

    // Each finding, with the capabilities that its first fix brings.
    let mut reported: Vec<(Finding, FxHashSet<&str>)> = Vec::new();
    for used in &unmet {
        let meeting = reported.iter_mut().find(|(_, brought)| !is_unmet(used.needs, brought));
        if let Some((earlier, _)) = meeting {
            earlier.covers.push(used.instruction.span());
        } else {
            let brought = grammar::implied_capabilities([used.needs.capabilities[0]]);
            enabled.extend(&brought);
            reported.push((report(context, used), brought));
        }
    }
    let mut findings: Vec<Finding> = reported.into_iter().map(|(finding, _)| finding).collect();
    // A graph has an entry point of another kind.
    if !enabled.contains("Linkage") && !enabled.contains("GraphARM") {
        findings.extend(missing_linkage(context));
    }
    findings
}

fn enabled_capabilities(declared: &Declared) -> FxHashSet<&'static str> {
    let mut enabled = declared.capabilities.clone();
    for (extension, capability) in STAND_INS {
        if declared.extensions.contains(extension) {
            enabled.insert(capability);
        }
    }
    enabled
}

fn is_unmet(needs: &Needs, enabled: &FxHashSet<&str>) -> bool {
    let choices = &needs.capabilities;
    !choices.is_empty() && !choices.iter().any(|name| enabled.contains(name))
}

fn is_exempt(used: &Use) -> bool {
    let instruction = used.instruction;
    // A capability brings the ones that it implies.
    if instruction.is(Op::Capability) {
        return true;
    }
    // A block may declare these builtins without using them.
    (0..instruction.operands().len())
        .filter_map(|index| instruction.enumerant(index))
        .any(|name| matches!(name, "PointSize" | "ClipDistance" | "CullDistance"))
}

fn report(context: &Context, used: &Use) -> Finding {
    let choices = match used.instruction.op() {
        // A width has one usual capability. The others allow the type for special uses only.
        Some(Op::TypeInt | Op::TypeFloat | Op::TypeVector) => &used.needs.capabilities[..1],
        _ => &used.needs.capabilities[..],
    };
    let message = format!("{} needs the capability {}", used.subject(), one_of(choices));
    let mut finding = RULE
        .error(used.instruction, used.span, message)
        .with_symptom(Symptom::Capability(choices[0].to_owned()));
    for name in choices.iter().take(MOST_FIXES) {
        let title = format!("Add OpCapability {name}");
        let edits = add_capability(context.module, name);
        finding = match choices {
            [_] => finding.fix(title, edits),
            _ => finding.guess(title, edits),
        };
    }
    finding
}

fn missing_linkage(context: &Context) -> Option<Finding> {
    if context.declared.is_uncertain || !context.declared.entry_points.is_empty() {
        return None;
    }
    let model = context.module.header().find(|each| each.is(Op::MemoryModel))?;
    let message = "a module with no `OpEntryPoint` needs the capability Linkage";
    let finding = RULE
        .error(model, model.opcode_span(), message)
        .with_symptom(Symptom::Capability("Linkage".to_owned()))
        .guess("Add OpCapability Linkage", add_capability(context.module, "Linkage"));
    Some(finding)
}

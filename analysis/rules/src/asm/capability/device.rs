use spirv_lens_base::{Severity, Span};
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, grammar};

use super::uses::first_uses;
use crate::asm::{Context, Rule, Summary};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/device") };

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let Some(device) = context.device else { return Vec::new() };
    let available = grammar::implied_capabilities(device.iter().map(String::as_str));
    let mut findings = Vec::new();
    for declaration in context.module.instructions().take_while(|each| each.is(Op::Capability)) {
        if let Some(name) = declaration.enumerant(0)
            && !available.contains(name)
        {
            findings.push(report(context, summaries, declaration, name));
        }
    }
    findings
}

fn report(context: &Context, summaries: &[&Summary], declaration: Inst, name: &str) -> Finding {
    let message = format!("the device does not have the capability {name}");
    // The tools know nothing of the device, so this is an error that claims nothing of them.
    let mut finding = RULE
        .finding(Claim::Advice, declaration, declaration.span(), message)
        .note("`capabilities` in spirv-lens.toml lists what the device has");
    finding.diagnostic.severity = Severity::Error;

    match first_use_of_capability(context, summaries, name) {
        Some(span) => finding.related(span, "this needs it"),
        None => finding,
    }
}

pub(crate) fn first_use_of_capability(
    context: &Context,
    summaries: &[&Summary],
    name: &str,
) -> Option<Span> {
    let uses = first_uses(context, summaries, |needs| needs.capabilities.contains(&name));
    Some(uses.iter().find(|used| !used.instruction.is(Op::Capability))?.span)
}

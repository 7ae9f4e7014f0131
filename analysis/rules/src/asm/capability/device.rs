use spirv_lens_base::Severity;
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, grammar};

use super::needs::unmet;
use crate::asm::{Context, Rule, Summary};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/device") };

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let Some(device) = context.device else { return Vec::new() };
    let available = grammar::implied_capabilities(device.iter().map(String::as_str));
    let report = |declaration: Inst| {
        let name = declaration.enumerant(0).filter(|name| !available.contains(name))?;
        let message = format!("the device does not have the capability {name}");
        let mut finding = RULE
            .finding(Claim::Advice, declaration, declaration.span(), message)
            .note("`capabilities` in spirv-lens.toml lists what the device has");
        finding.diagnostic.severity = Severity::Error;
        let users =
            unmet(context, summaries, |needs| needs.capabilities.contains(&name)).into_iter();
        Some(
            users
                .filter(|need| !need.instruction.is(Op::Capability))
                .take(1)
                .fold(finding, |finding, need| finding.related(need.span, "this needs it")),
        )
    };
    context
        .module
        .instructions()
        .take_while(|each| each.is(Op::Capability))
        .filter_map(report)
        .collect()
}

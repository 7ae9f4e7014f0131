use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::grammar::Needs;

use super::needs::{Need, unmet};
use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::wording::one_of;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/missing-extension") };

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let is_unmet = |needs: &Needs| {
        needs.since.is_none_or(|since| context.version < since)
            && !needs.extensions.is_empty()
            && !needs.extensions.iter().any(|&name| context.declared.extensions.contains(name))
    };
    let report = |need: Need| {
        let names = &need.needs.extensions;
        let version =
            need.needs.since.map(|since| format!(", or SPIR-V {since}")).unwrap_or_default();
        let finding = RULE.error(
            need.instruction,
            need.span,
            format!("{} needs the extension {}{version}", need.subject(), one_of(names)),
        );
        let name = names.iter().find(|name| name.starts_with("SPV_KHR")).unwrap_or(&names[0]);
        let edits = context
            .declaration(&[Op::Capability, Op::Extension], &format!("OpExtension \"{name}\""));
        finding
            .once_for(name)
            .with_symptom(Symptom::Extension(name.to_string()))
            .fix(format!("Add OpExtension \"{name}\""), edits)
    };
    unmet(context, summaries, is_unmet)
        .into_iter()
        .filter(|need| !super::version::is_left_to_capability(need))
        .map(report)
        .collect()
}

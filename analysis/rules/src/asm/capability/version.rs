use spirv_lens_spirv::grammar::Needs;

use super::needs::{Need, unmet};
use crate::Finding;
use crate::asm::{Context, Rule, Summary};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/version") };

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let version = context.version;
    let is_past = |needs: &Needs| needs.until.filter(|&until| until < version);
    let is_early =
        |needs: &Needs| needs.since.filter(|&since| version < since && needs.extensions.is_empty());
    let report = |need: Need| {
        let removed = is_past(need.needs).map(|until| format!("was removed after SPIR-V {until}"));
        let why = removed.or(is_early(need.needs)
            .filter(|_| !is_left_to_capability(&need))
            .map(|since| format!("needs SPIR-V {since}")))?;
        let finding = RULE.error(
            need.instruction,
            need.span,
            format!("{} {why}, and this module is {version}", need.subject()),
        );
        Some(
            finding.note(
                "the version follows from --target-env, the RUN line or the `; Version:` header",
            ),
        )
    };
    unmet(context, summaries, |needs| is_past(needs).or(is_early(needs)).is_some())
        .into_iter()
        .filter_map(report)
        .collect()
}

/// For an opcode that needs a capability, only that capability's version and extension count.
pub(super) fn is_left_to_capability(need: &Need) -> bool {
    need.span == need.instruction.opcode_span() && !need.needs.capabilities.is_empty()
}

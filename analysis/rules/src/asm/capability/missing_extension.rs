use spirv_lens_base::Symptom;
use spirv_lens_spirv::grammar::Needs;

use super::uses::{Use, first_uses};
use crate::Finding;
use crate::asm::edits::add_extension;
use crate::asm::{Context, Rule, Summary};
use crate::wording::one_of;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("capability/missing-extension") };

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    first_uses(context, summaries, |needs| is_unmet(context, needs))
        .iter()
        .filter(|used| !used.is_left_to_capability())
        .map(|used| report(context, used))
        .collect()
}

fn is_unmet(context: &Context, needs: &Needs) -> bool {
    let is_in_core = needs.since.is_some_and(|since| since <= context.version);
    if is_in_core || needs.extensions.is_empty() {
        return false;
    }
    !needs.extensions.iter().any(|&name| context.declared.extensions.contains(name))
}

fn report(context: &Context, used: &Use) -> Finding {
    let choices = &used.needs.extensions;
    let mut message = format!("{} needs the extension {}", used.subject(), one_of(choices));
    if let Some(since) = used.needs.since {
        message += &format!(", or SPIR-V {since}");
    }
    // More drivers have the extension of Khronos than the vendor's one that it came from.
    let name = choices.iter().find(|name| name.starts_with("SPV_KHR")).unwrap_or(&choices[0]);
    RULE.error(used.instruction, used.span, message)
        .once_for(name)
        .with_symptom(Symptom::Extension(name.to_string()))
        .fix(format!("Add OpExtension \"{name}\""), add_extension(context.module, name))
}

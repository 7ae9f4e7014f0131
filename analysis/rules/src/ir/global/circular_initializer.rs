use spirv_lens_base::Span;
use spirv_lens_llvm::ItemId;

use crate::graph::{cycles, describe_cycle};
use crate::ir::{Context, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("global/circular-initializer") };

fn check(context: &Context) -> Vec<Finding> {
    let module = context.module;
    let mut references = Vec::new();
    for (id, item) in module.items() {
        let Some(global) = item.global() else { continue };
        let Some(initializer) = &global.initializer else { continue };
        initializer.walk(&mut |operand| {
            if let Some((named, _)) = module.variable(operand) {
                references.push((id, named, module.absolute(id, operand.span)));
            }
        });
    }
    cycles(&references).iter().filter_map(|cycle| finding(context, cycle)).collect()
}

/// Blames the reference that closes the cycle.
fn finding(context: &Context, cycle: &[(ItemId, ItemId, Span)]) -> Option<Finding> {
    let &(global, _, reference) = cycle.last()?;
    let message = format!(
        "the initializer of {} leads back to itself ({})",
        context.name_of(global),
        describe_cycle(cycle, |id| context.name_of(id))
    );
    let note = "SPIR-V defines a constant before its use, and the backend crashes on the cycle: \
                link them at run time";
    let finding = RULE.finding(Claim::Refused, reference, message).note(note);
    let definitions = cycle.iter().map(|&(id, ..)| context.whole(id));
    Some(finding.with_site(context.whole(global)).covering(definitions))
}

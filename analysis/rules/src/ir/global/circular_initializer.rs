use spirv_lens_llvm::ItemId;

use crate::graph::{cycles, describe_cycle};
use crate::ir::{Context, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("global/circular-initializer") };

fn check(context: &Context) -> Vec<Finding> {
    let module = context.module;
    let mut edges = Vec::new();
    for (id, value) in
        module.items().filter_map(|(id, item)| Some((id, item.global()?.initializer.as_ref()?)))
    {
        value.walk(&mut |operand| {
            edges.extend(
                module.variable(operand).map(|(to, _)| (id, to, module.absolute(id, operand.span))),
            )
        });
    }
    let report = |cycle: Vec<(ItemId, ItemId, _)>| {
        let &(from, _, span) = cycle.last()?;
        let message = format!(
            "the initializer of {} leads back to itself ({})",
            context.name_of(from),
            describe_cycle(&cycle, |id| context.name_of(id))
        );
        let finding = RULE
            .finding(Claim::Refused, span, message)
            .covering(cycle.iter().map(|&(id, ..)| context.whole(id)));
        let finding = finding.note(
            "SPIR-V defines a constant before its use, and the backend crashes on the cycle: link them at run time",
        );
        Some(Finding { site: Some(context.whole(from)), ..finding })
    };
    cycles(&edges).into_iter().filter_map(report).collect()
}

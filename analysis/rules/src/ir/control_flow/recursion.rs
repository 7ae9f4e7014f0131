use spirv_lens_base::Symptom;
use spirv_lens_llvm::Instruction;

use crate::graph::{cycles, describe_cycle};
use crate::ir::{Context, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("control-flow/recursion") };

fn check(context: &Context) -> Vec<Finding> {
    let module = context.module;
    let mut calls = Vec::new();
    for (id, function) in module.definitions().filter(|_| context.is_shader()) {
        let call = |each: &Instruction| {
            Some((
                id,
                module.find_global(each.operation.callee()?)?,
                module.absolute(id, each.span),
            ))
        };
        calls.extend(function.instructions().iter().filter_map(call));
    }
    let report = |cycle: Vec<_>| {
        let &(_, callee, span) = cycle.last()?;
        let message = format!(
            "this call makes {} recursive ({}), which Vulkan forbids",
            context.name_of(callee),
            describe_cycle(&cycle, |id| context.name_of(id))
        );
        Some(
            RULE.finding(Claim::Invalid, span, message)
                .note("rewrite it as a loop")
                .with_symptom(Symptom::Recursion),
        )
    };
    cycles(&calls).into_iter().filter_map(report).collect()
}

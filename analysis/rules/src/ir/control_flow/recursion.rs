use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::ItemId;

use crate::graph::{cycles, describe_cycle};
use crate::ir::{Context, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("control-flow/recursion") };

fn check(context: &Context) -> Vec<Finding> {
    if !context.is_shader() {
        return Vec::new();
    }
    let module = context.module;
    let mut calls = Vec::new();
    for (caller, function) in module.definitions() {
        for instruction in function.instructions() {
            if let Some(name) = instruction.operation.callee()
                && let Some(callee) = module.find_global(name)
            {
                calls.push((caller, callee, module.absolute(caller, instruction.span)));
            }
        }
    }
    cycles(&calls).iter().filter_map(|cycle| finding(context, cycle)).collect()
}

/// Blames the call that closes the cycle.
fn finding(context: &Context, cycle: &[(ItemId, ItemId, Span)]) -> Option<Finding> {
    let &(_, callee, call) = cycle.last()?;
    let message = format!(
        "this call makes {} recursive ({}), which Vulkan forbids",
        context.name_of(callee),
        describe_cycle(cycle, |id| context.name_of(id))
    );
    let finding = RULE.finding(Claim::Invalid, call, message).note("rewrite it as a loop");
    Some(finding.with_symptom(Symptom::Recursion))
}

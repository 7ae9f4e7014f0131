use spirv_lens_base::Symptom;
use spirv_lens_spirv::asm::{Assembly, Inst, Key};
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::graph::{cycles, describe_cycle};
use crate::wording::code;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("control-flow/recursion") };

/// An edge of the call graph, from the caller to the callee. It needs no label.
type Call = (Key, Key, ());

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    if !context.is_vulkan {
        return Vec::new();
    }
    let mut calls: Vec<Call> = Vec::new();
    for summary in summaries {
        if let Some(caller) = summary.function {
            calls.extend(summary.calls.iter().map(|&callee| (caller, callee, ())));
        }
    }
    cycles(&calls).iter().filter_map(|cycle| report(context.module, cycle)).collect()
}

/// Blames the call that closes the cycle.
fn report(module: &Assembly, cycle: &[Call]) -> Option<Finding> {
    let &(caller, callee, ()) = cycle.last()?;
    let call = module
        .instructions_of(module.definition(caller)?.chunk)
        .find(|each| each.is(Op::FunctionCall) && each.operand_id(0) == Some(callee))?;
    let name = |id: Key| code(module.definition(id).map_or("", Inst::name));
    let message = format!(
        "this call makes {} recursive ({}), which Vulkan forbids",
        name(callee),
        describe_cycle(cycle, name)
    );
    let finding = RULE.error_on(call, &call.operands()[0], message);
    Some(finding.note("rewrite it as a loop").with_symptom(Symptom::Recursion))
}

use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Key};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::graph::{cycles, describe_cycle};
use crate::wording::code;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("control-flow/recursion") };

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let module = context.module;
    let functions = summaries
        .iter()
        .filter(|_| context.is_vulkan)
        .filter_map(|summary| Some((summary.function?, &summary.calls)));
    let calls: Vec<(Key, Key, ())> = functions
        .flat_map(|(caller, calls)| calls.iter().map(move |&callee| (caller, callee, ())))
        .collect();
    let name = |id: Key| code(module.definition(id).map_or("", Inst::name));
    let report = |cycle: Vec<(Key, Key, ())>| {
        let &(caller, callee, ()) = cycle.last()?;
        let is_the_call = |each: &Inst| {
            each.is(Op::FunctionCall)
                && each.operands().first().and_then(|first| first.id()) == Some(callee)
        };
        let call = module.instructions_of(module.definition(caller)?.chunk).find(is_the_call)?;
        let message = format!(
            "this call makes {} recursive ({}), which Vulkan forbids",
            name(callee),
            describe_cycle(&cycle, name)
        );
        Some(
            RULE.error(call, call.span_of(&call.operands()[0]), message)
                .note("rewrite it as a loop")
                .with_symptom(Symptom::Recursion),
        )
    };
    cycles(&calls).into_iter().filter_map(report).collect()
}

//! The calls that an entry point leads to must not form a cycle.

use spirv_lens_spirv::{Op, ReadInst, ReadModule};

use super::forbidden;
use crate::graph::cycles;
use crate::platform::shortfall::Shortfall;
use crate::platform::usage::Usage;

/// Blames the call that closes each cycle.
pub(super) fn check<Module: ReadModule>(module: &Module) -> Vec<Shortfall<Module::Inst<'_>>> {
    let reached = Usage::of(module, &[]).reached_from_entry_points(module);
    let mut calls = Vec::new();
    for function in module.function_starts() {
        let Some(caller) = function.result_id().filter(|id| reached.contains(id)) else { continue };
        for call in function.rest_of_function().filter(|each| each.is(Op::FunctionCall)) {
            calls.extend(call.operand_id(0).map(|callee| (caller, callee, call)));
        }
    }
    let mut shortfalls = Vec::new();
    for cycle in cycles(&calls) {
        if let Some(&(_, _, call)) = cycle.last() {
            shortfalls.push(forbidden(call, "a recursive call").note("rewrite it as a loop"));
        }
    }
    shortfalls
}

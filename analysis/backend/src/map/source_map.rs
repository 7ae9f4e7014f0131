//! Builds the map from the traces.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{ItemId, Module, Name};
use spirv_lens_spirv::{Binary, Op};

use super::link::{Link, named_item};
use super::trace::Trace;
use super::{align, causes, infer};

/// A link for each instruction of the output. One that no text caused, such as `OpSource`, has
/// none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    pub links: Vec<Option<Link>>,
}

impl SourceMap {
    pub(crate) fn new(module: &Module, output: &Binary, traces: Vec<Trace>) -> Self {
        let traces: FxHashMap<ItemId, Trace> =
            traces.into_iter().map(|trace| (trace.function, trace)).collect();
        let mut links = vec![None; output.instructions.len()];
        for (range, id) in pair_functions(module, output, &traces) {
            if let Some(trace) = traces.get(&id) {
                align::link(trace, &output.instructions[range.clone()], &mut links[range.clone()]);
            }
            infer::complete_function(module, id, output, range, &mut links);
        }
        causes::link_generated_functions(output, &mut links);
        causes::link_module_level(module, output, &mut links);
        Self { links }
    }
}

/// Pairs the output's functions with the IR's. Their order is no help: the backend moves those that
/// it clones, and adds some of its own.
fn pair_functions(
    module: &Module,
    output: &Binary,
    traces: &FxHashMap<ItemId, Trace>,
) -> Vec<(Range<usize>, ItemId)> {
    let mut unnamed: Vec<ItemId> = module.definitions().map(|(id, _)| id).collect();
    unnamed.retain(|&id| matches!(module[id].name(), Some(Name::Number(_))));

    let mut pairs = Vec::new();
    for range in output.functions() {
        let code = &output.instructions[range.clone()];
        let name = code[0].result.and_then(|id| output.name(id)).unwrap_or_default();
        if !name.is_empty() {
            if let Some(id) = named_item(module, output, range.start)
                && module[id].function().is_some()
            {
                pairs.push((range, id));
            }
            continue;
        }
        let has_body = code.iter().any(|instruction| instruction.is(Op::Label));
        if !has_body || unnamed.is_empty() {
            continue;
        }
        let with_same_code = unnamed.iter().position(|id| match traces.get(id) {
            Some(trace) => align::is_same_code(trace, code),
            None => false,
        });
        pairs.push((range, unnamed.remove(with_same_code.unwrap_or(0))));
    }
    pairs
}

//! The size of a workgroup, of its shared memory, and of the push constants.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use spirv_lens_device::{Device, Limit};
use spirv_lens_spirv::{Op, ReadInst, ReadModule};

use super::types::{TypeFacts, Types};
use super::ways::device_note;
use crate::platform::shortfall::{Place, Shortfall};
use crate::platform::usage::Usage;

const CODE: &str = "capability/device-limit";
const MOST_RELATED: usize = 5;

pub(super) fn check<'a, Module: ReadModule>(
    module: &'a Module,
    device: &Device,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    let mut shortfalls = Vec::new();
    for (stated_by, size) in group_sizes(module) {
        shortfalls.extend(group_size(stated_by, size, device));
    }
    shortfalls.extend(shared_memory(module, device));
    shortfalls.extend(push_constants(module, device));
    shortfalls
}

/// Each with the instruction that states it. A size that can be specialised is `None`.
fn group_sizes<Module: ReadModule>(module: &Module) -> Vec<(Module::Inst<'_>, [Option<u64>; 3])> {
    // Task and mesh shaders have limits of their own.
    let shaders: FxHashSet<_> = compute_shaders(module).collect();
    if shaders.is_empty() {
        return Vec::new();
    }
    // This constant takes precedence over each execution mode.
    for decoration in module.decorations() {
        if decoration.name == "BuiltIn" && decoration.enumerant(0) == Some("WorkgroupSize") {
            let constant = decoration.target;
            return vec![(constant, [0, 1, 2].map(|axis| constant.input(axis)?.constant()))];
        }
    }
    let mut sizes = Vec::new();
    for mode in module.header().filter(|it| it.is(Op::ExecutionMode) || it.is(Op::ExecutionModeId))
    {
        if !mode.operand_id(0).is_some_and(|function| shaders.contains(&function)) {
            continue;
        }
        match mode.enumerant(1) {
            Some("LocalSize") => sizes.push((mode, [2, 3, 4].map(|index| mode.integer(index)))),
            Some("LocalSizeId") => {
                sizes.push((mode, [2, 3, 4].map(|index| mode.input(index)?.constant())));
            }
            _ => {}
        }
    }
    sizes
}

fn group_size<Inst>(at: Inst, size: [Option<u64>; 3], device: &Device) -> Option<Shortfall<Inst>> {
    let size = size.map(|length| length.unwrap_or(1));
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        if size[axis] > device.limit(Limit::GroupSize(axis)) {
            let need = format!("a workgroup of {} invocations in {name}", size[axis]);
            return Some(exceeding(at, &need, Limit::GroupSize(axis), device));
        }
    }
    let invocations = size.into_iter().fold(1, u64::saturating_mul);
    if invocations <= device.limit(Limit::GroupInvocations) {
        return None;
    }
    let need = format!("a workgroup of {invocations} invocations");
    Some(exceeding(at, &need, Limit::GroupInvocations, device))
}

/// One error for each compute shader that uses too much, on its largest variable.
fn shared_memory<'a, Module: ReadModule>(
    module: &'a Module,
    device: &Device,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    let mut variables = sized_variables(module, "Workgroup");
    let limit = device.limit(Limit::SharedMemory);
    if total_size(&variables) <= limit {
        return Vec::new();
    }
    variables.sort_by_key(|(_, facts)| Reverse(facts.least_size));
    let usage = Usage::of(module, &Vec::from_iter(variables.iter().map(|&(each, _)| each)));

    let mut shortfalls = Vec::new();
    let mut blamed = FxHashSet::default();
    for shader in compute_shaders(module) {
        let reached = usage.reached_from([shader]);
        let mut used = variables.clone();
        used.retain(|(variable, _)| variable.result_id().is_some_and(|id| reached.contains(&id)));
        if total_size(&used) > limit && blamed.insert(used[0].0.result_id()) {
            shortfalls.push(too_much_shared(&used, device));
        }
    }
    shortfalls
}

/// `used` has the largest variable first.
fn too_much_shared<Inst: Copy>(used: &[(Inst, TypeFacts)], device: &Device) -> Shortfall<Inst> {
    let mut need = format!("at least {} bytes of shared memory", total_size(used));
    if used.len() > 1 {
        need += " together with the shader's other variables";
    }
    let mut shortfall = exceeding(used[0].0, &need, Limit::SharedMemory, device);
    for (other, facts) in used.iter().skip(1).take(MOST_RELATED) {
        shortfall.related.push((*other, format!("this takes {} of those", facts.least_size)));
    }
    shortfall
}

/// Blocks in shared memory are views of the same bytes.
fn total_size<Inst>(variables: &[(Inst, TypeFacts)]) -> u64 {
    let sizes = variables.iter().map(|(_, facts)| facts.least_size);
    if variables.iter().any(|(_, facts)| facts.is_block) {
        return sizes.max().unwrap_or_default();
    }
    sizes.fold(0, u64::saturating_add)
}

fn push_constants<'a, Module: ReadModule>(
    module: &'a Module,
    device: &Device,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    let mut too_large = sized_variables(module, "PushConstant");
    too_large.retain(|(_, facts)| facts.least_size > device.limit(Limit::PushConstants));
    if too_large.is_empty() {
        return Vec::new();
    }
    let usage = Usage::of(module, &Vec::from_iter(too_large.iter().map(|&(each, _)| each)));
    let reached = usage.reached_from_entry_points(module);

    let mut shortfalls = Vec::new();
    for (variable, facts) in too_large {
        if variable.result_id().is_some_and(|id| reached.contains(&id)) {
            let need = format!("{} bytes of push constants", facts.least_size);
            shortfalls.push(exceeding(variable, &need, Limit::PushConstants, device));
        }
    }
    shortfalls
}

fn sized_variables<'a, Module: ReadModule>(
    module: &'a Module,
    class: &str,
) -> Vec<(Module::Inst<'a>, TypeFacts)> {
    let types = Types::of(module);
    let variables =
        module.header().filter(|it| it.is(Op::Variable) && it.enumerant(0) == Some(class));
    variables.map(|variable| (variable, types.contents(variable))).collect()
}

/// The ids of their functions.
fn compute_shaders<'a, Module: ReadModule>(
    module: &'a Module,
) -> impl Iterator<Item = <Module::Inst<'a> as ReadInst<'a>>::Id> {
    let entry_points = module.header().filter(|each| each.is(Op::EntryPoint));
    let shaders = entry_points.filter(|each| each.enumerant(0) == Some("GLCompute"));
    shaders.filter_map(|each| each.operand_id(1))
}

fn exceeding<Inst>(at: Inst, need: &str, limit: Limit, device: &Device) -> Shortfall<Inst> {
    let (name, value) = (limit.name(), device.limit(limit));
    let index =
        if let Limit::GroupSize(axis) = limit { format!("[{axis}]") } else { String::new() };
    let predicate = format!("needs {need}, and the device's `{name}{index}` is {value}");
    Shortfall::error(CODE, Place::Instruction(at), predicate).note(device_note(device))
}

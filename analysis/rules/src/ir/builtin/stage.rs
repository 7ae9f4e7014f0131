use spirv_lens_base::{AddressSpace, Symptom};
use spirv_lens_llvm::{ItemId, Module, Operation};

use crate::ir::address_spaces::OUTPUT;
use crate::ir::stage_calls::StageCalls;
use crate::ir::{At, Check, Rule, instruction_of};
use crate::stages::Stage::{self, Compute, Pixel, Vertex};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { operation: Some(check), in_module: Some(keep_reached), ..Rule::new("builtin/stage") };

/// The starts of the names of intrinsics after `llvm.spv.`, what they are, and the stages that have
/// them.
const INTRINSICS: [(&[&str], &str, &[Stage]); 4] = [
    (&["ddx", "ddy", "fwidth"], "derivatives", &[Pixel, Compute]),
    (&["discard"], "`discard`", &[Pixel]),
    (&["group.memory.barrier"], "barriers for a workgroup", &[Compute]),
    (
        &[
            "thread.id",
            "group.id",
            "flattened.thread.id",
            "num.workgroups",
            "subgroup.id",
            "num.subgroups",
        ],
        "workgroups, and no ids of threads in them",
        &[Compute],
    ),
];

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_for_vulkan() {
        return None;
    }
    let (what, stages) = need_of(at)?;
    let &stage = check.shared.stages.iter().find(|stage| !stages.contains(stage))?;
    Some(
        RULE.finding(Claim::Invalid, at.span, message(stage, what))
            .with_symptom(Symptom::WrongStage),
    )
}

fn message(stage: Stage, what: &str) -> String {
    format!("a {stage} shader has no {what}")
}

/// What the operation uses that not each stage has, and the stages that do.
fn need_of(operation: &Operation) -> Option<(&'static str, &'static [Stage])> {
    if let Some((pointer, _)) = operation.access() {
        return match pointer.ty.address_space()? {
            AddressSpace::WORKGROUP => Some(("groupshared memory", &[Compute])),
            OUTPUT => Some(("output variables", &[Vertex, Pixel])),
            _ => None,
        };
    }
    let name = operation.callee()?.as_text()?.strip_prefix("llvm.spv.")?;
    let is_listed = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let &(_, what, stages) = INTRINSICS.iter().find(|(starts, ..)| is_listed(starts))?;
    Some((what, stages))
}

fn keep_reached(module: &Module, findings: &mut Vec<Finding>) {
    let by_stage = [Compute, Vertex, Pixel].map(|stage| StageCalls::new(module, stage));
    findings.retain_mut(|finding| is_reached(module, &by_stage, finding));
}

/// Whether an entry point of a stage that lacks it calls this function.
fn is_reached(module: &Module, by_stage: &[StageCalls], finding: &mut Finding) -> bool {
    let Some((function, instruction)) = instruction_of(module, finding) else { return false };
    let Some((what, stages)) = need_of(&instruction.operation) else { return false };
    let lacking = by_stage.iter().filter(|calls| !stages.contains(&calls.stage));
    let entries = lacking.filter_map(|calls| Some((calls.entry_of(function)?, calls)));
    let Some((entry, calls)) = entries.min_by_key(|&(entry, _)| module.start(entry)) else {
        return false;
    };

    finding.diagnostic.message = message(calls.stage, what);
    if entry != function {
        let way = describe_way(module, calls, entry, function);
        let head = module.absolute(entry, module[entry].head());
        let label = format!("this entry point gets there: {way}");
        finding.diagnostic = finding.diagnostic.clone().related(head, label);
    }
    true
}

/// As in `` `@main` → `@shade` ``. A long one leaves out what follows the entry point.
fn describe_way(module: &Module, calls: &StageCalls, entry: ItemId, function: ItemId) -> String {
    const MOST_SHOWN: usize = 6;
    let name = |id: ItemId| module[id].symbol.as_ref().map(code).unwrap_or_default();
    let mut callees = calls.way_back(function).take_while(|&id| id != entry);
    let mut names: Vec<String> = callees.by_ref().take(MOST_SHOWN).map(name).collect();
    if callees.next().is_some() {
        names.push("…".to_owned());
    }
    names.push(name(entry));
    names.reverse();
    names.join(" → ")
}

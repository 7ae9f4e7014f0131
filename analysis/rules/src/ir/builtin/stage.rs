use spirv_lens_base::{AddressSpace, Symptom};
use spirv_lens_llvm::{Module, Operation};

use crate::ir::address_spaces::OUTPUT;
use crate::ir::shader::{call_path, stage_of};
use crate::ir::{At, Check, Rule, instruction_of};
use crate::stages::Stage::{self, Compute, Pixel, Vertex};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { operation: Some(check), in_module: Some(is_reached), ..Rule::new("builtin/stage") };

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

/// Whether an entry point of a stage that lacks it calls this function.
fn is_reached(module: &Module, finding: &mut Finding) -> bool {
    let Some((function, instruction)) = instruction_of(module, finding) else { return false };
    let Some((what, stages)) = need_of(&instruction.operation) else { return false };
    for (entry, definition) in module.definitions() {
        if let Some(stage) = stage_of(module, definition).filter(|stage| !stages.contains(stage))
            && let Some(path) = call_path(module, entry, function)
        {
            finding.diagnostic.message = message(stage, what);
            if path.len() > 1 {
                let names: Vec<_> =
                    path.iter().filter_map(|&id| module[id].symbol.as_ref().map(code)).collect();
                let label = format!("this entry point gets there: {}", names.join(" → "));
                let head = module.absolute(entry, module[entry].head());
                finding.diagnostic = finding.diagnostic.clone().related(head, label);
            }
            return true;
        }
    }
    false
}

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Builtin, CType, Detail, Name};
use spirv_lens_spirv::grammar::{self, Kind};

use crate::builtin_variables::takes_dimension;
use crate::ir::{At, CALLS, Check, Rule, edits};
use crate::wording::{code, counted};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("builtin/arguments") };

/// Builtins with no instruction of their name, and the fewest arguments that the backend reads.
const OTHERS: [(&str, usize); 12] = [
    ("barrier", 1),
    ("work_group_barrier", 1),
    ("sub_group_barrier", 1),
    ("mem_fence", 1),
    ("atomic_add", 2),
    ("atomic_sub", 2),
    ("atomic_xchg", 2),
    ("atomic_cmpxchg", 3),
    ("dot", 2),
    ("__spirv_ControlBarrier", 3),
    ("__spirv_MemoryBarrier", 2),
    ("__spirv_SpecConstant", 2),
];

fn check(check: &Check, at: &At) -> Option<Finding> {
    let builtin = at.builtin?;
    if check.is_shader() {
        return None;
    }
    let name = builtin.stem();
    let given = at.arguments().len();
    let wanted = if let Some(exact) = operand_count(name)
        && given != exact
    {
        exact
    } else if let Some(fewest) = fewest_arguments(name)
        && given < fewest
    {
        fewest
    } else {
        return None;
    };

    let wanted = counted(wanted, "argument");
    let message = format!("{} takes {wanted}, and this call passes {given}", code(name));
    let finding = RULE.finding(Claim::Invalid, at.span, message);
    if takes_dimension(name) {
        return Some(finding.guess("Read dimension 0", with_dimension(check, at, builtin)));
    }
    Some(finding)
}

/// Of the OpenCL.std instruction with that name, if it takes nothing but values.
fn operand_count(name: &str) -> Option<usize> {
    let slots = &grammar::extended_opcode_named("OpenCL.std", name)?.operands;
    let takes_only_values = slots.iter().all(|slot| slot.kind == Kind::Id && !slot.repeats);
    let is_vload_or_vstore = name.starts_with('v');
    if !takes_only_values || is_vload_or_vstore {
        return None;
    }
    Some(slots.len())
}

fn fewest_arguments(name: &str) -> Option<usize> {
    match OTHERS.iter().find(|(other, _)| *other == name) {
        Some(&(_, fewest)) => Some(fewest),
        None if takes_dimension(name) => Some(1),
        None => None,
    }
}

/// Calls the overload that takes a `uint`, with 0.
fn with_dimension(check: &Check, at: &At, builtin: &Builtin) -> Option<Vec<Edit>> {
    // A function type that the call spells out would still have no parameter.
    if matches!(&at.detail, Detail::Call(call) if call.function_type.is_some()) {
        return None;
    }
    let overload = Builtin { parameters: Some(vec![CType::scalar("uint")?]), ..builtin.clone() };
    let symbol = Name::text(&overload.encode()?);
    let callee_and_arguments = Span::new(at.operands[0].span.start, at.view.argument_list()?.end);
    let call = Edit::replace(check.span(callee_and_arguments), format!("@{symbol}(i32 0"));
    if check.module.find_global(&symbol).is_some() {
        return Some(vec![call]);
    }
    let (old_callee, _) = check.callee(at)?;
    let signature = format!("{} @{symbol}(i32)", at.ty);
    Some(vec![call, edits::declare_beside(check, old_callee, &signature)?])
}

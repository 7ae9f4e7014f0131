//! Cuts of instructions, parameters and constants.

use rustc_hash::FxHashSet;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Function, Global, Instruction, LocalId, Opcode, Operand, Type, Value};

use crate::reduce::candidate::Candidate;
use crate::reduce::cut::Cut;
use crate::reduce::signature::can_change_parameters;
use crate::rewrite::{Step, delete_from_list, list_elements};

/// Leaves out an instruction that neither the guilty one nor a terminator needs. The last come
/// first.
pub(super) fn unneeded_instructions(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (id, function) in candidate.module.definitions() {
        let needed = needed_instructions(function, candidate.guilty_instruction(id));
        for index in (0..function.instructions().len()).rev() {
            if !needed.contains(&index) {
                cuts.push(Cut::Omit(Step::of_instruction(id, index)));
            }
        }
    }
    cuts
}

/// The terminators, the guilty instruction, and all that those are computed from.
fn needed_instructions(function: &Function, guilty: Option<usize>) -> FxHashSet<usize> {
    let instructions = function.instructions();
    let mut pending: Vec<usize> = (0..instructions.len())
        .filter(|&index| instructions[index].operation.opcode.is_terminator())
        .collect();
    pending.extend(guilty);
    let mut needed = FxHashSet::default();
    while let Some(index) = pending.pop() {
        if needed.insert(index) {
            let locals = instructions[index].operation.operands.iter().filter_map(Operand::local);
            pending.extend(locals.filter_map(|local| function.defining_instruction(local)));
        }
    }
    needed
}

/// Makes a parameter of a computed value.
pub(super) fn promotions(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for (id, function) in module.definitions() {
        if !can_change_parameters(module, id, function) {
            continue;
        }
        let guilty = candidate.guilty_instruction(id);
        for (index, instruction) in function.instructions().iter().enumerate() {
            let can_be_parameter = instruction.result.is_some()
                && instruction.operation.opcode != Opcode::Alloca
                && instruction.operation.ty != Type::Token;
            if can_be_parameter && Some(index) != guilty {
                cuts.push(Cut::Promote(id, index));
            }
        }
    }
    cuts
}

/// Puts an operand in place of the result that is computed from it: `%a` for `%b = add i32 %a, 1`.
/// That shortens the way to a store.
pub(super) fn bypasses(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for (id, function) in module.definitions() {
        let guilty = candidate.guilty_instruction(id);
        for (index, instruction) in function.instructions().iter().enumerate() {
            let operation = &instruction.operation;
            let is_call = operation.callee().is_some();
            if Some(index) == guilty || is_call || operation.opcode == Opcode::Phi {
                continue;
            }
            for operand in &operation.operands {
                let is_named = operand.local().is_some() || operand.global().is_some();
                if is_named && operand.ty == operation.ty {
                    let name = &module[id].text[operand.span];
                    cuts.push(Cut::Reshape(id, replace_result(function, instruction, name)));
                }
            }
        }
    }
    cuts
}

/// Deletes the instruction, and writes `text` for each use of it.
fn replace_result(function: &Function, instruction: &Instruction, text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for user in function.instructions() {
        for operand in &user.operation.operands {
            if operand.local() == instruction.result {
                edits.push(Edit::replace(operand.span, text));
            }
        }
    }
    edits.push(Edit::delete(instruction.full_span()));
    edits
}

/// Deletes all the unused parameters of a function, or else one of them.
pub(super) fn unused_parameters(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for (id, function) in module.definitions() {
        if !can_change_parameters(module, id, function) {
            continue;
        }
        let used = used_locals(function);
        let spans: Vec<Span> = function.parameters.iter().map(|parameter| parameter.span).collect();
        let is_used = |index: usize| used.contains(&function.parameters[index].local);
        let unused: Vec<usize> = (0..spans.len()).filter(|&index| !is_used(index)).collect();
        if unused.len() > 1 {
            cuts.push(Cut::Reshape(id, delete_from_list(&spans, is_used)));
        }
        for gone in unused {
            cuts.push(Cut::Reshape(id, delete_from_list(&spans, |index| index != gone)));
        }
    }
    cuts
}

fn used_locals(function: &Function) -> FxHashSet<LocalId> {
    let mut used = FxHashSet::default();
    for instruction in function.instructions() {
        instruction.operation.walk(&mut |operand| used.extend(operand.local()));
    }
    used
}

/// Where it cannot become a parameter, a computed number becomes 1. A long initializer becomes
/// zero.
pub(super) fn constants(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for (id, function) in module.definitions() {
        if can_change_parameters(module, id, function) {
            continue;
        }
        let guilty = candidate.guilty_instruction(id);
        for (index, instruction) in function.instructions().iter().enumerate() {
            if Some(index) != guilty
                && let Some(one) = one_of(&instruction.operation.ty)
            {
                cuts.push(Cut::Edit(id, replace_result(function, instruction, one)));
            }
        }
    }
    for (id, item) in module.items() {
        if let Some(initializer) = item.global().and_then(long_initializer) {
            cuts.push(Cut::Edit(id, vec![Edit::replace(initializer.span, "zeroinitializer")]));
        }
    }
    cuts
}

/// How 1 is written, if the type is a number.
fn one_of(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Integer(1) => Some("true"),
        Type::Integer(_) => Some("1"),
        _ if ty.is_float() => Some("1.0"),
        _ => None,
    }
}

/// The initializer, if it is a string or an aggregate. A list such as `@llvm.used` cannot be zero.
fn long_initializer(global: &Global) -> Option<&Operand> {
    let initializer = global.initializer.as_ref()?;
    let is_long = matches!(initializer.value, Value::Aggregate(_) | Value::Literal)
        && !initializer.ty.is_number();
    if is_long && list_elements(global).is_none() { Some(initializer) } else { None }
}

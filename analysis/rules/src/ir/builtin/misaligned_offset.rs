use spirv_lens_llvm::Opcode;

use super::variable::{Components, Variable};
use crate::ir::{At, Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::GetElementPtr],
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("builtin/misaligned-offset")
};

const MOST_STARTS_SHOWN: i64 = 16;

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::GetElementPtr {
        return None;
    }
    let (variable, base_offset) = Variable::behind(check, check.function, at.operands.first()?)?;
    let components = variable.components(check)?;
    let step = check.layout().offset(at)?;
    if !step.scaled.is_empty() {
        if check.is_shader() {
            return None;
        }
        let message = format!("the offset into {} is not a constant", variable.describe());
        return Some(variable.misuse(check, &RULE, at.span, message));
    }

    let offset = base_offset?.checked_add(step.constant)?;
    if components.starting_at(offset).is_some() {
        return None;
    }
    // In a kernel two odd offsets may add up to a component: what counts is where the chain ends.
    if !check.is_shader() && !ends_chain(check, at) {
        return None;
    }

    let Components { size, count } = components;
    let builtin = variable.describe();
    let finding = if (0..size * count).contains(&offset) {
        let component = offset / size;
        let message = format!("byte offset {offset} is inside component {component} of {builtin}");
        variable.misuse(check, &RULE, at.span, message)
    } else {
        let message = format!("byte offset {offset} is outside the components of {builtin}");
        variable.link(check, RULE.finding(Claim::Silent, at.span, message))
    };
    let shown = 0..count.min(MOST_STARTS_SHOWN);
    let starts: Vec<_> = shown.map(|component| (component * size).to_string()).collect();
    Some(finding.note(format!("its components start at {}", starts.join(", "))))
}

/// Whether the pointer is a constant, or has a user that is no further `getelementptr`.
fn ends_chain(check: &Check, at: &At) -> bool {
    if at.is_constant {
        return true;
    }
    let Some((index, _)) = at.instruction else { return false };
    let mut users = check.uses().users(index).iter().map(|&user| &check.instructions()[user]);
    users.any(|user| user.operation.opcode != Opcode::GetElementPtr)
}

/// No backend can give a read outside the variable a meaning.
fn holds_in(_: &Output, finding: &mut Finding) -> bool {
    finding.claim != Claim::Refused
}

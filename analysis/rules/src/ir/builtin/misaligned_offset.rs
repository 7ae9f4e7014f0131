use spirv_lens_llvm::Opcode;

use super::variable::Variable;

use crate::ir::{At, Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("builtin/misaligned-offset")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let base = at.operands.first().filter(|_| at.opcode == Opcode::GetElementPtr)?;
    let (variable, before) = Variable::behind(check, check.function, base)?;
    let (size, count) = variable.components(check)?;
    let is_sound = |offset: i64| offset % size == 0 && (0..count).contains(&(offset / size));
    let step = check.layout().offset(at)?;
    if !step.scaled.is_empty() {
        let message = format!("the offset into {} is not a constant", variable.describe());
        return (!check.is_shader())
            .then(|| variable.objection(check, |claim| RULE.finding(claim, at.span, message)));
    }
    let offset = before?.checked_add(step.constant).filter(|&offset| !is_sound(offset))?;
    // In a kernel, offsets add up to a sound one as well: what counts is where the chain ends.
    let is_last =
        |user: &usize| check.instructions()[*user].operation.opcode != Opcode::GetElementPtr;
    if !check.is_shader()
        && !at.is_constant
        && !check.uses().users(at.instruction?.0).iter().any(is_last)
    {
        return None;
    }
    let starts = (0..count.min(16))
        .map(|component| (component * size).to_string())
        .collect::<Vec<_>>()
        .join(", ");
    let finding = if (0..size * count).contains(&offset) {
        let message = format!(
            "byte offset {offset} is inside component {} of {}",
            offset / size,
            variable.describe()
        );
        variable.objection(check, |claim| RULE.finding(claim, at.span, message))
    } else {
        let message =
            format!("byte offset {offset} is outside the components of {}", variable.describe());
        RULE.finding(Claim::Silent, at.span, message)
            .related(check.head(variable.id), "the builtin variable")
    };
    Some(finding.note(format!("its components start at {starts}")))
}

/// No backend can give a read outside the variable a meaning.
fn holds_in(_: &Output, finding: &mut Finding) -> bool {
    finding.claim != Claim::Refused
}

use spirv_lens_llvm::{Opcode, Type};

use super::variable::Variable;

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("builtin/load-shape") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, loaded) = at.access().filter(|_| at.opcode == Opcode::Load)?;
    let (variable, offset) = Variable::behind(check, check.function, pointer)?;
    let whole = &variable.global.ty;
    variable.components(check)?;
    // A shader's backend takes some of the components of a vector.
    let is_part = check.is_shader() && loaded.scalar() == whole.scalar();
    if loaded == whole.scalar() || (loaded == whole || is_part) && offset == Some(0) {
        return None;
    }
    let place = offset
        .filter(|&offset| offset != 0)
        .map(|offset| format!("offset {offset} of "))
        .unwrap_or_default();
    let message = format!("this loads {} from {place}{}", code(loaded), variable.describe());
    let finding = match loaded {
        Type::Vector(vector) if !matches!(vector.length, 2..=4 | 8 | 16) => RULE
            .finding(Claim::Invalid, at.span, message)
            .note(format!("SPIR-V has no vector of {} components", vector.length)),
        _ => variable.objection(check, |claim| RULE.finding(claim, at.span, message)),
    };
    Some(
        finding
            .note(format!(
                "load {} or the whole variable, and convert the value",
                code(whole.scalar())
            ))
            .outliving_acceptance(),
    )
}

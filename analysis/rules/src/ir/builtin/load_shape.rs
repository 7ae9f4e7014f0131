use spirv_lens_llvm::{Opcode, Type};

use super::variable::Variable;
use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: &[Opcode::Load], operation: Some(check), ..Rule::new("builtin/load-shape") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::Load {
        return None;
    }
    let (pointer, loaded) = at.access()?;
    let (variable, offset) = Variable::behind(check, check.function, pointer)?;
    let whole = &variable.global.ty;
    let component = whole.scalar();
    if !component.is_number() || loaded == component {
        return None;
    }
    // A shader's backend also takes the leading components of a vector.
    let is_part = check.is_shader() && loaded.scalar() == component;
    if offset == Some(0) && (loaded == whole || is_part) {
        return None;
    }

    let place = match offset {
        Some(0) | None => variable.describe(),
        Some(offset) => format!("offset {offset} of {}", variable.describe()),
    };
    let message = format!("this loads {} from {place}", code(loaded));
    let finding = match loaded {
        Type::Vector(vector) if !matches!(vector.length, 2..=4 | 8 | 16) => {
            let note = format!("SPIR-V has no vector of {} components", vector.length);
            RULE.finding(Claim::Invalid, at.span, message).note(note)
        }
        _ => variable.misuse(check, &RULE, at.span, message),
    };
    let note = format!("load {} or the whole variable, and convert the value", code(component));
    Some(finding.note(note).outliving_acceptance())
}

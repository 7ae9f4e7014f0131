use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Type;

use super::{Cast, converts_to_generic};
use crate::ir::{At, Check, Rule, global};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/initializer-pointee") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let is_in_initializer = at.instruction.is_none();
    if !is_in_initializer || global::list(check).is_some() {
        return None;
    }
    let cast = Cast::in_kernel(check, at)?;
    let is_legal = cast.to == AddressSpace::GENERIC && converts_to_generic(cast.from);
    let (_, variable) = check.module.variable(cast.source)?;
    if !is_legal || variable.ty == Type::I8 {
        return None;
    }
    let message = format!(
        "in an initializer the backend types this cast as a pointer to `i8`, but {} is {}",
        check.quote(cast.source),
        code(&variable.ty)
    );
    let note = "the cast is legal, so this is a bug in the backend: store the original pointer, \
                and cast it where it is used";
    Some(RULE.finding(Claim::Invalid, at.span, message).note(note))
}

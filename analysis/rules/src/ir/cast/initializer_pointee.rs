use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Type;

use super::{Cast, converts_to_generic};
use crate::ir::{At, Check, Rule, global};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/initializer-pointee") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::in_kernel(check, at)
        .filter(|cast| cast.to == AddressSpace::GENERIC && converts_to_generic(cast.from))?;
    let (_, target) = check
        .module
        .variable(cast.source)
        .filter(|_| at.instruction.is_none() && global::list(check).is_none())?;
    (target.ty != Type::I8).then(|| {
        let source = check.quote(cast.source);
        let message = format!("in an initializer the backend types this cast as a pointer to `i8`, but {source} is {}", code(&target.ty));
        let note = "the cast is legal, so this is a bug in the backend: store the original pointer, and cast it where it is used";
        RULE.finding(Claim::Invalid, at.span, message).note(note)
    })
}

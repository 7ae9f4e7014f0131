use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("type/float-width") };

fn check(_: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let Type::Float(kind) = ty else { return None };
    if kind.bits() <= 64 {
        return None;
    }
    let message = format!("SPIR-V has no {}: its widest float has 64 bits", code(ty));
    Some(RULE.finding(Claim::Invalid, span, message).once_for(ty))
}

use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("type/vector-size") };

fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let Type::Vector(vector) = ty else { return None };
    // The backend turns most vectors of one component into scalars.
    if vector.length == 1 || check.has_extension("SPV_EXT_long_vector") {
        return None;
    }
    let limit = match vector.length {
        2..=4 => return None,
        _ if check.is_shader() => "shaders allow 2, 3 or 4 components",
        8 | 16 => return None,
        _ => "kernels allow 2, 3, 4, 8 or 16 components",
    };
    let message = format!("{} is not a SPIR-V vector: {limit}", code(ty));
    Some(RULE.finding(Claim::Invalid, span, message).once_for(vector.length))
}

use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("type/vector-size") };

fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let Type::Vector(vector) = ty else { return None };
    let (allowed, rule): (&[u64], _) = if check.is_shader() {
        (&[2, 3, 4], "shaders allow 2, 3 or 4 components")
    } else {
        (&[2, 3, 4, 8, 16], "kernels allow 2, 3, 4, 8 or 16 components")
    };
    // The backend turns most vectors of one component into scalars.
    if vector.length == 1 || allowed.contains(&vector.length) || !check.lacks("SPV_EXT_long_vector")
    {
        return None;
    }
    Some(
        RULE.finding(Claim::Invalid, span, format!("{} is not a SPIR-V vector: {rule}", code(ty)))
            .once_for(vector.length),
    )
}

use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("type/runtime-array") };

/// The backend gets rid of an empty array that stands alone, but not of one in a struct.
fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let Type::Struct(structure) = ty else { return None };
    let empty = structure
        .members
        .iter()
        .find(|member| matches!(member, Type::Array(array) if array.length == 0))?;
    let message =
        format!("the member {} would be a runtime array, and only shaders have those", code(empty));
    let finding = RULE
        .finding(Claim::Refused, span, message)
        .note("give it one element, and index past that");
    (!check.is_shader()).then(|| finding.once_for(ty))
}

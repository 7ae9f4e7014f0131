use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("type/runtime-array") };

/// The backend gets rid of an empty array that stands alone, but not of one in a struct.
fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let Type::Struct(structure) = ty else { return None };
    if check.is_shader() {
        return None;
    }
    let is_empty_array = |ty: &&Type| matches!(ty, Type::Array(array) if array.length == 0);
    let member = code(structure.members.iter().find(is_empty_array)?);
    let message =
        format!("the member {member} would be a runtime array, and only shaders have those");
    let note = "give it one element, and index past that";
    Some(RULE.finding(Claim::Refused, span, message).note(note).once_for(ty))
}

use spirv_lens_base::Span;
use spirv_lens_llvm::{Opcode, Operation, Type};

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

/// Whether the backend may split a vector of type `ty` in this operation, so that the output never
/// has that type. In a shader, clang writes a matrix as one long vector.
pub(in crate::ir) fn may_be_split(check: &Check, operation: &Operation, ty: &Type) -> bool {
    let Type::Vector(vector) = ty else { return false };
    let is_long = if check.is_shader() {
        vector.length > 4
    } else {
        vector.length > 16 && vector.length.is_power_of_two()
    };
    if !is_long {
        return false;
    }
    let needs_whole_type = match operation.opcode {
        Opcode::Load | Opcode::Store if !check.is_shader() => true,
        Opcode::Load | Opcode::Store => is_in_accessed_variable(check, operation, ty),
        Opcode::Alloca | Opcode::Phi | Opcode::Select | Opcode::Ret => true,
        Opcode::Call => !operation.calls("llvm."),
        _ => false,
    };
    !needs_whole_type
}

/// Whether a load or a store goes to a global variable that is declared with `ty` in it.
fn is_in_accessed_variable(check: &Check, operation: &Operation, ty: &Type) -> bool {
    let Some((pointer, _)) = operation.access() else { return false };
    let Some((_, variable)) = check.module.variable(pointer.root(check.function)) else {
        return false;
    };
    check.module.types_within(vec![&variable.ty]).contains(&ty)
}

use spirv_lens_llvm::view::AtomicOperation;
use spirv_lens_llvm::{FloatKind, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("capability/float-atomic") };

const ADD: &str = "SPV_EXT_shader_atomic_float_add";
const ADD_HALF: &str = "SPV_EXT_shader_atomic_float16_add";
const MIN_MAX: &str = "SPV_EXT_shader_atomic_float_min_max";

enum Arithmetic {
    /// The backend subtracts by adding the negated value.
    Add,
    MinMax,
}

fn check(check: &Check, at: &At) -> Option<Finding> {
    let Type::Float(kind) = at.ty else { return None };
    let (arithmetic, name) = instruction(at).or_else(|| builtin(at))?;
    let needed: &[&str] = match arithmetic {
        Arithmetic::Add if kind == FloatKind::Half => &[ADD, ADD_HALF],
        Arithmetic::Add => &[ADD],
        Arithmetic::MinMax => &[MIN_MAX],
    };
    let extension = needed.iter().find(|extension| !check.has_extension(extension))?;
    let what = format!("`{name}` on {}", code(&at.ty));
    Some(RULE.missing_extension(Claim::Refused, at.span, &what, extension))
}

/// What an `atomicrmw` computes, and its name in the message.
fn instruction(at: &At) -> Option<(Arithmetic, String)> {
    let operation = at.view.atomic_operation()?;
    let arithmetic = match operation {
        AtomicOperation::FAdd | AtomicOperation::FSub => Arithmetic::Add,
        AtomicOperation::FMin | AtomicOperation::FMax => Arithmetic::MinMax,
        _ => return None,
    };
    Some((arithmetic, format!("atomicrmw {}", operation.keyword())))
}

/// What an atomic builtin computes, and its name in the message.
fn builtin(at: &At) -> Option<(Arithmetic, String)> {
    let name = at.builtin?.stem().trim_end_matches("_explicit");
    let arithmetic = match name {
        "__spirv_AtomicFAddEXT" | "atomic_fetch_add" | "atomic_fetch_sub" => Arithmetic::Add,
        "__spirv_AtomicFMinEXT" | "__spirv_AtomicFMaxEXT" => Arithmetic::MinMax,
        _ => return None,
    };
    Some((arithmetic, name.to_owned()))
}

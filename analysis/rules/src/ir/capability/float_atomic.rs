use spirv_lens_llvm::{Detail, FloatKind, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("capability/float-atomic") };

const ADD: &str = "SPV_EXT_shader_atomic_float_add";
const MIN_MAX: &str = "SPV_EXT_shader_atomic_float_min_max";
const ADDS: [&str; 5] =
    ["fadd", "fsub", "__spirv_AtomicFAddEXT", "atomic_fetch_add", "atomic_fetch_sub"];
const COMPARES: [&str; 4] = ["fmin", "fmax", "__spirv_AtomicFMinEXT", "__spirv_AtomicFMaxEXT"];

fn check(check: &Check, at: &At) -> Option<Finding> {
    let Type::Float(kind) = at.ty else { return None };
    let (operation, written) = match (&at.detail, &at.builtin) {
        (Detail::Memory(memory), _) => (check.text(memory.operation?), "atomicrmw "),
        // OpenCL's own `fmin` and `fmax` are no atomics.
        (_, Some(builtin)) if builtin.name.contains("tomic") => {
            (builtin.stem().trim_end_matches("_explicit"), "")
        }
        _ => return None,
    };
    let needed: &[&str] = match kind {
        FloatKind::Half if ADDS.contains(&operation) => &[ADD, "SPV_EXT_shader_atomic_float16_add"],
        _ if ADDS.contains(&operation) => &[ADD],
        _ if COMPARES.contains(&operation) => &[MIN_MAX],
        _ => return None,
    };
    let extension = needed.iter().find(|extension| check.lacks(extension))?;
    let message =
        format!("`{written}{operation}` on {} needs the extension {extension}", code(&at.ty));
    Some(RULE.finding(Claim::Refused, at.span, message).needs(extension))
}

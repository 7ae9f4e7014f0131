use spirv_lens_base::Span;
use spirv_lens_llvm::{FloatKind, Opcode, Type};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { ty: Some(ty), operation: Some(arithmetic), ..Rule::new("capability/bfloat") };

const BFLOAT: Type = Type::Float(FloatKind::BFloat);

fn ty(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    if *ty != BFLOAT {
        return None;
    }
    require(check, span, "`bfloat`", "SPV_KHR_bfloat16")
}

fn arithmetic(check: &Check, at: &At) -> Option<Finding> {
    let computes = at.opcode.is_binary() || matches!(at.opcode, Opcode::FNeg | Opcode::FCmp);
    if !computes || *at.operands[0].ty.scalar() != BFLOAT {
        return None;
    }
    require(check, at.span, "arithmetic on `bfloat`", "SPV_INTEL_bfloat16_arithmetic")
}

fn require(check: &Check, span: Span, what: &str, extension: &str) -> Option<Finding> {
    if check.has_extension(extension) {
        return None;
    }
    Some(RULE.missing_extension(Claim::Refused, span, what, extension).once_for(extension))
}

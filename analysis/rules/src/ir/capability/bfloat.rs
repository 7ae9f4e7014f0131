use spirv_lens_base::Span;
use spirv_lens_llvm::{FloatKind, Opcode, Type};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { ty: Some(ty), operation: Some(arithmetic), ..Rule::new("capability/bfloat") };

const BFLOAT: Type = Type::Float(FloatKind::BFloat);

fn ty(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    (*ty == BFLOAT).then(|| finding(check, span, "`bfloat`", "SPV_KHR_bfloat16"))?
}

fn arithmetic(check: &Check, at: &At) -> Option<Finding> {
    let computes = at.opcode.is_binary() || matches!(at.opcode, Opcode::FNeg | Opcode::FCmp);
    (computes && *at.operands[0].ty.scalar() == BFLOAT).then(|| {
        finding(check, at.span, "arithmetic on `bfloat`", "SPV_INTEL_bfloat16_arithmetic")
    })?
}

fn finding(check: &Check, span: Span, what: &str, extension: &str) -> Option<Finding> {
    let message = format!("{what} needs the extension {extension}");
    check
        .lacks(extension)
        .then(|| RULE.finding(Claim::Refused, span, message).needs(extension).once_for(extension))
}

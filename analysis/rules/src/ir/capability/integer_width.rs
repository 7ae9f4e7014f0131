use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("capability/integer-width") };

/// LLVM 22 renamed it.
const EXTENSIONS: [&str; 2] =
    ["SPV_ALTERA_arbitrary_precision_integers", "SPV_INTEL_arbitrary_precision_integers"];

/// The width that the backend gives an integer of `bits`, if it is another one.
pub fn widened(check: &Check, bits: u32) -> Option<u32> {
    let is_native = matches!(bits, 1 | 8 | 16 | 32 | 64)
        || bits == 4 && !check.lacks("SPV_INTEL_int4")
        || EXTENSIONS.iter().any(|extension| !check.lacks(extension));
    (!is_native).then(|| bits.next_power_of_two().max(8))
}

fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let bits = ty.integer_bits()?;
    let (wider, extension) = (widened(check, bits)?, EXTENSIONS[0]);
    let core = "core SPIR-V has integers of 8, 16, 32 and 64 bits";
    Some(if bits > 64 {
        let finding = RULE.finding(
            Claim::Refused,
            span,
            format!("{} needs the extension {extension}", code(ty)),
        );
        finding.needs(extension).note(core).once_for("wide")
    } else {
        let message = format!(
            "the backend computes {} in {wider} bits, so it does not wrap where it should",
            code(ty)
        );
        RULE.finding(Claim::Advice, span, message)
            .note(format!("{core}; {extension} has the others"))
            .once_for(bits)
    })
}

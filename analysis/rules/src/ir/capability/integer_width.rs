use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { ty: Some(check), ..Rule::new("capability/integer-width") };

const EXTENSION: &str = "SPV_ALTERA_arbitrary_precision_integers";
/// The same extension, as it is called before LLVM 22.
const OLD_EXTENSION: &str = "SPV_INTEL_arbitrary_precision_integers";

fn check(check: &Check, ty: &Type, span: Span) -> Option<Finding> {
    let bits = ty.integer_bits()?;
    let wider = widened(check, bits)?;
    let core = "core SPIR-V has integers of 8, 16, 32 and 64 bits";
    if bits > 64 {
        let finding = RULE.missing_extension(Claim::Refused, span, &code(ty), EXTENSION);
        return Some(finding.note(core).once_for("wide"));
    }
    let message = format!(
        "the backend computes {} in {wider} bits, so it does not wrap where it should",
        code(ty)
    );
    let note = format!("{core}; {EXTENSION} has the others");
    Some(RULE.finding(Claim::Advice, span, message).note(note).once_for(bits))
}

/// The width that the backend gives an integer of `bits`, if it is another one.
pub fn widened(check: &Check, bits: u32) -> Option<u32> {
    let is_native = matches!(bits, 1 | 8 | 16 | 32 | 64)
        || (bits == 4 && check.has_extension("SPV_INTEL_int4"))
        || check.has_extension(EXTENSION)
        || check.has_extension(OLD_EXTENSION);
    if is_native {
        return None;
    }
    Some(bits.next_power_of_two().max(8))
}

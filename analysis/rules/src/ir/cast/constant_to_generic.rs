use spirv_lens_llvm::Opcode;

use super::Cast;
use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::AddrSpaceCast],
    operation: Some(check),
    ..Rule::new("cast/constant-to-generic")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let cast = Cast::in_kernel(check, at)?;
    if !cast.is_constant_to_generic() {
        return None;
    }
    let message = format!("cannot cast {}", cast.describe(check));
    let note = "only addrspace(0), (1) and (3) convert to Generic: keep the pointer in \
                addrspace(2), or put the data in addrspace(1)";
    let finding = RULE.finding(Claim::Refused, at.span, message).note(note);
    Some(finding.fix("Load through the addrspace(2) pointer", cast.bypass(check, at)))
}

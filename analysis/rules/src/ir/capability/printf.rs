use spirv_lens_base::AddressSpace;

use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("capability/printf") };

const EXTENSION: &str = "SPV_EXT_relaxed_printf_string_address_space";

fn check(check: &Check, at: &At) -> Option<Finding> {
    let is_printf = at.builtin?.stem() == "printf";
    if !is_printf || check.is_shader() || check.has_extension(EXTENSION) {
        return None;
    }
    let space = at.arguments().first()?.ty.address_space()?;
    if space == AddressSpace::CONSTANT {
        return None;
    }
    let what = format!("a format string in {space}");
    let finding = RULE.missing_extension(Claim::Refused, at.span, &what, EXTENSION);
    Some(finding.note("without it, the string must be in addrspace(2) (UniformConstant)"))
}

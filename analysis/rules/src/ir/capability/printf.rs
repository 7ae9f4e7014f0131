use spirv_lens_base::AddressSpace;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("capability/printf") };

const EXTENSION: &str = "SPV_EXT_relaxed_printf_string_address_space";

fn check(check: &Check, at: &At) -> Option<Finding> {
    at.builtin.as_ref().filter(|builtin| {
        builtin.stem() == "printf" && !check.is_shader() && check.lacks(EXTENSION)
    })?;
    let space = at
        .arguments()
        .first()?
        .ty
        .address_space()
        .filter(|&space| space != AddressSpace::CONSTANT)?;
    let finding = RULE.finding(
        Claim::Refused,
        at.span,
        format!("a format string in {space} needs the extension {EXTENSION}"),
    );
    Some(
        finding
            .needs(EXTENSION)
            .note("without it, the string must be in addrspace(2) (UniformConstant)"),
    )
}

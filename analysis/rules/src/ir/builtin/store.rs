use spirv_lens_base::AddressSpace;

use super::variable::Variable;
use crate::ir::address_spaces::OUTPUT;
use crate::ir::{ACCESSES, At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: ACCESSES, operation: Some(check), ..Rule::new("builtin/store") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (variable, _) = Variable::behind(check, check.function, at.written()?)?;
    let space = variable.global.address_space;
    if space == OUTPUT {
        return None;
    }
    let message = format!("the builtin {} is read-only", variable.describe());
    let finding = if matches!(space, AddressSpace::INPUT | AddressSpace::CONSTANT) {
        variable.link(check, RULE.finding(Claim::Invalid, at.span, message))
    } else {
        variable.misuse(check, &RULE, at.span, message)
    };
    Some(finding.note("store to a variable of your own").outliving_acceptance())
}

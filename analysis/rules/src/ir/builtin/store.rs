use spirv_lens_base::AddressSpace;

use super::variable::Variable;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("builtin/store") };

const OUTPUT: AddressSpace = AddressSpace(8);

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (variable, _) = Variable::behind(check, check.function, at.written()?)
        .filter(|(each, _)| each.global.address_space != OUTPUT)?;
    let message = format!("the builtin {} is read-only", variable.describe());
    let finding = match variable.global.address_space {
        AddressSpace::INPUT | AddressSpace::CONSTANT => RULE
            .finding(Claim::Invalid, at.span, message)
            .related(check.head(variable.id), "the builtin variable"),
        _ => variable.objection(check, |claim| RULE.finding(claim, at.span, message)),
    };
    Some(finding.note("store to a variable of your own").outliving_acceptance())
}

use spirv_lens_base::{AddressSpace, Edit};
use spirv_lens_llvm::Value;

use crate::ir::{Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("global/shared-initializer") };

fn check(check: &Check) -> Vec<Finding> {
    Vec::from_iter(finding(check))
}

fn finding(check: &Check) -> Option<Finding> {
    let global =
        check.item.global().filter(|global| global.address_space == AddressSpace::WORKGROUP)?;
    let initializer = global.initializer.as_ref().filter(|_| check.is_for_vulkan())?;
    let message = match initializer.value {
        Value::Integer(_) | Value::Literal if global.ty.is_number() => {
            "Vulkan lets groupshared memory start as `OpConstantNull` only, and the backend makes \
             an `OpConstant` of any number, even of 0"
        }
        Value::Aggregate(ref parts)
            if parts.iter().any(|part| part.integer().is_some_and(|it| it != 0)) =>
        {
            "in Vulkan groupshared memory cannot start with values other than zero"
        }
        _ => return None,
    };
    let span = check.span(initializer.span);
    let finding = RULE
        .finding(Claim::Invalid, span, message)
        .with_site(check.whole(check.id))
        .note("have one invocation store the value, before a barrier")
        .guess("Change to undef", vec![Edit::replace(span, "undef")]);
    Some(finding)
}

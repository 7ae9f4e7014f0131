use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::{Name, Type};

use crate::ir::{At, Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("global/default-address-space")
};

/// A copy in each function is as good as the global while nothing writes it and it has its value
/// from the start.
fn check(check: &Check, at: &At) -> Option<Finding> {
    let written = at.written();
    let pointer = written.or(at.access().map(|(pointer, _)| pointer))?;
    let (id, global) = check.module.variable(pointer.root(check.function))?;
    if global.address_space != AddressSpace::FUNCTION
        || written.is_none() && global.initializer.is_some()
    {
        return None;
    }
    // The backend replaces the global that holds a resource's handle, and a builtin variable is no
    // storage of ours.
    let is_handle = check
        .module
        .types_within(vec![&global.ty])
        .into_iter()
        .any(|ty| matches!(ty, Type::Target(_)));
    if is_handle && check.is_shader()
        || check.module[id]
            .name()
            .and_then(Name::as_text)
            .is_some_and(|name| name.starts_with("__spirv_BuiltIn"))
    {
        return None;
    }
    let (effect, label) = match written {
        Some(_) => {
            ("what is stored in it is lost", "this store changes only the function's own copy")
        }
        None => ("what another module defines is never read", "this reads an uninitialised copy"),
    };
    let message = format!(
        "{} has no address space, so each function gets a local variable for it, and {effect}",
        check.name_of(id)
    );
    let advice = if check.is_shader() {
        "put it in addrspace(10) (Private)"
    } else {
        "put it in addrspace(1) (CrossWorkgroup)"
    };
    Some(
        RULE.finding(Claim::Silent, check.head(id), message)
            .related(at.span, label)
            .note(advice)
            .once_for(check.name_of(id)),
    )
}

fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let id = output.context.module.item_at(finding.diagnostic.span.start);
    let has_name = output.context.module[id].name().and_then(Name::as_text).is_some();
    !has_name || output.variables(id).any(|variable| variable.enumerant(0) == Some("Function"))
}

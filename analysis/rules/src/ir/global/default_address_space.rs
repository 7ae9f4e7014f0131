use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::Name;

use crate::ir::{ACCESSES, At, Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: ACCESSES,
    operation: Some(check),
    holds_in: Some(holds_in),
    ..Rule::new("global/default-address-space")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, is_write) = match (at.written(), at.access()) {
        (Some(pointer), _) => (pointer, true),
        (None, Some((pointer, _))) => (pointer, false),
        (None, None) => return None,
    };
    let (id, global) = check.module.variable(pointer.root(check.function))?;
    if global.address_space != AddressSpace::FUNCTION {
        return None;
    }
    // For reading, a copy with the same initializer is as good as the global.
    if !is_write && global.initializer.is_some() {
        return None;
    }
    // The backend replaces the global that holds a resource's handle, and a builtin variable is not
    // the module's own memory.
    let is_handle = check.is_shader() && check.contains_target_type(&global.ty);
    let symbol = check.module[id].name().and_then(Name::as_text).unwrap_or_default();
    if is_handle || symbol.starts_with("__spirv_BuiltIn") {
        return None;
    }

    let (effect, label) = if is_write {
        ("what is stored in it is lost", "this store changes only the function's own copy")
    } else {
        ("what another module defines is never read", "this reads an uninitialised copy")
    };
    let name = check.name_of(id);
    let message = format!(
        "{name} has no address space, so each function gets a local variable for it, and {effect}"
    );
    let advice = if check.is_shader() {
        "put it in addrspace(10) (Private)"
    } else {
        "put it in addrspace(1) (CrossWorkgroup)"
    };
    let finding = RULE.finding(Claim::Silent, check.head(id), message);
    Some(finding.related(at.span, label).note(advice).once_for(name))
}

/// A numbered global cannot be found in the output, so its finding stays.
fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let id = output.context.module.item_at(finding.diagnostic.span.start);
    let has_name = output.context.module[id].name().and_then(Name::as_text).is_some();
    !has_name || output.variables(id).any(|variable| variable.enumerant(0) == Some("Function"))
}

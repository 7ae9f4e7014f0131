use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::view::{Attributes, Linkage};
use spirv_lens_llvm::{Builtin, ItemKind};

use crate::ir::address_spaces::UNIFORM;
use crate::ir::shader::is_constant_buffer;
use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    item: Some(check_item),
    opcodes: CALLS,
    operation: Some(check_call),
    ..Rule::new("global/linkage")
};

fn check_item(check: &Check) -> Vec<Finding> {
    if !is_whole_shader(check) {
        return Vec::new();
    }
    Vec::from_iter(linked_item(check))
}

fn is_whole_shader(check: &Check) -> bool {
    check.is_for_vulkan() && check.target.is_some_and(|target| !target.triple.is_library())
}

fn linked_item(check: &Check) -> Option<Finding> {
    let (attributes, is_defined) = match &check.item.kind {
        ItemKind::Function(function) if function.body.is_some() => {
            if check.module.is_entry_point(function) {
                return None;
            }
            (check.view().function_attributes()?.function, true)
        }
        ItemKind::Global(global) => {
            // The backend replaces the members of a constant buffer, and its handle.
            let is_replaced = global.address_space == UNIFORM || is_constant_buffer(&global.ty);
            if is_replaced || super::list(check).is_some() {
                return None;
            }
            (check.view().global_attributes()?, global.initializer.is_some())
        }
        _ => return None,
    };
    if is_local(&attributes) {
        return None;
    }
    let name = check.name_of(check.id);
    let (message, note) = if is_defined {
        (format!("{name} is exported"), "make it `internal`")
    } else {
        (
            format!("{name} is only declared, so it is imported"),
            "define it as `internal`, with `undef` if it has no first value; make an input, an \
             output or push constants `hidden`",
        )
    };
    Some(finding(check.head(check.id), &message).note(note))
}

fn is_local(attributes: &Attributes) -> bool {
    matches!(attributes.linkage(), Linkage::Internal | Linkage::Private) || attributes.has("hidden")
}

/// A declaration that nothing calls does no harm.
fn check_call(check: &Check, at: &At) -> Option<Finding> {
    let name = at.callee()?.as_text()?;
    if name.starts_with("llvm.") || !is_whole_shader(check) {
        return None;
    }
    let (id, callee) = check.callee(at)?;
    let may_be_builtin = name.starts_with("__") || Builtin::decode(name).is_some();
    if callee.body.is_some() || may_be_builtin {
        return None;
    }
    let message = format!("{} has no body and is no builtin, so it is imported", check.name_of(id));
    Some(
        finding(at.span, &message)
            .covering([check.whole(id)])
            .once_for(name)
            .note("define it in this module"),
    )
}

fn finding(span: Span, fact: &str) -> Finding {
    RULE.finding(Claim::Invalid, span, format!("{fact}, and Vulkan does not link shaders"))
        .with_symptom(Symptom::Capability("Linkage".to_owned()))
}

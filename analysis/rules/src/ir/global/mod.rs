pub(super) mod address_in_aggregate;
pub(super) mod circular_initializer;
pub(super) mod decorations;
pub(super) mod default_address_space;
pub(super) mod generic;
pub(super) mod linkage;
pub(super) mod shared_initializer;
pub(super) mod stage_variable;
pub(super) mod used_list;
pub(super) mod weak_alias;

use spirv_lens_llvm::Operand;

use super::Check;

/// The arrays through which a module tells the compiler about its symbols.
const LISTS: [&str; 5] = [
    "llvm.used",
    "llvm.compiler.used",
    "llvm.global.annotations",
    "llvm.global_ctors",
    "llvm.global_dtors",
];

/// The name of the item, if it is one of those arrays.
pub(super) fn list<'a>(check: &Check<'a>) -> Option<&'a str> {
    let name = check.item.name()?.as_text()?;
    if !LISTS.contains(&name) || check.item.global().is_none() {
        return None;
    }
    Some(name)
}

/// The initializer of the item, if it is a global other than those arrays.
pub(super) fn ordinary_initializer<'a>(check: &Check<'a>) -> Option<&'a Operand> {
    let initializer = check.item.global()?.initializer.as_ref()?;
    if list(check).is_some() {
        return None;
    }
    Some(initializer)
}

/// Whether the item is a list that the backend makes no variable of.
pub(super) fn is_skipped_list(check: &Check) -> bool {
    matches!(list(check), Some("llvm.compiler.used" | "llvm.global.annotations"))
}

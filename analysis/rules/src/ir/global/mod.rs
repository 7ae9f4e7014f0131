pub(super) mod address_in_aggregate;
pub(super) mod circular_initializer;
pub(super) mod default_address_space;
pub(super) mod generic;
pub(super) mod used_list;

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
    check
        .item
        .name()?
        .as_text()
        .filter(|name| LISTS.contains(name) && check.item.global().is_some())
}

/// Whether the item is a list that the backend makes no variable of.
pub(super) fn is_skipped_list(check: &Check) -> bool {
    matches!(list(check), Some("llvm.compiler.used" | "llvm.global.annotations"))
}

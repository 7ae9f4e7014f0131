//! Cuts of whole functions, variables and other items.

use spirv_lens_base::Edit;
use spirv_lens_llvm::{Function, ItemKind, Symbol};

use crate::reduce::candidate::Candidate;
use crate::reduce::cut::Cut;
use crate::rewrite::{Part, Step, list_elements};

/// Turns a function that is only called into a declaration.
pub(super) fn bodies(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let mut cuts = Vec::new();
    for (id, function) in module.definitions() {
        if Some(id) == candidate.guilty_item() || module.is_entry_point(function) {
            continue;
        }
        let Some(symbol) = &module[id].symbol else { continue };
        let edit = Edit::replace(module[id].span, declaration(symbol, function));
        cuts.push(Cut::Edit(id, vec![edit]));
    }
    cuts
}

fn declaration(symbol: &Symbol, function: &Function) -> String {
    let mut types: Vec<String> =
        function.parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
    if function.variadic {
        types.push("...".to_owned());
    }
    let convention = if function.has_keyword("spir_func") { "spir_func " } else { "" };
    format!("declare {convention}{} {symbol}({})", function.result, types.join(", "))
}

/// Leaves out an item, or an element of a list such as `@llvm.used`.
pub(super) fn whole_items(candidate: &Candidate) -> Vec<Cut> {
    let needed = candidate.roots();
    let mut cuts = Vec::new();
    for (id, item) in candidate.module.items() {
        if let Some(elements) = item.global().and_then(list_elements) {
            for element in elements {
                cuts.push(Cut::Omit(Step { item: id, part: Part::Constant(element.span) }));
            }
            continue;
        }
        // The other kinds go by themselves once nothing refers to them.
        let can_be_omitted = matches!(
            item.kind,
            ItemKind::Function(_)
                | ItemKind::Global(_)
                | ItemKind::Alias(_)
                | ItemKind::NamedMetadata
                | ItemKind::ModuleAssembly
        );
        if can_be_omitted && !needed.contains(&id) {
            cuts.push(Cut::Omit(Step::of_item(id)));
        }
    }
    cuts
}

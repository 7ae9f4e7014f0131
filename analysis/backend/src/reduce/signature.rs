//! When and how a function's parameters may change.

use spirv_lens_base::Edit;
use spirv_lens_llvm::{Function, ItemId, Module};

pub(super) fn is_shader_entry(module: &Module, id: ItemId) -> bool {
    let Some(function) = module[id].function() else { return false };
    module.text_attribute(function, "hlsl.shader").is_some()
}

/// They cannot if something calls the function, or if it is a shader's entry point, which has none.
pub(super) fn can_change_parameters(module: &Module, id: ItemId, function: &Function) -> bool {
    if function.variadic || is_shader_entry(module, id) {
        return false;
    }
    let Some(symbol) = &module[id].symbol else { return true };
    let mut references = module.items().flat_map(|(_, item)| &item.references);
    !references.any(|reference| reference.is_same_name(symbol))
}

/// Adds the edits that make a parameter of an instruction's result. `edits` has only those of the
/// function's earlier promotions.
pub(super) fn promote(module: &Module, function: &Function, index: usize, edits: &mut Vec<Edit>) {
    let instruction = &function.instructions()[index];
    if let Some(result) = instruction.result {
        let is_first = edits.is_empty() && function.parameters.is_empty();
        let comma = if is_first { "" } else { ", " };
        let ty = module.local_type(function, result);
        let name = &function.local(result).name;
        edits.push(Edit::insert(function.parameter_list.end, format!("{comma}{ty} %{name}")));
    }
    edits.push(Edit::delete(instruction.full_span()));
}

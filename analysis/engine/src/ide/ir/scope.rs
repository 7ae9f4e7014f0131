//! The names that may be used at a place, as completions.

use spirv_lens_base::Edit;
use spirv_lens_llvm::{
    Definition, Function, ItemId, LocalId, Module, Name, Namespace, Opcode, Type,
};

use super::outline::kind_and_detail;
use crate::check::Ir;
use crate::ide::answers::{Completion, Completions, Kind};
use crate::reference::callables;

/// More than are shown, so that those that start with what is typed are likely among them.
const MOST_SYMBOLS: usize = Completions::MOST * 4;

/// The values that `opcode` may use at `within`: those of the `wanted` type first, and of those the
/// nearest.
pub(super) fn values(
    module: &Module,
    function: &Function,
    within: u32,
    opcode: Option<Opcode>,
    wanted: Option<&Type>,
) -> Vec<Completion> {
    let mut locals = locals_in_scope(function, within, opcode);
    locals.sort_by_key(|&local| {
        let has_other_type = wanted.is_some_and(|ty| ty != module.local_type(function, local));
        let distance = function.local(local).span.start.abs_diff(within);
        (has_other_type, distance)
    });
    let mut values = Vec::new();
    for local in locals {
        let name = format!("%{}", function.local(local).name);
        let ty = module.local_type(function, local);
        values.push(Completion::new(name, Kind::Value, ty.to_string()));
    }
    values
}

fn locals_in_scope(function: &Function, within: u32, opcode: Option<Opcode>) -> Vec<LocalId> {
    let Some(body) = &function.body else { return Vec::new() };
    let begun =
        body.blocks.partition_point(|block| function.local(block.label).span.start <= within);
    let here = begun.saturating_sub(1);
    let dominators = function.cfg().dominators();

    let has_run = |index: usize| {
        let block = body.blocks.partition_point(|block| block.instructions.end <= index);
        if block != here {
            return !dominators.is_reachable(here) || dominators.dominates(block, here);
        }
        body.instructions[index].span.end < within && function.instruction_at(within) != Some(index)
    };
    let is_in_scope = |&local: &LocalId| match function.local(local).definition {
        Definition::Parameter(_) => true,
        Definition::Instruction(index) => opcode == Some(Opcode::Phi) || has_run(index as usize),
        _ => false,
    };
    function.local_ids().filter(is_in_scope).collect()
}

pub(super) fn labels(function: &Function) -> Vec<Completion> {
    let Some(body) = &function.body else { return Vec::new() };
    let names = body.blocks.iter().map(|block| &function.local(block.label).name);
    names.map(|name| Completion::new(format!("%{name}"), Kind::Block, "label")).collect()
}

/// The module's own names that match what is typed.
pub(super) fn symbols(module: &Module, namespace: Namespace, typed: &str) -> Vec<Completion> {
    let mut symbols = Vec::new();
    for (_, item) in module.items() {
        let Some(symbol) = &item.symbol else { continue };
        if symbol.namespace != namespace {
            continue;
        }
        let name = symbol.to_string();
        if Completion::matches(&name, typed)
            && let Some((kind, detail)) = kind_and_detail(item)
        {
            symbols.push(Completion::new(name, kind, detail));
        }
        if symbols.len() == MOST_SYMBOLS {
            break;
        }
    }
    symbols
}

/// The builtins and intrinsics that the module does not have yet. If `user` is a function's
/// definition, their declarations go before it.
pub(super) fn undeclared(ir: Ir, user: ItemId) -> Vec<Completion> {
    let module = ir.module;
    let start = module.absolute(user, module[user].span).start;
    let blank_line = ir.document().text().line_break().repeat(2);
    let is_32_bit = ir.target().is_ok_and(|target| target.triple.pointer_bits() == 32);

    let mut completions = Vec::new();
    for known in callables() {
        let symbol = known.symbol();
        if module.find_global(&Name::text(symbol)).is_some() {
            continue;
        }
        let mut declaration = known.declaration.unwrap_or_default().to_owned();
        // The table writes a result of type `size_t` as `i64`.
        if is_32_bit {
            declaration = declaration.replace("spir_func i64", "spir_func i32");
        }
        let mut completion = Completion::new(format!("@{symbol}"), Kind::Function, &declaration);
        if known.declaration.is_some() && module[user].is_definition() {
            completion.declaration = Some(Edit::insert(start, declaration + &blank_line));
        }
        completions.push(completion.with_sentence(Some(known.sentence)));
    }
    completions
}

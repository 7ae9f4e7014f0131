use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Edit, SpirvVersion, Symptom};
use spirv_lens_spirv::asm::{Inst, Key, Operand};
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::wording::code;

pub static RULE: Rule = Rule {
    instruction: Some(check_listed),
    module: Some(check_unlisted),
    ..Rule::new("global/interface")
};

/// From this version on, the interface has every variable that is used, and before it only inputs
/// and outputs.
const ALL_VARIABLES: SpirvVersion = SpirvVersion(1, 4);

// The operands of `OpEntryPoint`.
const FUNCTION: usize = 1;
const NAME: usize = 2;
const INTERFACE: usize = 3;

/// Finds what an entry point lists and may not.
fn check_listed(context: &Context, entry: Inst) -> Option<Finding> {
    if !entry.is(Op::EntryPoint) {
        return None;
    }
    for operand in entry.operands().get(INTERFACE..)? {
        if let Some(listed) = entry.resolve(operand)
            && let Some(why) = why_not_allowed(context, listed)
        {
            return Some(RULE.error_on(entry, operand, format!("{} {why}", code(listed.name()))));
        }
    }
    None
}

fn why_not_allowed(context: &Context, listed: Inst) -> Option<String> {
    if !matches!(listed.op()?, Op::Variable | Op::UntypedVariableKHR) {
        return Some("is no variable".to_owned());
    }
    if listed.in_function() {
        return Some("is a function's own variable".to_owned());
    }
    if !belongs_in_interface(context, listed) {
        return Some(format!(
            "is no Input or Output, and before SPIR-V {ALL_VARIABLES} only those are listed"
        ));
    }
    None
}

fn belongs_in_interface(context: &Context, variable: Inst) -> bool {
    context.version >= ALL_VARIABLES || matches!(variable.enumerant(0), Some("Input" | "Output"))
}

/// Finds what each entry point uses and does not list.
fn check_unlisted(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let functions: FxHashMap<Key, &Summary> =
        summaries.iter().filter_map(|&summary| Some((summary.function?, summary))).collect();
    let entries = context.module.header().filter(|each| each.is(Op::EntryPoint) && each.is_sound());
    entries.filter_map(|entry| report(entry, &unlisted(context, &functions, entry))).collect()
}

/// The variables that the entry point's function and its callees use, and that its interface lacks.
/// They are in the order of the text.
fn unlisted<'a>(
    context: &Context<'a>,
    functions: &FxHashMap<Key, &Summary>,
    entry: Inst,
) -> Vec<Inst<'a>> {
    // This starts with the entry point's function and the variables that are listed.
    let mut seen: FxHashSet<Key> = entry.operands().iter().filter_map(Operand::id).collect();
    let mut pending = Vec::from_iter(entry.operand_id(FUNCTION));
    let mut unlisted = Vec::new();
    while let Some(function) = pending.pop() {
        let Some(summary) = functions.get(&function) else { continue };
        for &callee in &summary.calls {
            if seen.insert(callee) {
                pending.push(callee);
            }
        }
        for &id in &summary.variables {
            if seen.insert(id)
                && let Some(variable) = context.module.definition(id)
                && belongs_in_interface(context, variable)
            {
                unlisted.push(variable);
            }
        }
    }
    unlisted.sort_by_key(|variable| variable.span());
    unlisted
}

fn report(entry: Inst, unlisted: &[Inst]) -> Option<Finding> {
    let first = unlisted.first()?;
    let names = unlisted.iter().map(|variable| variable.name()).collect::<Vec<_>>().join(" ");
    let entry_name = &entry.operands()[NAME];
    let message = format!(
        "the entry point {} uses {}, but does not list {}",
        code(entry.text_of(entry_name)),
        code(&names),
        if unlisted.len() == 1 { "it" } else { "them" }
    );
    let finding = RULE
        .error_on(entry, entry_name, message)
        .related(first.head(), "defined here")
        .with_symptom(Symptom::UnlistedInterface)
        .fix("Add to the interface", vec![Edit::insert(entry.span().end, format!(" {names}"))]);
    Some(finding)
}

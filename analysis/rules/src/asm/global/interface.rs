use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Edit, SpirvVersion, Symptom};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Key};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::wording::code;

pub static RULE: Rule =
    Rule { instruction: Some(misplaced), module: Some(check), ..Rule::new("global/interface") };

/// From this version on, the interface has every variable that is used, and before it only inputs
/// and outputs.
const ALL_VARIABLES: SpirvVersion = SpirvVersion(1, 4);

fn check(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let functions: FxHashMap<Key, &Summary> =
        summaries.iter().filter_map(|&summary| Some((summary.function?, summary))).collect();
    let entries = context.module.header().filter(|each| each.is(Op::EntryPoint) && each.is_sound());
    entries.filter_map(|entry| missing(context, &functions, entry)).collect()
}

fn belongs(context: &Context, variable: Inst) -> bool {
    context.version >= ALL_VARIABLES || matches!(variable.enumerant(0), Some("Input" | "Output"))
}

fn misplaced(context: &Context, entry: Inst) -> Option<Finding> {
    entry.operands().get(3..).filter(|_| entry.is(Op::EntryPoint))?.iter().find_map(|listed| {
        let variable = entry.resolve(listed)?;
        let why = match variable.op()? {
            Op::Variable | Op::UntypedVariableKHR if variable.in_function() => {
                "is a function's own variable".to_owned()
            }
            Op::Variable | Op::UntypedVariableKHR if belongs(context, variable) => return None,
            Op::Variable | Op::UntypedVariableKHR => {
                format!(
                    "is no Input or Output, and before SPIR-V {ALL_VARIABLES} only those are listed"
                )
            }
            _ => "is no variable".to_owned(),
        };
        Some(RULE.error(entry, entry.span_of(listed), format!("{} {why}", code(variable.name()))))
    })
}

fn missing(
    context: &Context,
    functions: &FxHashMap<Key, &Summary>,
    entry: Inst,
) -> Option<Finding> {
    let mut known: FxHashSet<Key> =
        entry.operands().iter().filter_map(|operand| operand.id()).collect();
    let (mut pending, mut missing) = (vec![entry.operands()[1].id()?], Vec::new());
    while let Some(function) = pending.pop() {
        let Some(summary) = functions.get(&function) else { continue };
        pending.extend(summary.calls.iter().filter(|&&callee| known.insert(callee)));
        let new = summary.variables.iter().filter(|&&variable| known.insert(variable));
        missing.extend(
            new.filter_map(|&variable| context.module.definition(variable))
                .filter(|&variable| belongs(context, variable)),
        );
    }
    missing.sort_by_key(|variable| variable.span());
    let (first, names) = (
        missing.first()?,
        missing.iter().map(|variable| variable.name()).collect::<Vec<_>>().join(" "),
    );
    let name = &entry.operands()[2];
    let message = format!(
        "the entry point {} uses {}, but does not list {}",
        code(entry.text_of(name)),
        code(&names),
        if missing.len() == 1 { "it" } else { "them" }
    );
    let finding =
        RULE.error(entry, entry.span_of(name), message).related(first.head(), "defined here");
    let finding = finding.with_symptom(Symptom::UnlistedInterface);
    Some(
        finding
            .fix("Add to the interface", vec![Edit::insert(entry.span().end, format!(" {names}"))]),
    )
}

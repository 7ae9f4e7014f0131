use std::sync::PoisonError;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span, Symptom, closest};
use spirv_lens_spirv::asm::{ChunkId, Inst, Key};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::{code, did_you_mean};

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("syntax/undefined-name") };

/// Looking for a similar id costs a pass over all ids.
const MOST_SUGGESTIONS: usize = 5;

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let module = context.module;
    let undefined = module[chunk]
        .imports()
        .iter()
        .filter(|&&id| module.definition(id).is_none() && !module.has_raw_words());
    let mut uses: FxHashMap<Key, Vec<(Inst, &str, Span)>> =
        undefined.map(|&id| (id, Vec::new())).collect();
    let mut order = Vec::new();
    for instruction in
        module.instructions_of(chunk).take(if uses.is_empty() { 0 } else { usize::MAX })
    {
        for word in instruction.arguments().iter().filter(|_| instruction.is_sound()) {
            if let Some((id, found)) = word.id().and_then(|id| Some((id, uses.get_mut(&id)?))) {
                order.extend(found.is_empty().then_some(id));
                found.push((instruction, instruction.text_of(word), instruction.span_of(word)));
            }
        }
    }
    let report = |(count, id): (usize, Key)| {
        let (instruction, name, span) = uses[&id][0];
        let similar =
            (count < MOST_SUGGESTIONS).then(|| similar(context, chunk, id, name)).flatten();
        let finding = RULE.error(
            instruction,
            span,
            format!("{} is not defined{}", code(name), did_you_mean(similar.as_deref())),
        );
        let finding = finding
            .once_for(name)
            .covering(uses[&id].iter().map(|(user, ..)| user.span()))
            .with_symptom(Symptom::Id(name.to_string()));
        let fix = |finding: Finding, similar: String| {
            finding.guess(
                format!("Change to {similar}"),
                uses[&id]
                    .iter()
                    .map(|&(.., span)| Edit::replace(span, &similar))
                    .collect::<Vec<_>>(),
            )
        };
        similar.into_iter().fold(finding, fix)
    };
    order.into_iter().enumerate().map(report).collect()
}

/// Among the ids of the same function, or else among those outside functions. One number is no
/// misspelling of another.
fn similar(context: &Context, chunk: ChunkId, id: Key, name: &str) -> Option<String> {
    let (module, typed) =
        (context.module, name.get(1..).filter(|typed| typed.parse::<u32>().is_err())?);
    let among = |instructions: &mut dyn Iterator<Item = Inst>| {
        closest(typed, instructions.filter_map(|each| each.name().get(1..)))
            .map(|similar| format!("%{similar}"))
    };
    among(&mut module.instructions_of(chunk).filter(|each| each.in_function())).or_else(|| {
        let mut known = context.declared.suggestions.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(id)
            .or_insert_with(|| among(&mut module.header().chain(module.functions())))
            .clone()
    })
}

use rustc_hash::FxHashMap;
use spirv_lens_base::{Dictionary, Edit, Symptom, closest};
use spirv_lens_spirv::asm::{Assembly, ChunkId, Inst, Key, Operand};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::{code, did_you_mean};

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("syntax/undefined-name") };

/// Looking for a similar id costs a pass over the function.
const MOST_SUGGESTIONS: usize = 5;

/// An id with no definition.
struct Undefined<'a> {
    name: &'a str,
    /// At least one.
    uses: Vec<(Inst<'a>, &'a Operand)>,
}

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    // Raw words may define any id.
    if context.module.has_raw_words() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for undefined in undefined_ids(context.module, chunk) {
        let may_suggest = findings.len() < MOST_SUGGESTIONS;
        let similar = if may_suggest { similar_id(context, chunk, &undefined) } else { None };
        findings.push(report(&undefined, similar));
    }
    findings
}

/// In the order of their first uses.
fn undefined_ids(module: &Assembly, chunk: ChunkId) -> Vec<Undefined<'_>> {
    let imports = module[chunk].imports().iter();
    // For each undefined id, its index in the result once it has been met.
    let mut indices: FxHashMap<Key, Option<usize>> =
        imports.filter(|&&id| module.definition(id).is_none()).map(|&id| (id, None)).collect();
    if indices.is_empty() {
        return Vec::new();
    }
    let mut all = Vec::new();
    for instruction in module.instructions_of(chunk).filter(|each| each.is_sound()) {
        for word in instruction.arguments() {
            let Some(id) = word.id() else { continue };
            let Some(index) = indices.get_mut(&id) else { continue };
            let index = *index.get_or_insert(all.len());
            if index == all.len() {
                all.push(Undefined { name: instruction.text_of(word), uses: Vec::new() });
            }
            all[index].uses.push((instruction, word));
        }
    }
    all
}

fn report(undefined: &Undefined, similar: Option<String>) -> Finding {
    let Undefined { name, uses, .. } = undefined;
    let (first_user, first_word) = uses[0];
    let message = format!("{} is not defined{}", code(name), did_you_mean(similar.as_deref()));
    let finding = RULE
        .error_on(first_user, first_word, message)
        .once_for(name)
        .covering(uses.iter().map(|(user, _)| user.span()))
        .with_symptom(Symptom::Id(name.to_string()));

    let Some(similar) = similar else { return finding };
    let edits = uses.iter().map(|(user, word)| Edit::replace(user.span_of(word), &similar));
    finding.guess(format!("Change to {similar}"), edits.collect::<Vec<_>>())
}

/// Looks among the ids of the same function, and then among those outside functions.
fn similar_id(context: &Context, chunk: ChunkId, undefined: &Undefined) -> Option<String> {
    let module = context.module;
    let typed = undefined.name.get(1..)?;
    // One number is no misspelling of another.
    if typed.parse::<u32>().is_ok() {
        return None;
    }
    if module[chunk].is_function
        && let Some(local) = closest_result(typed, module.instructions_of(chunk))
    {
        return Some(local);
    }
    let names = module.header().chain(module.functions()).filter_map(|each| each.name().get(1..));
    let outside = context.declared.dictionary.get_or_init(|| Dictionary::new(names));
    Some(format!("%{}", outside.closest(typed)?))
}

/// `typed` is without its `%`, and the answer is with it.
fn closest_result<'a>(typed: &str, instructions: impl Iterator<Item = Inst<'a>>) -> Option<String> {
    let names = instructions.filter_map(|each| each.name().get(1..));
    Some(format!("%{}", closest(typed, names)?))
}

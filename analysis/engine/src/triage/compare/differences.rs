//! How the outputs of several backends differ, apart from a consistent renaming of their ids and
//! the order of their declarations.
//!
//! Each public function takes one diff for each backend, which is `None` if it has no output.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spirv_lens_spirv::{Id, Instruction, Op, Operand};

use super::model::LineDifference;
use super::output::{Entry, Output};
use super::renaming::{self, Renaming};
use crate::document::common_lines;
use crate::views::Diff;
use crate::views::diff::declared_feature;

/// The operands of an `OpEntryPoint` before its list of variables.
const BEFORE_INTERFACE: usize = 3;

/// Each capability or extension that not all outputs declare, with whether each backend does.
pub(super) fn differing_features(diffs: &[Option<Diff>]) -> Vec<(String, Vec<bool>)> {
    let declared: Vec<BTreeSet<&str>> =
        diffs.iter().map(|diff| diff.as_ref().map(features).unwrap_or_default()).collect();
    let all: BTreeSet<&str> = declared.iter().flatten().copied().collect();
    let outputs = diffs.iter().flatten().count();
    let mut differing = Vec::new();
    for name in all {
        let by_each: Vec<bool> = declared.iter().map(|own| own.contains(name)).collect();
        if by_each.iter().filter(|&&is_declared| is_declared).count() < outputs {
            differing.push((name.to_owned(), by_each));
        }
    }
    differing
}

fn features(diff: &Diff) -> BTreeSet<&str> {
    diff.instructions().filter_map(|(_, instruction)| declared_feature(instruction)).collect()
}

/// By line, the instructions that not all outputs have.
pub(super) fn differing_lines(diffs: &[Option<Diff>]) -> Vec<LineDifference> {
    let mut outputs = Vec::new();
    for (side, diff) in diffs.iter().enumerate() {
        if let Some(output) = diff.as_ref().and_then(Output::new) {
            outputs.push((side, output));
        }
    }
    let Some((_, first)) = outputs.first() else { return Vec::new() };

    // What all outputs have, the first has too. So it is enough to compare each with that.
    let partners: Vec<Partners> = outputs.iter().map(|(_, each)| partners(first, each)).collect();
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    for &in_first in partners.iter().flat_map(Partners::values) {
        *counts.entry(in_first).or_default() += 1;
    }
    let versions_differ =
        outputs.iter().any(|(_, each)| each.binary.version != first.binary.version);

    let mut lines: BTreeMap<Option<u32>, Vec<Vec<String>>> = BTreeMap::new();
    for ((side, output), partners) in outputs.iter().zip(&partners) {
        let mut report = |line, text| {
            lines.entry(line).or_insert_with(|| vec![Vec::new(); diffs.len()])[*side].push(text);
        };
        if versions_differ {
            report(None, format!("; Version: {}", output.binary.version));
        }
        for Entry { row, .. } in output.entries() {
            let is_in_all =
                partners.get(&row.index).is_some_and(|each| counts[each] == outputs.len());
            if !is_in_all {
                report(row.line, row.readable.clone());
            }
        }
    }
    lines.into_iter().map(|(line, instructions)| LineDifference { line, instructions }).collect()
}

/// For each instruction of the second output that the first has too, its index in each.
type Partners = FxHashMap<usize, usize>;

fn partners(first: &Output, second: &Output) -> Partners {
    let partners = partners_under(&renaming::by_order(first, second), first, second);
    let are_same = [first, second].iter().all(|each| each.entries().count() == partners.len());
    if are_same {
        return partners;
    }
    partners_under(&renaming::by_likeness(first, second), first, second)
}

fn partners_under(renaming: &Renaming, first: &Output, second: &Output) -> Partners {
    let as_it_is = |id: Id| id.to_string();
    let renamed = |id: Id| match renaming.get(&id) {
        Some(partner) => partner.to_string(),
        None if second.definitions.contains_key(&id) => format!("new{id}"),
        // In invalid output, an id may have no definition.
        None if first.definitions.contains_key(&id) => format!("undefined{id}"),
        None => id.to_string(),
    };
    let mut partners = Partners::default();

    let mut declared: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for Entry { row, instruction } in &first.declarations {
        declared.entry(spell(instruction, as_it_is)).or_default().push(row.index);
    }
    for Entry { row, instruction } in &second.declarations {
        if let Some(partner) = declared.get_mut(&spell(instruction, renamed)).and_then(Vec::pop) {
            partners.insert(row.index, partner);
        }
    }

    for body in &second.functions {
        let Some(partner) = body[0].instruction.result.and_then(|id| renaming.get(&id)) else {
            continue;
        };
        let Some(partner_body) = first.body_of(*partner) else { continue };
        let (old_indices, old) = spell_body(partner_body, as_it_is);
        let (new_indices, new) = spell_body(body, renamed);
        for (in_old, in_new) in common_lines(&old, &new) {
            partners.insert(new_indices[in_new], old_indices[in_old]);
        }
    }
    partners
}

/// The index and the text of each instruction. A run of variables is sorted: they are declarations.
fn spell_body(body: &[Entry], name: impl Fn(Id) -> String) -> (Vec<usize>, Vec<String>) {
    let is_variable = |entry: &Entry| entry.instruction.is(Op::Variable);
    let mut spelled = Vec::new();
    for run in body.chunk_by(|one, next| is_variable(one) && is_variable(next)) {
        let start = spelled.len();
        spelled.extend(run.iter().map(|entry| (entry.row.index, spell(entry.instruction, &name))));
        spelled[start..].sort_by(|(_, one), (_, other)| one.cmp(other));
    }
    spelled.into_iter().unzip()
}

/// A text that two instructions share only if they are equal.
fn spell(instruction: &Instruction, name: impl Fn(Id) -> String) -> String {
    let mut instruction = instruction.clone();
    if instruction.is(Op::EntryPoint)
        && let Some(interface) = instruction.operands.get_mut(BEFORE_INTERFACE..)
    {
        interface.sort_by_cached_key(|operand| match operand {
            Operand::Id(id) => name(*id),
            _ => String::new(),
        });
    }
    let mut text = instruction.text(&name);
    for operand in &instruction.operands {
        match operand {
            // A value that is newer than the grammar has no name in the text.
            Operand::Enumerant(_, value) => text += &format!(" {value}"),
            // A word that the grammar does not explain may be an id.
            Operand::Raw(word) => text += &format!(" {}", name(Id(*word))),
            _ => {}
        }
    }
    text
}

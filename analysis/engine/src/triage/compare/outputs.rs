//! How the outputs of several backends differ, apart from the numbers of their ids.
//!
//! Each function takes one diff for each backend, which is `None` if it has no output.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv_lens_backend::Origin;
use spirv_lens_spirv::{Id, Op};

use super::model::LineDifference;
use crate::views::diff::declared_feature;
use crate::views::{Diff, Row};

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

/// A row, with a hash of it in which no id's number has a part: a type or a constant counts by its
/// definition, and any other id by the line that it is for.
struct Shaped<'a> {
    row: &'a Row,
    shape: u64,
}

pub(super) fn differing_lines(diffs: &[Option<Diff>]) -> Vec<LineDifference> {
    let mut sides = Vec::new();
    let mut outputs = Vec::new();
    for (side, diff) in diffs.iter().enumerate() {
        if let Some(diff) = diff {
            sides.push(side);
            outputs.push(shapes(diff));
        }
    }
    remove_common(&mut outputs, |each| Some((each.row.line, each.shape)));
    // A line that is only inferred, or only the first cause, may differ where the instruction does
    // not.
    remove_common(&mut outputs, |each| (each.row.origin != Origin::Exact).then_some(each.shape));

    let mut lines: BTreeMap<Option<u32>, Vec<Vec<String>>> = BTreeMap::new();
    for (side, left) in sides.into_iter().zip(outputs) {
        for Shaped { row, .. } in left {
            let by_side = lines.entry(row.line).or_insert_with(|| vec![Vec::new(); diffs.len()]);
            by_side[side].push(row.readable.clone());
        }
    }
    lines.into_iter().map(|(line, instructions)| LineDifference { line, instructions }).collect()
}

/// The rows that say something of their own.
fn shapes(diff: &Diff) -> Vec<Shaped<'_>> {
    let mut stand_ins: FxHashMap<Id, u64> = FxHashMap::default();
    for (row, instruction) in diff.instructions() {
        if let Some(result) = instruction.result {
            stand_ins.insert(result, FxBuildHasher.hash_one(diff.rows[row].line));
        }
    }
    let mut shapes = Vec::new();
    for (row, instruction) in diff.instructions() {
        let stand_in = |id| match stand_ins.get(&id) {
            Some(&hash) if Some(id) != instruction.result => hash,
            _ => 0,
        };
        let shape = FxBuildHasher.hash_one(instruction.text(stand_in));
        match instruction.op() {
            Some(op) if counts_by_definition(op) => {
                stand_ins.extend(instruction.result.map(|id| (id, shape)));
            }
            Some(op) if op.is_debug() || matches!(op, Op::Capability | Op::Extension) => {}
            _ => shapes.push(Shaped { row: &diff.rows[row], shape }),
        }
    }
    shapes
}

fn counts_by_definition(op: Op) -> bool {
    op.is_type() || op.is_constant() || matches!(op, Op::Undef | Op::ExtInstImport)
}

/// Of the rows with one key, takes as many from each output as all of them have. A row without a
/// key stays.
fn remove_common<Key: Eq + Hash>(
    outputs: &mut [Vec<Shaped>],
    key: impl Fn(&Shaped) -> Option<Key>,
) {
    let mut counts: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (output, rows) in outputs.iter().enumerate() {
        for key in rows.iter().filter_map(&key) {
            counts.entry(key).or_insert_with(|| vec![0; outputs.len()])[output] += 1;
        }
    }
    for counts in counts.values_mut() {
        let common = counts.iter().copied().min().unwrap_or(0);
        counts.fill(common);
    }
    for (output, rows) in outputs.iter_mut().enumerate() {
        rows.retain(|row| {
            let Some(counts) = key(row).and_then(|key| counts.get_mut(&key)) else { return true };
            if counts[output] == 0 {
                return true;
            }
            counts[output] -= 1;
            false
        });
    }
}

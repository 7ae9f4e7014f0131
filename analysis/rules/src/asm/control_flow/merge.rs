use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst, Key, Operand};

use crate::Finding;
use crate::asm::{Context, Rule};

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("control-flow/merge") };

/// A conditional branch needs no merge of its own if one way leaves a construct. So this reports
/// only those whose targets nothing else names as a merge block, or branches to on a condition.
fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    if !context.module[chunk].is_function || !context.declared.has("Shader") {
        return Vec::new();
    }
    let mut unmerged = Vec::new();
    let mut mentions: FxHashMap<Key, u32> = FxHashMap::default();
    let mut terminators = FxHashMap::default();
    let (mut first, mut block) = (None, None);
    for instruction in context.module.instructions_of(chunk) {
        let Some(op) = instruction.op().filter(|_| instruction.is_sound()) else {
            return Vec::new();
        };
        if op == Op::Label {
            block = instruction.key();
            first = first.or(block);
        } else if let Some(block) = block.filter(|_| instruction.ends_block()) {
            terminators.insert(block, instruction);
        }
        if matches!(op, Op::SelectionMerge | Op::LoopMerge | Op::BranchConditional | Op::Switch) {
            for id in ids(instruction) {
                *mentions.entry(id).or_default() += 1;
            }
        }
        let is_merged = || {
            instruction
                .previous()
                .is_some_and(|it| it.is(Op::SelectionMerge) || it.is(Op::LoopMerge))
        };
        if matches!(op, Op::BranchConditional | Op::Switch) && !is_merged() {
            unmerged.extend(block.map(|block| (block, instruction)));
        }
    }
    if unmerged.is_empty() {
        return Vec::new();
    }

    let reachable = reachable(first, &terminators);
    let mut findings = Vec::new();
    for (block, branch) in unmerged {
        let chooses_anew = ids(branch).skip(1).all(|target| mentions[&target] == 1);
        if reachable.contains(&block) && (chooses_anew || branch.is(Op::Switch)) {
            let message = "in a shader this branch needs an `OpSelectionMerge` just before it";
            let note = "that names the block at which its ways meet again";
            findings.push(RULE.error(branch, branch.span(), message).note(note));
        }
    }
    findings
}

fn ids(instruction: Inst<'_>) -> impl Iterator<Item = Key> {
    instruction.operands().iter().filter_map(Operand::id)
}

fn reachable(first: Option<Key>, terminators: &FxHashMap<Key, Inst>) -> FxHashSet<Key> {
    let mut seen = FxHashSet::default();
    let mut pending = Vec::from_iter(first);
    while let Some(block) = pending.pop() {
        if let Some(&terminator) = terminators.get(&block)
            && seen.insert(block)
        {
            pending.extend(ids(terminator));
        }
    }
    seen
}

//! The ways to make control flow simpler.

use spirv_lens_base::{Cfg, Edit, Span};
use spirv_lens_llvm::{Body, Detail, Function, ItemId, Opcode, Type};

use super::Candidate;
use super::cuts::{Cut, is_free, promotion};
use crate::rewrite::delete_from_list;

fn functions(candidate: &Candidate) -> impl Iterator<Item = (ItemId, &Function, &Body)> {
    let with_body = candidate
        .module
        .definitions()
        .filter_map(|(id, function)| Some((id, function, function.body.as_ref()?)));
    with_body.filter(|(_, _, body)| body.blocks.iter().all(|block| !block.instructions.is_empty()))
}

/// With its colon.
fn label(function: &Function, body: &Body, block: usize) -> Span {
    let name = function.local(body.blocks[block].label).span;
    Span::new(name.start, name.end + u32::from(!name.is_empty()))
}

fn terminator(body: &Body, block: usize) -> Span {
    body.instructions[body.blocks[block].instructions.end - 1].full_span()
}

/// Makes one block of all, with parameters for the phis.
pub(super) fn straightenings(candidate: &Candidate) -> Vec<Cut> {
    let straighten = |(id, function, body): (ItemId, &Function, &Body)| {
        let (mut edits, last) =
            (Vec::new(), body.blocks.len().checked_sub(1).filter(|&last| last > 0)?);
        for index in (0..body.instructions.len())
            .filter(|&index| body.instructions[index].operation.opcode == Opcode::Phi)
        {
            edits.extend(promotion(&candidate.module, function, index, edits.is_empty()));
        }
        if !edits.is_empty() && !is_free(&candidate.module, id, function) {
            return None;
        }
        edits.extend((1..=last).map(|block| Edit::delete(label(function, body, block))));
        edits.extend((0..last).map(|block| Edit::delete(terminator(body, block))));
        if body.instructions.last()?.operation.opcode != Opcode::Ret {
            edits.push(Edit::replace(terminator(body, last), exit(function)));
        }
        Some(Cut::Reshape(id, edits))
    };
    functions(candidate).filter_map(straighten).collect()
}

fn exit(function: &Function) -> &'static str {
    if function.result == Type::Void { "ret void" } else { "unreachable" }
}

/// Ends the function at a block, or goes on to only one of its successors. What is no longer
/// reached goes.
pub(super) fn shortcuts(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (id, function, body) in functions(candidate) {
        let cfg = function.cfg();
        for (block, successors) in
            cfg.successors.iter().enumerate().filter(|(_, successors)| !successors.is_empty())
        {
            let targets = [None]
                .into_iter()
                .chain(successors.iter().copied().map(Some).filter(|_| successors.len() > 1));
            cuts.extend(targets.map(|target| {
                Cut::Reshape(id, redirect(function, body, cfg.clone(), block, target))
            }));
        }
    }
    cuts
}

fn redirect(
    function: &Function,
    body: &Body,
    mut cfg: Cfg,
    from: usize,
    target: Option<usize>,
) -> Vec<Edit> {
    let branch = target.map_or(exit(function).to_owned(), |target| {
        format!("br label %{}", function.local(body.blocks[target].label).name)
    });
    cfg.successors[from] = Vec::from_iter(target);
    let (dominators, mut edits) =
        (cfg.dominators(), vec![Edit::replace(terminator(body, from), branch)]);
    for (index, block) in body.blocks.iter().enumerate() {
        if !dominators.is_reachable(index) {
            edits.push(Edit::delete(Span::new(
                label(function, body, index).start,
                terminator(body, index).end,
            )));
            continue;
        }
        for phi in body.instructions[block.instructions.clone()].iter().map(|each| &each.operation)
        {
            let Detail::Incoming(incoming) = &phi.detail else { continue };
            let source = |entry: usize| function.block_index(phi.operands[entry * 2 + 1].local()?);
            edits.extend(delete_from_list(incoming, |entry| {
                source(entry).is_some_and(|source| {
                    dominators.is_reachable(source) && cfg.successors[source].contains(&index)
                })
            }));
        }
    }
    edits
}

/// Joins a block to the one before it, if that is its only predecessor and has no other successor.
pub(super) fn merges(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (id, function, body) in functions(candidate) {
        let successors = function.cfg().successors;
        let has_one_predecessor =
            |block: usize| successors.iter().flatten().filter(|&&each| each == block).count() == 1;
        for block in (1..body.blocks.len())
            .filter(|&block| successors[block - 1] == [block] && has_one_predecessor(block))
        {
            let (gone, kept) =
                (body.blocks[block].label, &function.local(body.blocks[block - 1].label).name);
            let in_phis = body
                .instructions
                .iter()
                .flat_map(|each| &each.operation.operands)
                .filter(|operand| operand.local() == Some(gone));
            let join = Edit::delete(Span::new(
                terminator(body, block - 1).start,
                label(function, body, block).end,
            ));
            cuts.push(Cut::Reshape(
                id,
                in_phis
                    .map(|operand| Edit::replace(operand.span, format!("%{kept}")))
                    .chain([join])
                    .collect(),
            ));
        }
    }
    cuts
}

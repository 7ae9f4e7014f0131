//! Orders the blocks of a function so that the invocations of a subgroup come together again.
//!
//! Each block comes after those that lead to it, and the blocks of a loop stand together, with the
//! way back to the header after them. The scheduler always lets those invocations go on that wait
//! at the earliest place. So those that have left a branch or a loop wait for those still in it.

use spirv_lens_base::Cfg;

use super::builder::{Builder, Label};
use super::op::Op;

pub(crate) struct Flow {
    /// The reachable blocks, and the ends of the loops.
    pub steps: Vec<Step>,
    /// Where each block is in reverse postorder.
    ranks: Vec<usize>,
    starts: Vec<Label>,
    /// For the header of a loop, where the way back to it is.
    loop_ends: Vec<Option<Label>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Block(usize),
    /// With the loop's header.
    LoopEnd(usize),
}

/// The loops of a function, each known by its header.
struct Loops {
    is_header: Vec<bool>,
    /// The innermost loop that each block is in. For a header, the one around its own.
    around: Vec<Option<usize>>,
}

impl Flow {
    /// `held` pairs a header with a block that counts as inside its loop, though it leaves the loop
    /// on every path, as the body of `if (...) { ...; break; }` does.
    pub fn new(builder: &Builder, cfg: &Cfg, held: &[(usize, usize)]) -> Self {
        let order = cfg.reverse_postorder();
        let mut ranks = vec![usize::MAX; cfg.successors.len()];
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = rank;
        }
        let loops = find_loops(cfg, &order, held);
        let steps = arrange(cfg, &order, &ranks, &loops);
        let starts = ranks.iter().map(|_| builder.label()).collect();
        let loop_ends = loops.is_header.iter().map(|&is| is.then(|| builder.label())).collect();
        Self { steps, ranks, starts, loop_ends }
    }

    pub fn start_block(&self, builder: &Builder, block: usize, instructions: usize) {
        builder.place(self.starts[block]);
        builder.probe(instructions);
    }

    pub fn end_loop(&self, builder: &Builder, header: usize) {
        if let Some(end) = self.loop_ends[header] {
            builder.place(end);
            builder.emit(Op::Reconverge(self.starts[header]));
        }
    }

    pub fn jump(&self, builder: &Builder, from: usize, to: usize) {
        let goes_back = self.ranks[to] <= self.ranks[from];
        match self.loop_ends[to] {
            Some(end) if goes_back => builder.emit(Op::Jump(end)),
            _ => builder.emit(Op::Jump(self.starts[to])),
        }
    }
}

fn find_loops(cfg: &Cfg, order: &[usize], held: &[(usize, usize)]) -> Loops {
    let count = cfg.successors.len();
    let mut loops = Loops { is_header: vec![false; count], around: vec![None; count] };
    if cfg.successors.iter().all(Vec::is_empty) {
        return loops;
    }
    let dominators = cfg.dominators();
    let mut predecessors = vec![Vec::new(); count];
    for &block in order {
        for &successor in &cfg.successors[block] {
            predecessors[successor].push(block);
        }
    }
    // An outer header comes first, so the innermost loop has the last word.
    for &header in order {
        let mut pending = predecessors[header].clone();
        pending.retain(|&block| dominators.dominates(header, block));
        if pending.is_empty() {
            continue;
        }
        loops.is_header[header] = true;
        for &(holder, block) in held {
            if holder == header && dominators.dominates(header, block) {
                pending.push(block);
            }
        }
        while let Some(block) = pending.pop() {
            if block != header && loops.around[block] != Some(header) {
                loops.around[block] = Some(header);
                pending.extend(&predecessors[block]);
            }
        }
    }
    loops
}

/// A topological sort that finishes the innermost open loop before it takes any other block.
fn arrange(cfg: &Cfg, order: &[usize], ranks: &[usize], loops: &Loops) -> Vec<Step> {
    let forward =
        |block: usize| cfg.successors[block].iter().filter(move |&&to| ranks[to] > ranks[block]);
    let mut unplaced_predecessors = vec![0; ranks.len()];
    for &block in order {
        for &successor in forward(block) {
            unplaced_predecessors[successor] += 1;
        }
    }

    let mut steps = Vec::new();
    // Each open loop with its blocks that are ready. The function itself is the first.
    let mut open: Vec<(Option<usize>, Vec<usize>)> =
        vec![(None, Vec::from_iter(order.first().copied()))];
    while let Some((header, ready)) = open.last_mut() {
        let Some(block) = ready.pop() else {
            steps.extend(header.map(Step::LoopEnd));
            open.pop();
            continue;
        };
        steps.push(Step::Block(block));
        if loops.is_header[block] {
            open.push((Some(block), Vec::new()));
        }
        for &successor in forward(block) {
            unplaced_predecessors[successor] -= 1;
            if unplaced_predecessors[successor] == 0 {
                let own_loop =
                    open.iter().rposition(|(header, _)| *header == loops.around[successor]);
                let (_, ready) = &mut open[own_loop.unwrap_or(0)];
                ready.push(successor);
            }
        }
    }
    steps
}

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

/// A function's control-flow graph, over the indices of its blocks. The first is the entry.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub successors: Vec<Vec<usize>>,
}

/// For each reachable block, when a walk of the dominator tree enters and leaves it.
#[derive(Debug)]
pub struct Dominators(Vec<Option<(usize, usize)>>);

impl Cfg {
    /// The reachable blocks, each after all that dominate it, and otherwise close to the order of
    /// the text.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let mut seen = vec![false; self.successors.len()];
        let Some(entry) = seen.first_mut() else { return Vec::new() };
        *entry = true;
        let (mut order, mut stack) = (Vec::new(), vec![(0, self.successors[0].iter())]);
        while let Some((block, successors)) = stack.last_mut() {
            match successors.next_back() {
                Some(&next) if !std::mem::replace(&mut seen[next], true) => {
                    stack.push((next, self.successors[next].iter()));
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    pub fn dominators(&self) -> Dominators {
        let mut graph = DiGraph::<(), ()>::new();
        let blocks: Vec<NodeIndex> = self.successors.iter().map(|_| graph.add_node(())).collect();
        for (from, successors) in self.successors.iter().enumerate() {
            graph.extend_with_edges(successors.iter().map(|&to| (blocks[from], blocks[to])));
        }
        let Some(&entry) = blocks.first() else { return Dominators(Vec::new()) };
        let (tree, order) = (simple_fast(&graph, entry), self.reverse_postorder());
        let parent = |block: usize| tree.immediate_dominator(blocks[block]).map(NodeIndex::index);
        let mut sizes = vec![1; blocks.len()];
        for &block in order.iter().rev() {
            parent(block).inspect(|&parent| sizes[parent] += sizes[block]);
        }
        let (mut intervals, mut next) = (vec![None; blocks.len()], vec![0; blocks.len()]);
        for block in order {
            let start = parent(block).map_or(0, |parent| {
                next[parent] += sizes[block];
                next[parent] - sizes[block]
            });
            (intervals[block], next[block]) = (Some((start, start + sizes[block])), start + 1);
        }
        Dominators(intervals)
    }
}

impl Dominators {
    pub fn is_reachable(&self, block: usize) -> bool {
        self.0[block].is_some()
    }

    /// Whether every path from the entry to `block` goes through `dominator`.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        self.0[dominator]
            .zip(self.0[block])
            .is_some_and(|(outer, inner)| outer.0 <= inner.0 && inner.1 <= outer.1)
    }
}

//! Control-flow graphs and dominance, for either language.

use std::ops::Range;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

const ENTRY: usize = 0;

/// A function's control-flow graph, over the indices of its blocks. The first is the entry.
#[derive(Clone, Debug)]
pub struct Cfg {
    pub successors: Vec<Vec<usize>>,
}

/// Which blocks dominate which.
#[derive(Debug)]
pub struct Dominators {
    /// The blocks are numbered so that each is followed by all that it dominates. A block's range
    /// has its own number and theirs. An unreachable block has none.
    ranges: Vec<Option<Range<usize>>>,
}

impl Cfg {
    /// The reachable blocks, each after all that dominate it, and otherwise close to the order of
    /// the text.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        if self.successors.is_empty() {
            return Vec::new();
        }
        let mut is_seen = vec![false; self.successors.len()];
        is_seen[ENTRY] = true;
        let mut order = Vec::new();
        // The path from the entry, each block with the successors that are still to be visited.
        let mut path = vec![(ENTRY, self.successors[ENTRY].iter())];
        while let Some((block, successors)) = path.last_mut() {
            let Some(&next) = successors.next_back() else {
                order.push(*block);
                path.pop();
                continue;
            };
            if !is_seen[next] {
                is_seen[next] = true;
                path.push((next, self.successors[next].iter()));
            }
        }
        order.reverse();
        order
    }

    pub fn dominators(&self) -> Dominators {
        let parents = self.immediate_dominators();
        let order = self.reverse_postorder();

        // How many blocks each dominates, with itself.
        let mut sizes = vec![1; parents.len()];
        for &block in order.iter().rev() {
            if let Some(parent) = parents[block] {
                sizes[parent] += sizes[block];
            }
        }

        // Each block takes the next free part of its parent's range.
        let mut ranges = vec![None; parents.len()];
        let mut next_free = vec![0; parents.len()];
        for block in order {
            let mut start = 0;
            if let Some(parent) = parents[block] {
                start = next_free[parent];
                next_free[parent] += sizes[block];
            }
            ranges[block] = Some(start..start + sizes[block]);
            next_free[block] = start + 1;
        }
        Dominators { ranges }
    }

    /// Each block's parent in the dominator tree. The entry and unreachable blocks have none.
    fn immediate_dominators(&self) -> Vec<Option<usize>> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<NodeIndex> = self.successors.iter().map(|_| graph.add_node(())).collect();
        for (from, successors) in self.successors.iter().enumerate() {
            graph.extend_with_edges(successors.iter().map(|&to| (nodes[from], nodes[to])));
        }
        let Some(&entry) = nodes.get(ENTRY) else { return Vec::new() };
        let tree = simple_fast(&graph, entry);
        nodes.iter().map(|&node| tree.immediate_dominator(node).map(NodeIndex::index)).collect()
    }
}

impl Dominators {
    pub fn is_reachable(&self, block: usize) -> bool {
        self.ranges[block].is_some()
    }

    /// Whether every path from the entry to `block` goes through `dominator`. False if either is
    /// unreachable.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        match (&self.ranges[dominator], &self.ranges[block]) {
            (Some(outer), Some(inner)) => outer.contains(&inner.start),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diamond_in_a_loop_with_an_unreachable_block() {
        let successors = vec![vec![1], vec![2, 3], vec![4], vec![4], vec![1], vec![4]];
        let cfg = Cfg { successors };
        assert_eq!(cfg.reverse_postorder(), [0, 1, 2, 3, 4]);

        let dominators = cfg.dominators();
        let dominated_by = |dominator| -> Vec<usize> {
            (0..6).filter(|&block| dominators.dominates(dominator, block)).collect()
        };
        assert_eq!(dominated_by(1), [1, 2, 3, 4]);
        assert_eq!(dominated_by(2), [2]);
        assert!(dominated_by(5).is_empty());
        assert!(!dominators.is_reachable(5));
    }
}

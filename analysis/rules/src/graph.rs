//! Cycles in graphs of calls and references. An edge is `(from, to, label)`.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

type Edge<Node, Label> = (Node, Node, Label);

/// One shortest cycle for each group of nodes that reach each other, as its edges. It starts at the
/// node through which the group is first entered, so its last edge is the one that closes it.
pub(crate) fn cycles<Node: Copy + Eq + Hash, Label: Copy>(
    edges: &[Edge<Node, Label>],
) -> Vec<Vec<Edge<Node, Label>>> {
    let groups = groups(edges);
    let mut entries = Vec::new();
    let mut inner_edges: FxHashMap<Node, Vec<Edge<Node, Label>>> = FxHashMap::default();
    for &(from, to, label) in edges {
        if groups[&from] == groups[&to] {
            inner_edges.entry(from).or_default().push((from, to, label));
        } else {
            entries.push(to);
        }
    }

    // A group that nothing enters starts at its first node in the order of the edges.
    let sources = edges.iter().map(|&(from, ..)| from);
    let mut seen_groups = FxHashSet::default();
    let mut cycles = Vec::new();
    for start in entries.into_iter().chain(sources) {
        if seen_groups.insert(groups[&start]) {
            cycles.extend(shortest_cycle(start, &inner_edges));
        }
    }
    cycles
}

/// A number for each node, which is the same for nodes that reach each other.
fn groups<Node: Copy + Eq + Hash, Label>(edges: &[Edge<Node, Label>]) -> FxHashMap<Node, usize> {
    let mut graph = DiGraph::<Node, ()>::new();
    let mut indices = FxHashMap::default();
    for &(from, to, _) in edges {
        let from = *indices.entry(from).or_insert_with(|| graph.add_node(from));
        let to = *indices.entry(to).or_insert_with(|| graph.add_node(to));
        graph.add_edge(from, to, ());
    }
    let mut groups = FxHashMap::default();
    for (group, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        groups.extend(members.into_iter().map(|member| (graph[member], group)));
    }
    groups
}

/// Searches breadth first from `start` until an edge leads back to it.
fn shortest_cycle<Node: Copy + Eq + Hash, Label: Copy>(
    start: Node,
    leaving: &FxHashMap<Node, Vec<Edge<Node, Label>>>,
) -> Option<Vec<Edge<Node, Label>>> {
    let mut reached_by = FxHashMap::default();
    let mut pending = VecDeque::from([start]);
    while !reached_by.contains_key(&start) {
        let node = pending.pop_front()?;
        for &(from, to, label) in leaving.get(&node)? {
            if let Entry::Vacant(slot) = reached_by.entry(to) {
                slot.insert((from, to, label));
                pending.push_back(to);
            }
        }
    }

    let mut cycle = Vec::new();
    let mut node = start;
    loop {
        let (from, to, label) = reached_by[&node];
        cycle.push((from, to, label));
        if from == start {
            cycle.reverse();
            return Some(cycle);
        }
        node = from;
    }
}

/// As in `` `@a` → `@b` → `@a` ``.
pub(crate) fn describe_cycle<Node: Copy, Label>(
    cycle: &[Edge<Node, Label>],
    name: impl Fn(Node) -> String,
) -> String {
    const MOST_SHOWN: usize = 6;
    let mut names: Vec<_> = cycle.iter().take(MOST_SHOWN).map(|&(from, ..)| name(from)).collect();
    if cycle.len() > MOST_SHOWN {
        names.push("…".to_owned());
    }
    if let Some(&(_, start, _)) = cycle.last() {
        names.push(name(start));
    }
    names.join(" → ")
}

//! Cycles in graphs of calls and references.

use std::collections::VecDeque;
use std::hash::Hash;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

/// One shortest cycle for each group of nodes that reach each other, as its edges. It starts at the
/// node through which the group is first entered, so its last edge is the one that closes it.
pub(crate) fn cycles<Node: Copy + Eq + Hash, Label: Copy>(
    edges: &[(Node, Node, Label)],
) -> Vec<Vec<(Node, Node, Label)>> {
    let (mut graph, mut nodes) = (DiGraph::<(), ()>::new(), FxHashMap::default());
    let mut leaving: FxHashMap<Node, Vec<(Node, Node, Label)>> = FxHashMap::default();
    for &edge in edges {
        let [from, to] =
            [edge.0, edge.1].map(|node| *nodes.entry(node).or_insert_with(|| graph.add_node(())));
        graph.add_edge(from, to, ());
        leaving.entry(edge.0).or_default().push(edge);
    }
    let mut groups = vec![0; graph.node_count()];
    for (group, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|member| groups[member.index()] = group);
    }
    let group = |node: Node| groups[nodes[&node].index()];
    let shortest_cycle = |head: Node| {
        let (mut reached_by, mut pending) = (FxHashMap::default(), VecDeque::from([head]));
        while !reached_by.contains_key(&head) {
            for &edge in leaving
                .get(&pending.pop_front()?)?
                .iter()
                .filter(|edge| group(edge.1) == group(head))
            {
                reached_by.entry(edge.1).or_insert_with(|| (pending.push_back(edge.1), edge).1);
            }
        }
        let back = |edge: &(Node, Node, Label)| (edge.0 != head).then(|| reached_by[&edge.0]);
        Some(
            std::iter::successors(Some(reached_by[&head]), back)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect(),
        )
    };
    let entered = edges.iter().filter(|edge| group(edge.0) != group(edge.1)).map(|edge| edge.1);
    let mut is_done = vec![false; groups.len()];
    let heads = entered
        .chain(edges.iter().map(|edge| edge.0))
        .filter(|&node| !std::mem::replace(&mut is_done[group(node)], true));
    heads.filter_map(shortest_cycle).collect()
}

/// As in `` `@a` → `@b` → `@a` ``.
pub(crate) fn describe_cycle<Node: Copy, Label>(
    cycle: &[(Node, Node, Label)],
    name: impl Fn(Node) -> String,
) -> String {
    const MOST_SHOWN: usize = 6;
    let shown = cycle.iter().take(MOST_SHOWN).map(|edge| name(edge.0));
    let rest = (cycle.len() > MOST_SHOWN).then(|| "…".to_owned());
    shown.chain(rest).chain(cycle.last().map(|edge| name(edge.1))).collect::<Vec<_>>().join(" → ")
}

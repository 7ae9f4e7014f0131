use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::{Body, Function};

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("control-flow/irreducible") };

/// A branch from one block to another, by their indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    from: usize,
    to: usize,
}

fn check(check: &Check) -> Vec<Finding> {
    let Some(function) = check.function else { return Vec::new() };
    if function.body.is_none() || !check.is_shader() {
        return Vec::new();
    }
    // Without the edges that go back to a loop's header, any cycle that is left has several
    // entries.
    let edges = forward_edges(function);
    let ends = edges.iter().map(|edge| (edge.from as u32, edge.to as u32));
    let graph = DiGraph::<(), ()>::from_edges(ends);
    let mut components = kosaraju_scc(&graph);
    components.retain(|component| component.len() > 1);
    let cycles = cycles(&components, &edges);
    cycles.iter().filter_map(|cycle| finding(check, function, cycle)).collect()
}

/// Blocks that all reach each other.
struct Cycle {
    blocks: Vec<usize>,
    /// The branches to them from other blocks, in the order of the text.
    entries: Vec<Edge>,
}

fn cycles(components: &[Vec<NodeIndex>], edges: &[Edge]) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    let mut cycle_of = FxHashMap::default();
    for component in components {
        let blocks: Vec<usize> = component.iter().map(|node| node.index()).collect();
        cycle_of.extend(blocks.iter().map(|&block| (block, cycles.len())));
        cycles.push(Cycle { blocks, entries: Vec::new() });
    }
    for &edge in edges {
        if let Some(&entered) = cycle_of.get(&edge.to)
            && cycle_of.get(&edge.from) != Some(&entered)
        {
            cycles[entered].entries.push(edge);
        }
    }
    cycles
}

/// The edges between reachable blocks, but for those to a dominator, in the order of the text.
fn forward_edges(function: &Function) -> Vec<Edge> {
    let cfg = function.cfg();
    let dominators = cfg.dominators();
    let mut edges = Vec::new();
    for from in cfg.reverse_postorder() {
        for &to in &cfg.successors[from] {
            if !dominators.dominates(to, from) {
                edges.push(Edge { from, to });
            }
        }
    }
    edges.sort_unstable();
    edges
}

/// Blames the first branch that enters the cycle at a second block.
fn finding(check: &Check, function: &Function, cycle: &Cycle) -> Option<Finding> {
    let body = function.body.as_ref()?;
    let mut entries = cycle.entries.iter();
    let first = entries.next()?;
    let second = entries.find(|edge| edge.to != first.to)?;

    let label = |block: usize| code(format!("%{}", function.local(body.blocks[block].label).name));
    let message = format!(
        "this branch gives a loop two entries, {} and {}, and a shader's loop needs one header",
        label(first.to),
        label(second.to)
    );
    let note = "enter through one block, and branch inside the loop; `opt \
                -passes=fix-irreducible` does that";
    let finding = RULE
        .finding(Claim::Refused, terminator(check, body, second.from)?, message)
        .note(note)
        .covering(cycle.blocks.iter().filter_map(|&block| terminator(check, body, block)))
        .with_symptom(Symptom::IrreducibleControlFlow);
    if first.from == second.from {
        return Some(finding);
    }
    let other_branch = terminator(check, body, first.from)?;
    Some(finding.related(other_branch, format!("this one enters at {}", label(first.to))))
}

/// The last instruction of a block, as a span of the file.
fn terminator(check: &Check, body: &Body, block: usize) -> Option<Span> {
    let instructions = &body.instructions[body.blocks[block].instructions.clone()];
    Some(check.span(instructions.last()?.span))
}

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;
use spirv_lens_base::Symptom;
use spirv_lens_llvm::{Body, Function};

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { item: Some(check), ..Rule::new("control-flow/irreducible") };

fn check(check: &Check) -> Vec<Finding> {
    let Some((function, body)) = check
        .function
        .and_then(|each| Some((each, each.body.as_ref()?)))
        .filter(|_| check.is_shader())
    else {
        return Vec::new();
    };
    let cfg = function.cfg();
    let dominators = cfg.dominators();
    // Without the edges that go back to a loop's header, any cycle that is left has several
    // entries.
    let edges = cfg
        .reverse_postorder()
        .into_iter()
        .flat_map(|from| cfg.successors[from].iter().map(move |&to| (from, to)));
    let mut edges: Vec<(usize, usize)> =
        edges.filter(|&(from, to)| !dominators.dominates(to, from)).collect();
    edges.sort_unstable();
    let graph =
        DiGraph::<(), ()>::from_edges(edges.iter().map(|&(from, to)| (from as u32, to as u32)));
    let loops = kosaraju_scc(&graph).into_iter().filter(|blocks| blocks.len() > 1);
    loops
        .filter_map(|blocks| {
            finding(
                check,
                function,
                body,
                &edges,
                blocks.into_iter().map(NodeIndex::index).collect(),
            )
        })
        .collect()
}

fn finding(
    check: &Check,
    function: &Function,
    body: &Body,
    edges: &[(usize, usize)],
    blocks: FxHashSet<usize>,
) -> Option<Finding> {
    let entering: Vec<_> =
        edges.iter().filter(|(from, to)| !blocks.contains(from) && blocks.contains(to)).collect();
    let &&(first_from, first) = entering.first()?;
    let &&(from, second) = entering.iter().find(|(_, to)| *to != first)?;
    let branch = |block: usize| {
        Some(
            check
                .span(body.instructions[body.blocks[block].instructions.clone().next_back()?].span),
        )
    };
    let [first, second] = [first, second]
        .map(|block| code(format!("%{}", function.local(body.blocks[block].label).name)));
    let message = format!(
        "this branch gives a loop two entries, {first} and {second}, and a shader's loop needs one header"
    );
    let finding = RULE
        .finding(Claim::Refused, branch(from)?, message)
        .covering(blocks.iter().filter_map(|&block| branch(block)));
    let finding = if first_from == from {
        finding
    } else {
        finding.related(branch(first_from)?, format!("this one enters at {first}"))
    };
    Some(
        finding
            .note("enter through one block, and branch inside the loop; `opt -passes=fix-irreducible` does that")
            .with_symptom(Symptom::IrreducibleControlFlow),
    )
}

use crate::{Function, Opcode};

/// A function's control-flow graph, over the indices of its blocks.
#[derive(Debug)]
pub struct Cfg {
    pub successors: Vec<Vec<usize>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let blocks = function.body.iter().flat_map(|body| &body.blocks);
        let successors = blocks.map(|block| {
            let last = function.instructions()[block.instructions.clone()].last().map(|last| &last.operation);
            let operands = last.filter(|last| last.opcode != Opcode::Phi).map_or(&[][..], |last| &last.operands);
            operands.iter().filter_map(|operand| function.block_index(operand.local()?)).collect()
        });
        Self { successors: successors.collect() }
    }

    /// The reachable blocks, each after all that dominate it, and otherwise close to the order of the text.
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
}

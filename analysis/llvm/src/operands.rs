//! The operands of an operation by their roles, so that callers need not know their order.

use crate::{Detail, LocalId, Opcode, Operand, Operation, Type, Value};

impl Operation {
    /// The path of an `extractvalue` or an `insertvalue` into its aggregate.
    #[doc(hidden)]
    pub fn aggregate_indices(&self) -> Option<&[u32]> {
        match &self.detail {
            Detail::Indices(indices) => Some(indices),
            _ => None,
        }
    }

    /// Each value of a `phi`, with the block that it comes from. Empty for anything else.
    #[doc(hidden)]
    pub fn phi_inputs(&self) -> impl Iterator<Item = (&Operand, LocalId)> {
        let inputs: &[Operand] = if self.opcode == Opcode::Phi { &self.operands } else { &[] };
        values_with_blocks(inputs)
    }

    /// The block that a `switch` goes to when no case matches.
    #[doc(hidden)]
    pub fn switch_default(&self) -> Option<LocalId> {
        match (self.opcode, &*self.operands) {
            (Opcode::Switch, [_, default, ..]) => default.local(),
            _ => None,
        }
    }

    /// Each case of a `switch`, with the block that it goes to. Empty for anything else.
    #[doc(hidden)]
    pub fn switch_cases(&self) -> impl Iterator<Item = (&Operand, LocalId)> {
        let cases = match (self.opcode, &*self.operands) {
            (Opcode::Switch, [_, _, cases @ ..]) => cases,
            _ => &[],
        };
        values_with_blocks(cases)
    }

    /// For each lane of the result of a `shufflevector`, the lane that it is taken from, counted
    /// through both inputs. It is `None` for a lane that is poison.
    #[doc(hidden)]
    pub fn shuffle_mask(&self) -> Option<impl Iterator<Item = Option<u32>>> {
        let (Opcode::ShuffleVector, [_, _, mask]) = (self.opcode, &*self.operands) else {
            return None;
        };
        let Type::Vector(vector) = &mask.ty else { return None };
        Some((0..vector.length as usize).map(|lane| source_lane(mask, lane)))
    }
}

/// Pairs up operands that alternate between a value and a block.
fn values_with_blocks(operands: &[Operand]) -> impl Iterator<Item = (&Operand, LocalId)> {
    operands.chunks_exact(2).filter_map(|pair| Some((&pair[0], pair[1].local()?)))
}

fn source_lane(mask: &Operand, lane: usize) -> Option<u32> {
    let element = match &mask.value {
        Value::Zero => return Some(0),
        Value::Splat(element) => element,
        Value::Aggregate(elements) => elements.get(lane)?,
        _ => return None,
    };
    element.integer()?.try_into().ok()
}

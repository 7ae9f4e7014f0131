//! The way of an access chain through the types, and what a pointer points to.

use super::chunk::Operand;
use super::instruction::Inst;
use crate::grammar::Op;
use crate::read::{ReadInst, StepError};

/// How far a pointee is followed back through casts and copies.
const LONGEST_TRAIL: usize = 64;

/// An access chain of any form.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    pub is_untyped: bool,
    pub base: &'a Operand,
    /// The type that the indices go through: the base's pointee, or the one that an untyped chain
    /// names.
    pub container: Option<Inst<'a>>,
    /// The step through an array of such containers, which the `Ptr` forms have.
    pub element: Option<&'a Operand>,
    pub indices: &'a [Operand],
}

/// One index of an access chain, with the types before and after it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub container: Inst<'a>,
    pub index: &'a Operand,
    /// The index's value, if it is a constant.
    pub constant: Option<u64>,
    pub selected: Inst<'a>,
}

impl<'a> Inst<'a> {
    /// The parts of an access chain. `None` for any other instruction.
    pub fn chain(self) -> Option<Chain<'a>> {
        let parts = self.chain_operands()?;
        let operands = self.operands();
        Some(Chain {
            is_untyped: parts.is_untyped,
            base: &operands[parts.base],
            container: parts.container,
            element: parts.element.map(|index| &operands[index]),
            indices: &operands[parts.indices],
        })
    }

    /// The steps of an access chain as far as they go, and what stops it at the next index.
    pub fn walk(self, chain: Chain<'a>) -> (Vec<Step<'a>>, Option<StepError>) {
        let mut steps = Vec::with_capacity(chain.indices.len());
        for index in chain.indices {
            match self.step(reached(chain, &steps), index) {
                Ok(step) => steps.push(step),
                Err(error) => return (steps, Some(error)),
            }
        }
        (steps, None)
    }

    fn step(self, container: Option<Self>, index: &'a Operand) -> Result<Step<'a>, StepError> {
        let container = container.ok_or(StepError::Unknown)?;
        let constant = self.resolve(index).ok_or(StepError::Unknown)?.constant();
        Ok(Step { container, index, constant, selected: container.member(constant)? })
    }

    /// What this value points to, with the instruction that tells. For an untyped pointer that is
    /// the variable or the access chain behind it.
    pub fn points_to(self) -> Option<(Self, Self)> {
        let mut value = self;
        for _ in 0..LONGEST_TRAIL {
            let pointer_type = value.ty().filter(|ty| ty.storage_class().is_some())?;
            let (op, operands) = value.operation()?;
            if let Some(pointee) = pointer_type.pointee() {
                return Some((pointee, value));
            }
            if let Some(chain) = value.chain() {
                let (steps, None) = value.walk(chain) else { return None };
                return Some((reached(chain, &steps)?, value));
            }
            match op {
                Op::UntypedVariableKHR => return Some((value.input(1)?, value)),
                Op::CopyObject
                | Op::Bitcast
                | Op::PtrCastToGeneric
                | Op::GenericCastToPtr
                | Op::GenericCastToPtrExplicit => value = value.resolve(operands.first()?)?,
                _ => return None,
            }
        }
        None
    }
}

/// The type that the chain has come to after these steps.
fn reached<'a>(chain: Chain<'a>, steps: &[Step<'a>]) -> Option<Inst<'a>> {
    match steps.last() {
        Some(last) => Some(last.selected),
        None => chain.container,
    }
}

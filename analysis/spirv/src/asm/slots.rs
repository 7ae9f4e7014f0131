//! Which slot of the grammar each word of an instruction fills.

use super::chunk::{Operand, Value};
use super::instruction::Inst;
use crate::grammar::{Kind, Op, Opcode, Slot};

/// The slot of each word after an opcode, and then of those that may follow. A slot that repeats
/// never ends.
pub fn expected_slots<'a>(
    opcode: &'static Opcode,
    given: &'a [Operand],
) -> impl Iterator<Item = Slot> + 'a {
    // The result is written before the opcode.
    let slots = opcode.operands.iter().filter(|slot| slot.kind != Kind::Result);
    ExpectedSlots { pending: slots.rev().copied().collect(), given: given.iter() }
}

struct ExpectedSlots<'a> {
    /// A stack: the next slot is the last.
    pending: Vec<Slot>,
    given: std::slice::Iter<'a, Operand>,
}

impl Iterator for ExpectedSlots<'_> {
    type Item = Slot;

    fn next(&mut self) -> Option<Slot> {
        let mut slot = self.pending.pop()?;
        if slot.repeats {
            self.pending.push(slot);
        }
        if let Some([first, second]) = slot.kind.halves() {
            self.pending.push(Slot { kind: second, repeats: false, ..slot });
            slot.kind = first;
        }
        if let Some(operand) = self.given.next() {
            self.pending.extend(parameters(operand).into_iter().rev());
        }
        Some(slot)
    }
}

/// The slots that an operand brings with it, as `Aligned` brings one for the alignment.
fn parameters(operand: &Operand) -> Vec<Slot> {
    let mut slots = Vec::new();
    match operand.value {
        Value::Enumerant(enumeration, value) => {
            for part in enumeration.parts(value) {
                slots.extend(part.parameters.iter().map(|&slot| Slot { name: part.name, ..slot }));
            }
        }
        Value::Opcode(opcode) => slots.extend(opcode.slots_after_result().unwrap_or_default()),
        _ => {}
    }
    slots
}

/// What the id in a slot stands for.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotRole {
    /// The type of the result.
    ResultType,
    /// A block.
    Label,
    /// A function.
    Function,
    /// The slot's name speaks of a type, as `Base Type` does. A few such slots take a value.
    Type,
    /// Anything else, most often a value.
    Other,
}

impl Inst<'_> {
    /// What belongs in one of this instruction's slots. The grammar has one kind for all ids, so
    /// this goes by the slot's name.
    #[doc(hidden)]
    pub fn role_of(self, slot: Slot) -> SlotRole {
        let name = slot.name;
        // The `Target` of a copy is a pointer, and that of a decoration is any id.
        let is_copy = matches!(self.op(), Some(Op::CopyMemory | Op::CopyMemorySized));
        let is_branch_target = name.contains("Target") && self.in_function() && !is_copy;
        let is_label = name.contains("Label") || name.contains("Block") || name == "Default";
        if slot.kind == Kind::ResultType {
            SlotRole::ResultType
        } else if is_label || is_branch_target {
            SlotRole::Label
        } else if matches!(name, "Function" | "Entry Point") {
            SlotRole::Function
        } else if name.contains("Type") {
            SlotRole::Type
        } else {
            SlotRole::Other
        }
    }
}

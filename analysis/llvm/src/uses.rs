//! The users of each instruction, and which instructions are dead.

use crate::{Flags, Function, Opcode, Operand, Operation};

/// Which instructions of a function use which.
#[derive(Debug, Default)]
pub struct Uses {
    users: Vec<Vec<usize>>,
    live: Vec<bool>,
}

impl Uses {
    pub fn new(function: &Function) -> Self {
        let mut users = vec![Vec::new(); function.instructions().len()];
        for user in 0..users.len() {
            for input in inputs(function, user) {
                users[input].push(user);
            }
        }
        Self { users, live: liveness(function) }
    }

    pub fn users(&self, instruction: usize) -> &[usize] {
        &self.users[instruction]
    }

    /// Whether the instruction has an effect, or feeds one that has. The backend drops the others,
    /// even at `-O0`.
    pub fn is_live(&self, instruction: usize) -> bool {
        self.live[instruction]
    }

    /// Up to `most` users of the instruction, and users of those that `follow` accepts, nearest
    /// first.
    pub fn dependents(
        &self,
        instruction: usize,
        most: usize,
        follow: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut found = vec![instruction];
        let mut next = 0;
        while let Some(&index) = found.get(next) {
            next += 1;
            if index != instruction && !follow(index) {
                continue;
            }
            for &user in self.users[index].iter().take(most) {
                if found.len() <= most && !found.contains(&user) {
                    found.push(user);
                }
            }
        }
        // The instruction is no dependent of its own.
        found.remove(0);
        found
    }
}

/// The instructions whose results are operands of the instruction `user`.
fn inputs(function: &Function, user: usize) -> impl Iterator<Item = usize> {
    let operands = &function.instructions()[user].operation.operands;
    let locals = operands.iter().filter_map(Operand::local);
    locals.filter_map(|local| function.defining_instruction(local))
}

fn liveness(function: &Function) -> Vec<bool> {
    let instructions = function.instructions().iter();
    let mut live: Vec<bool> = instructions.map(|each| each.operation.has_effect()).collect();
    let mut pending: Vec<usize> = (0..live.len()).filter(|&index| live[index]).collect();
    while let Some(user) = pending.pop() {
        for input in inputs(function, user) {
            if !live[input] {
                live[input] = true;
                pending.push(input);
            }
        }
    }
    live
}

impl Operation {
    /// Whether it has to stay even when nothing uses its result.
    pub fn has_effect(&self) -> bool {
        use Opcode::{AtomicRmw, Call, CmpXchg, Fence, Invalid, Store};
        self.opcode.is_terminator()
            || matches!(self.opcode, Store | Call | AtomicRmw | CmpXchg | Fence | Invalid)
            || self.flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
    }
}

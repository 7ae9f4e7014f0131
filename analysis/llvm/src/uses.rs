use crate::{Flags, Function, Opcode, Operation};

/// Which instructions of a function use which.
#[derive(Debug, Default)]
pub struct Uses {
    users: Vec<Vec<usize>>,
    live: Vec<bool>,
}

impl Uses {
    pub fn new(function: &Function) -> Self {
        let instructions = function.instructions();
        let inputs = |index: usize| {
            let operands = instructions[index].operation.operands.iter();
            operands.filter_map(|operand| function.defining_instruction(operand.local()?))
        };
        let mut users = vec![Vec::new(); instructions.len()];
        for user in 0..instructions.len() {
            inputs(user).for_each(|input| users[input].push(user));
        }
        let mut live: Vec<bool> =
            instructions.iter().map(|each| each.operation.has_effect()).collect();
        let mut pending: Vec<usize> = (0..live.len()).filter(|&index| live[index]).collect();
        while let Some(index) = pending.pop() {
            pending
                .extend(inputs(index).filter(|&input| !std::mem::replace(&mut live[input], true)));
        }
        Self { users, live }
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
        let (mut found, mut next) = (vec![instruction], 0);
        while let Some(&index) = found.get(next) {
            next += 1;
            for &user in self.users[index]
                .iter()
                .take(most)
                .filter(|_| index == instruction || follow(index))
            {
                if found.len() <= most && !found.contains(&user) {
                    found.push(user);
                }
            }
        }
        found.split_off(1)
    }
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

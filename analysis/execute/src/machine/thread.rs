//! One invocation, and its calls.

use rustc_hash::FxHashMap;

use super::Machine;
use super::cell::Cell;
use super::pointer::ObjectId;
use super::stop::Cause;
use crate::code::{Call, Label, Op, Register, Scope};

const DEEPEST_CALL: usize = 1000;

#[derive(Default)]
pub(super) struct Thread {
    pub group: [u32; 3],
    /// In its group.
    pub index: u32,
    /// In the whole run.
    pub number: u32,
    pub status: Status,
    /// Those of all its calls, one after the other.
    pub registers: Vec<Cell>,
    pub frames: Vec<Frame>,
    pub allocations: Vec<ObjectId>,
    pub globals: FxHashMap<u32, ObjectId>,
    /// What its function has returned.
    pub result: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Status {
    #[default]
    Ready,
    /// At the operation before `next`, for the others of that scope.
    Waiting(Scope),
    Done,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub function: u32,
    /// The index of the next operation.
    pub next: u32,
    /// Where its registers start.
    pub base: usize,
    /// How many allocations the thread had before the call.
    pub allocations: usize,
    /// Set if it is the initializer of this global and its object.
    pub initializes: Option<(u32, ObjectId)>,
}

/// A register or a label is one of the innermost call.
impl Thread {
    pub fn get(&self, register: Register) -> Cell {
        self.registers[self.base() + register as usize]
    }

    pub fn set(&mut self, register: Register, cell: Cell) {
        self.registers_of_call()[register as usize] = cell;
    }

    pub fn registers_of_call(&mut self) -> &mut [Cell] {
        let base = self.base();
        &mut self.registers[base..]
    }

    fn base(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.base)
    }

    pub fn jump(&mut self, label: Label) {
        if let Some(frame) = self.frames.last_mut() {
            frame.next = label.0;
        }
    }

    /// Where it is, in an order in which the invocation that is furthest behind comes first.
    pub fn position(&self) -> impl Iterator<Item = u32> {
        self.frames.iter().map(|frame| frame.next)
    }
}

impl Machine<'_> {
    pub(super) fn call(&mut self, thread: &mut Thread, call: &Call) -> Result<(), Cause> {
        let arguments: Vec<Cell> = call.arguments.iter().map(|&from| thread.get(from)).collect();
        self.enter(thread, call.function, &arguments)
    }

    pub(super) fn enter(
        &mut self,
        thread: &mut Thread,
        function: u32,
        arguments: &[Cell],
    ) -> Result<(), Cause> {
        let code = &self.program.functions[function as usize];
        if thread.frames.len() >= DEEPEST_CALL {
            return Err(Cause::TooDeep(DEEPEST_CALL));
        }
        if arguments.len() != code.parameters.len() {
            return Err(Cause::Unmodelled("a call with the wrong arguments".into()));
        }
        self.spend(code.registers.len() as u64 / 8)?;
        self.memory.charge(code.registers.len() as u64)?;
        let base = thread.registers.len();
        thread.registers.extend_from_slice(&code.registers);
        for (&parameter, &argument) in code.parameters.iter().zip(arguments) {
            thread.registers[base + parameter as usize] = argument;
        }
        let allocations = thread.allocations.len();
        thread.frames.push(Frame { function, next: 0, base, allocations, initializes: None });
        Ok(())
    }

    pub(super) fn return_to_caller(
        &mut self,
        thread: &mut Thread,
        result: &[Register],
    ) -> Result<(), Cause> {
        let result: Vec<Cell> = result.iter().map(|&register| thread.get(register)).collect();
        let is_initializer = thread.frames.last().is_some_and(|frame| frame.initializes.is_some());
        self.leave(thread);
        if is_initializer {
            return Ok(());
        }
        let Some(caller) = thread.frames.last() else {
            thread.result = result;
            return Ok(());
        };
        let code = &self.program.functions[caller.function as usize];
        match &code.ops[caller.next as usize - 1] {
            Op::Call(call) if call.results.len() == result.len() => {
                for (&to, cell) in call.results.iter().zip(result) {
                    thread.set(to, cell);
                }
                Ok(())
            }
            _ => Err(Cause::Unmodelled("a call with the wrong result".into())),
        }
    }

    /// Ends the innermost call.
    pub(super) fn leave(&mut self, thread: &mut Thread) {
        let Some(frame) = thread.frames.pop() else { return };
        self.memory.refund((thread.registers.len() - frame.base) as u64);
        thread.registers.truncate(frame.base);
        for id in thread.allocations.drain(frame.allocations..) {
            self.memory.free(id);
        }
        if let Some((index, id)) = frame.initializes {
            self.finish_initializing(index, id);
        }
    }
}

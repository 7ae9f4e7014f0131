//! One invocation: its calls, and what only it can see.

use rustc_hash::FxHashMap;

use super::Machine;
use super::cell::Cell;
use super::pointer::ObjectId;
use super::stop::Cause;
use crate::code::{Home, Register, Scope, SiteId, Space};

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

impl Thread {
    /// A register of the innermost call.
    pub fn register(&mut self, register: Register) -> &mut Cell {
        let base = self.frames.last().map_or(0, |frame| frame.base);
        &mut self.registers[base + register as usize]
    }

    /// Where it is, in an order in which the invocation that is furthest behind comes first.
    pub fn position(&self) -> impl Iterator<Item = u32> {
        self.frames.iter().map(|frame| frame.next)
    }
}

impl Machine<'_> {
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
        self.memory.charge(code.registers.len() as i64)?;
        let base = thread.registers.len();
        thread.registers.extend_from_slice(&code.registers);
        for (&parameter, &argument) in code.parameters.iter().zip(arguments) {
            thread.registers[base + parameter as usize] = argument;
        }
        let allocations = thread.allocations.len();
        thread.frames.push(Frame { function, next: 0, base, allocations, initializes: None });
        Ok(())
    }

    /// Ends the innermost call.
    pub(super) fn leave(&mut self, thread: &mut Thread) -> Result<(), Cause> {
        let Some(frame) = thread.frames.pop() else { return Ok(()) };
        self.memory.charge(frame.base as i64 - thread.registers.len() as i64)?;
        thread.registers.truncate(frame.base);
        for id in thread.allocations.drain(frame.allocations..) {
            self.memory.free(id);
        }
        if let Some((index, id)) = frame.initializes {
            let global = &self.program.tables.globals[index as usize];
            let object = self.memory.object(id, self.input)?;
            object.is_constant = global.is_constant;
            object.is_shared = global.home != Home::Invocation;
        }
        Ok(())
    }

    /// The object of a global, and whether it has just been made.
    pub(super) fn global(
        &mut self,
        thread: &mut Thread,
        index: u32,
        site: SiteId,
    ) -> Result<(ObjectId, bool), Cause> {
        let global = &self.program.tables.globals[index as usize];
        let known = match &global.home {
            Home::Buffer(_) | Home::Program { .. } => &mut self.program_globals,
            Home::Group => &mut self.group_globals,
            Home::Invocation => &mut thread.globals,
        };
        if let Some(&id) = known.get(&index) {
            return Ok((id, false));
        }
        let id = match &global.home {
            Home::Buffer(key) => {
                ObjectId::of_buffer(self.input.buffer_index(key).ok_or_else(too_many_buffers)?)
            }
            Home::Program { key: Some(key), is_output } => {
                let buffer = self.input.buffer_index(key).ok_or_else(too_many_buffers)?;
                let id = self.memory.allocate_as(buffer, global.size, site)?;
                self.memory.object(id, self.input)?.is_output = *is_output;
                id
            }
            home => self.memory.allocate(global.size, site, *home != Home::Invocation)?,
        };
        known.insert(index, id);
        Ok((id, true))
    }

    /// `None` for a null pointer.
    pub(super) fn space_of(&mut self, id: ObjectId) -> Result<Option<Space>, Cause> {
        if id == ObjectId::NULL {
            return Ok(None);
        }
        if self.program_globals.values().any(|&global| global == id) {
            return Ok(Some(Space::Global));
        }
        let is_shared = self.memory.object(id, self.input)?.is_shared;
        match id.buffer() {
            Some(_) if self.program.is_entry_point => Ok(Some(Space::Global)),
            Some(_) => Err(Cause::Unmodelled("a test of where a caller's pointer points".into())),
            None if is_shared => Ok(Some(Space::Local)),
            None => Ok(Some(Space::Private)),
        }
    }

    /// Has the thread call the initializer of a global that has just been made.
    pub(super) fn initialize(
        &mut self,
        thread: &mut Thread,
        index: u32,
        id: ObjectId,
    ) -> Result<(), Cause> {
        let global = &self.program.tables.globals[index as usize];
        let Some(initializer) = global.initializer else { return Ok(()) };
        self.enter(thread, initializer, &[Cell::new(id.address())])?;
        // On a device the contents are there before any invocation starts.
        self.memory.object(id, self.input)?.is_shared = false;
        if let Some(frame) = thread.frames.last_mut() {
            frame.initializes = Some((index, id));
        }
        Ok(())
    }
}

pub(super) fn too_many_buffers() -> Cause {
    Cause::Unmodelled("so many buffers".into())
}

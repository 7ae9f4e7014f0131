//! The global variables. Each is made and initialized when its address is first needed.

use rustc_hash::FxHashMap;

use super::Machine;
use super::cell::Cell;
use super::pointer::ObjectId;
use super::stop::Cause;
use super::thread::Thread;
use super::trace::Allocation;
use crate::code::{Home, SiteId};

impl Machine<'_> {
    /// A global that is compared has to be there even if this side never uses it.
    pub(super) fn make_outputs(&mut self) -> Result<(), Cause> {
        for (index, global) in (0..).zip(&self.program.tables.globals) {
            if let Home::Program { is_output: true, .. } = global.home {
                let mut thread = Thread::default();
                let (id, is_new) = self.global(&mut thread, index, SiteId::FUNCTION)?;
                if is_new {
                    self.initialize(&mut thread, index, id)?;
                    self.run_thread(&mut thread)?;
                }
            }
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
        if let Some(&id) = self.globals_of(&global.home, thread).get(&index) {
            return Ok((id, false));
        }
        let id = match &global.home {
            Home::Buffer(key) => ObjectId::of_buffer(self.buffer(key)?),
            Home::Program { key: Some(key), is_output } => {
                let buffer = self.buffer(key)?;
                self.memory.allocate_as(buffer, global.size, site, *is_output)?
            }
            home => {
                let id = self.memory.allocate(global.size, site, *home != Home::Invocation)?;
                if let Some(place) = global.place {
                    self.record.trace.note_allocation(id, Allocation::Variable(place));
                }
                id
            }
        };
        self.globals_of(&global.home, thread).insert(index, id);
        Ok((id, true))
    }

    fn globals_of<'s>(
        &'s mut self,
        home: &Home,
        thread: &'s mut Thread,
    ) -> &'s mut FxHashMap<u32, ObjectId> {
        match home {
            Home::Buffer(_) | Home::Program { .. } => &mut self.program_globals,
            Home::Group => &mut self.group_globals,
            Home::Invocation => &mut thread.globals,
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
        // On a device the contents are there before any invocation starts, so these stores race
        // with nothing.
        self.memory.protect(id, false, false);
        if let Some(frame) = thread.frames.last_mut() {
            frame.initializes = Some((index, id));
        }
        Ok(())
    }

    pub(super) fn finish_initializing(&mut self, index: u32, id: ObjectId) {
        let global = &self.program.tables.globals[index as usize];
        self.memory.protect(id, global.home != Home::Invocation, global.is_constant);
    }
}

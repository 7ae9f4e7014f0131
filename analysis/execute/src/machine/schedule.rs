//! Starts the invocations, and decides which one runs next.
//!
//! Groups run one after the other. In a group, each invocation in turn runs until it has to wait for
//! others. Both sides do so in the same order, so their atomics come in the same order too.

use super::Machine;
use super::stop::Cause;
use super::thread::{Status, Thread};
use crate::code::Scope;

const LARGEST_GROUP: u64 = 4096;

impl Machine<'_> {
    pub(super) fn run_groups(&mut self) -> Result<(), Cause> {
        if self.launch.group_invocations() > LARGEST_GROUP {
            return Err(Cause::GroupTooLarge(LARGEST_GROUP));
        }
        self.make_outputs()?;
        let [width, height, depth] = self.launch.groups;
        let mut started = 0;
        for z in 0..depth {
            for y in 0..height {
                for x in 0..width {
                    self.run_group([x, y, z], started)?;
                    started = started.wrapping_add(self.launch.group_invocations() as u32);
                }
            }
        }
        Ok(())
    }

    /// `started` counts the invocations of the groups before it.
    fn run_group(&mut self, group: [u32; 3], started: u32) -> Result<(), Cause> {
        self.memory.clock.start_group();
        let mut owned = Vec::new();
        let arguments = self.arguments(&mut owned)?;
        let mut threads = Vec::with_capacity(self.launch.group_invocations() as usize);
        for index in 0..self.launch.group_invocations() as u32 {
            let mut thread =
                Thread { group, index, number: started.wrapping_add(index), ..Thread::default() };
            self.spend(8)?;
            self.enter(&mut thread, 0, &arguments)?;
            threads.push(thread);
        }

        loop {
            let mut subgroups: Vec<_> =
                threads.chunks_mut(self.launch.subgroup_size as usize).collect();
            // The order in which subgroups come back to their atomics can differ between the sides.
            if self.program.tables.uses_subgroups && self.chooser.choices.variation % 2 == 1 {
                subgroups.reverse();
            }
            for subgroup in subgroups {
                self.run_subgroup(subgroup)?;
            }
            if threads.iter().all(|thread| thread.status == Status::Done) {
                break;
            }
            self.pass_barrier(&mut threads)?;
        }

        for thread in &threads {
            self.keep_result(thread)?;
            owned.extend(thread.globals.values());
        }
        owned.extend(self.group_globals.drain().map(|(_, id)| id));
        for id in owned {
            self.memory.free(id);
        }
        Ok(())
    }

    /// Until each of its invocations is done, or waits for the whole group.
    fn run_subgroup(&mut self, threads: &mut [Thread]) -> Result<(), Cause> {
        loop {
            for thread in threads.iter_mut() {
                self.run_thread(thread)?;
            }
            let waiting =
                threads.iter().filter(|thread| thread.status == Status::Waiting(Scope::Subgroup));
            let Some(furthest_behind) = waiting.min_by(|a, b| a.position().cmp(b.position()))
            else {
                return Ok(());
            };
            let position: Vec<u32> = furthest_behind.position().collect();
            let is_there = |thread: &&mut Thread| thread.position().eq(position.iter().copied());
            let mut active: Vec<&mut Thread> = threads.iter_mut().filter(is_there).collect();
            self.spend(active.len() as u64)?;
            self.run_together(&mut active)?;
        }
    }

    fn pass_barrier(&mut self, threads: &mut [Thread]) -> Result<(), Cause> {
        let Some(first) = threads.iter().find(|thread| thread.status != Status::Done) else {
            return Ok(());
        };
        if !threads.iter().all(|thread| thread.position().eq(first.position())) {
            let (_, site) = self.waited_at(first);
            self.stopped_at = Some(site);
            return Err(Cause::DivergentBarrier);
        }
        self.memory.clock.pass_barrier();
        self.record.barriers += 1;
        self.run_together(&mut Vec::from_iter(threads))
    }
}

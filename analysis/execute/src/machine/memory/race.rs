//! Notices when two invocations access the same memory with no barrier between them.
//!
//! Only barriers count as synchronisation, so a lock that is built from atomics looks like a race.

/// The invocation that is running, and when.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::machine) struct Clock {
    pub invocation: u32,
    /// Counts the groups and the barriers so far, from 1.
    epoch: u32,
    /// The epoch in which this group has started.
    group_start: u32,
}

/// The last accesses to a scalar.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct History {
    write: Stamp,
    read: Stamp,
}

#[derive(Clone, Copy, Debug, Default)]
struct Stamp {
    /// 0 if there has been no access.
    epoch: u32,
    /// The index in its group, or `SEVERAL`.
    invocation: u16,
    is_atomic: bool,
}

const SEVERAL: u16 = u16::MAX;

impl Clock {
    pub fn start_group(&mut self) {
        self.epoch += 1;
        self.group_start = self.epoch;
    }

    pub fn pass_barrier(&mut self) {
        self.epoch += 1;
    }

    fn stamp(self, is_atomic: bool) -> Stamp {
        Stamp { epoch: self.epoch, invocation: self.invocation as u16, is_atomic }
    }

    /// Whether nothing orders that access before the present one.
    fn is_concurrent(self, other: Stamp) -> bool {
        let is_of_another_group = other.epoch != 0 && other.epoch < self.group_start;
        is_of_another_group
            || (other.epoch == self.epoch && other.invocation != self.invocation as u16)
    }

    fn conflicts(self, other: Stamp, is_atomic: bool) -> bool {
        self.is_concurrent(other) && !(is_atomic && other.is_atomic)
    }
}

impl History {
    #[inline]
    pub fn would_race_with_read(&self, now: Clock, is_atomic: bool) -> bool {
        now.conflicts(self.write, is_atomic)
    }

    #[inline]
    pub fn would_race_with_write(&self, now: Clock, is_atomic: bool) -> bool {
        now.conflicts(self.write, is_atomic) || now.conflicts(self.read, is_atomic)
    }

    #[inline]
    pub fn add_read(&mut self, now: Clock, is_atomic: bool) {
        if now.is_concurrent(self.read) {
            self.read.invocation = SEVERAL;
            self.read.is_atomic &= is_atomic;
        } else {
            self.read = now.stamp(is_atomic);
        }
    }

    #[inline]
    pub fn add_write(&mut self, now: Clock, is_atomic: bool) {
        self.write = now.stamp(is_atomic);
    }
}

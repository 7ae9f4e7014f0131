//! Runs a program on one input, as a device would: in groups of invocations that share memory.

mod access;
mod arguments;
mod builtins;
mod cell;
mod choices;
mod collective;
mod compute;
mod globals;
mod memory;
mod pointer;
mod print;
mod quick;
mod schedule;
mod step;
mod stop;
mod thread;
mod trace;

use rustc_hash::FxHashMap;
use spirv_lens_base::Cancel;

pub(crate) use self::cell::Cell;
pub(crate) use self::choices::Choices;
use self::choices::Chooser;
pub(crate) use self::memory::Memory;
pub(crate) use self::pointer::{ObjectId, Pointer};
pub(crate) use self::quick::Quick;
pub use self::stop::{Cause, Stop};
pub(crate) use self::trace::{Allocation, Event, Trace, Write};
pub use self::trace::{EventId, EventId as Moment};
use crate::code::{Flaw, Program, Side, SiteId};
use crate::input::{Input, Launch};

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Operations on scalars, over all invocations. Copying or filling a byte counts as one too.
    pub steps: u64,
    /// Bytes of the program's memory.
    pub memory: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub limits: Limits,
    pub choices: Choices,
    /// Whether to go on after undefined behaviour, where that is possible.
    pub keeps_going: bool,
    pub cancel: &'a Cancel,
}

/// What a run has left behind.
pub(crate) struct Outcome {
    pub memory: Memory,
    pub record: Record,
}

#[derive(Default)]
pub(crate) struct Record {
    /// What has ended the run early, or the first undefined behaviour that it has gone past.
    pub stop: Option<Stop>,
    /// What has ended the run early, even if it has gone past something else before.
    pub end: Option<Stop>,
    /// In SPIR-V, the worst flaw that a branch or an address has depended on.
    pub doubt: Flaw,
    /// In SPIR-V, the first access that has raced with another.
    pub race: Option<SiteId>,
    /// How often a group has passed a barrier.
    pub barriers: u64,
    /// Whether a `freeze` has had to choose a value.
    pub has_frozen: bool,
    pub steps: u64,
    /// The number of the invocation that has run last.
    pub last_invocation: u32,
    /// How often each probe was passed.
    pub counts: Vec<u32>,
    pub printed: Vec<Printed>,
    /// Empty unless the program was lowered for tracing.
    pub trace: Trace,
}

/// What one call of `printf` has written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Printed {
    pub text: String,
    pub flaw: Flaw,
    pub event: EventId,
}

struct Machine<'a> {
    program: &'a Program,
    input: &'a mut Input,
    settings: Settings<'a>,
    launch: Launch,
    memory: Memory,
    chooser: Chooser,
    record: Record,
    steps_left: u64,
    /// The globals that all invocations share, and those of the group that is running.
    program_globals: FxHashMap<u32, ObjectId>,
    group_globals: FxHashMap<u32, ObjectId>,
    /// The instruction that has stopped the run.
    stopped_at: Option<SiteId>,
}

/// What is read for the first time is made up, and added to `input`.
pub(crate) fn run(program: &Program, input: &mut Input, settings: Settings) -> Outcome {
    let mut launch = input.launch;
    launch.group_size = program.group_size.unwrap_or(launch.group_size);
    let mut machine = Machine {
        program,
        input,
        settings,
        launch,
        memory: Memory::new(settings.limits.memory, launch.invocations() > 1, settings.choices),
        chooser: Chooser::new(settings.choices),
        record: Record { counts: vec![0; program.tables.probes.len()], ..Record::default() },
        steps_left: settings.limits.steps,
        program_globals: FxHashMap::default(),
        group_globals: FxHashMap::default(),
        stopped_at: None,
    };
    machine.record.trace.is_on = program.is_traced;
    if let Err(cause) = machine.run_groups() {
        let stop = machine.stop(cause, machine.stopped_at);
        machine.record.end = Some(stop.clone());
        machine.record.stop.get_or_insert(stop);
    }
    machine.record.steps = settings.limits.steps - machine.steps_left;
    Outcome { memory: machine.memory, record: machine.record }
}

impl Machine<'_> {
    fn spend(&mut self, steps: u64) -> Result<(), Cause> {
        let Some(left) = self.steps_left.checked_sub(steps) else {
            self.steps_left = 0;
            return Err(Cause::OutOfSteps(self.settings.limits.steps));
        };
        self.steps_left = left;
        Ok(())
    }

    fn stop(&self, cause: Cause, site: Option<SiteId>) -> Stop {
        Stop { cause, place: site.map(|site| self.program.site(site).place) }
    }

    /// Undefined behaviour after which a run can go on.
    #[cold]
    fn misbehave(&mut self, cause: Cause, site: SiteId) -> Result<(), Cause> {
        if self.program.side == Side::Spirv && cause == Cause::Race {
            self.record.race.get_or_insert(site);
            return Ok(());
        }
        if !self.settings.keeps_going {
            return Err(cause);
        }
        let stop = self.stop(cause, Some(site));
        self.record.stop.get_or_insert(stop);
        Ok(())
    }

    /// A branch or an address has this flaw. That is undefined in IR. SPIR-V gets the benefit of
    /// the bits that the value has here, so that its results tell how much it matters.
    #[cold]
    fn depend_on(&mut self, flaw: Flaw, site: SiteId) -> Result<(), Cause> {
        match (self.program.side, flaw.kind()) {
            (Side::Ir, Some(kind)) => self.misbehave(Cause::Poison(kind), site),
            _ => {
                self.record.doubt = self.record.doubt.max(flaw);
                Ok(())
            }
        }
    }
}

//! The operations that several invocations do together.

use super::Machine;
use super::cell::Cell;
use super::stop::Cause;
use super::thread::{Status, Thread};
use crate::arithmetic::{float, integer};
use crate::code::{
    Collective, CollectiveKind, Combiner, Flaw, FlawKind, Freedom, Op, Participants, Scope, SiteId,
};

impl<'a> Machine<'a> {
    /// The operation at which a thread waits.
    pub(super) fn waited_at(&self, thread: &Thread) -> (&'a Op, SiteId) {
        let frame = thread.frames.last().expect("a thread that waits is in a call");
        let function = &self.program.functions[frame.function as usize];
        let at = frame.next as usize - 1;
        (&function.ops[at], function.sites[at])
    }

    /// Runs the operation at which all these threads wait, and lets them go on.
    pub(super) fn run_together(&mut self, threads: &mut [&mut Thread]) -> Result<(), Cause> {
        let (op, site) = self.waited_at(threads[0]);
        if let Op::Collective(collective) = op {
            self.exchange(collective, threads, site)?;
        }
        for thread in threads {
            thread.status = Status::Ready;
            if let Op::Reconverge(header) = *op {
                thread.jump(header);
            }
        }
        Ok(())
    }

    fn exchange(
        &mut self,
        collective: &Collective,
        threads: &mut [&mut Thread],
        site: SiteId,
    ) -> Result<(), Cause> {
        let (CollectiveKind::Read { to, value, .. } | CollectiveKind::Combine { to, value, .. }) =
            collective.kind
        else {
            return Ok(());
        };
        let subgroup_size = self.launch.subgroup_size;
        let index_of = |thread: &Thread| match collective.scope {
            Scope::Group => u64::from(thread.index),
            Scope::Subgroup => u64::from(thread.index % subgroup_size),
        };
        let values: Vec<(u64, Cell)> =
            threads.iter().map(|thread| (index_of(thread), thread.get(value))).collect();
        let mut of_all = None;
        for thread in threads {
            let own = index_of(thread);
            let result = match collective.kind {
                CollectiveKind::Read { source, .. } => read(&values, thread.get(source), site),
                CollectiveKind::Combine { with, range: Participants::All, .. } => *of_all
                    .get_or_insert_with(|| {
                        self.combine(with, &values, |_| true).unwrap_or_default()
                    }),
                CollectiveKind::Combine { with, range, identity, .. } => {
                    self.spend(values.len() as u64)?;
                    let cluster = match range {
                        Participants::Cluster(size) => thread.get(size).bits.max(1),
                        _ => 1,
                    };
                    let takes_part = |other: u64| match range {
                        Participants::Inclusive => other <= own,
                        Participants::Exclusive => other < own,
                        _ => other / cluster == own / cluster,
                    };
                    self.combine(with, &values, takes_part).unwrap_or(thread.get(identity))
                }
                CollectiveKind::Barrier => continue,
            };
            self.record.trace.note_shared(thread.number, values.iter().map(|(_, cell)| cell.event));
            thread.set(to, Cell::flawed(result.bits, result.flaw));
        }
        Ok(())
    }

    fn combine(
        &mut self,
        with: Combiner,
        values: &[(u64, Cell)],
        takes_part: impl Fn(u64) -> bool,
    ) -> Option<Cell> {
        let cells = values.iter().filter(|&&(index, _)| takes_part(index)).map(|&(_, cell)| cell);
        cells
            .reduce(|a, b| Cell::flawed(self.combine_two(with, a.bits, b.bits), a.flaw.max(b.flaw)))
    }

    fn combine_two(&mut self, with: Combiner, a: u64, b: u64) -> u64 {
        match with {
            Combiner::Int(op, width) => {
                let (bits, _) = integer::evaluate(op, width, a, b);
                bits
            }
            Combiner::Float(op, format) => {
                let operands = [a, b, b].map(|bits| float::to_f64(format, bits));
                let bits = float::from_f64(format, float::evaluate(op, format, false, operands));
                // The order of the operands is open.
                let freedom = Freedom::INEXACT | Freedom::ZERO_SIGN;
                if self.chooser.varies() {
                    self.chooser.other_float(bits, format, freedom)
                } else {
                    bits
                }
            }
        }
    }
}

fn read(values: &[(u64, Cell)], source: Cell, site: SiteId) -> Cell {
    match values.binary_search_by_key(&source.bits, |&(index, _)| index) {
        Ok(found) => values[found].1.with(source.flaw),
        Err(_) => Cell::flawed(0, Flaw::new(FlawKind::InactiveLane, site)),
    }
}

//! Tries a function on made-up inputs, and goes on from those that reach new code.

use std::sync::Arc;

use fastrand::Rng;
use spirv_lens_base::Cancel;

use super::coverage::Coverage;
use super::judge::Judge;
use super::{Dropped, Finding, Pair, Verdict};
use crate::code::Side;
use crate::input::{Constants, Input, Launch, Maker, Signature, pick};
use crate::machine::{Cause, Limits};

/// What one run may use of memory, in bytes.
const MEMORY: u64 = 8 << 20;
/// How many inputs in a row may prove nothing.
const PATIENCE: u32 = 400;

/// How long to look. Steps are counted and time is not, so that a result is the same everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// It ends when so many runs have counted.
    pub runs: u32,
    /// Or when both sides together have taken so many steps.
    pub steps: u64,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub struct Verification {
    /// Those that have counted.
    pub runs: u32,
    /// Of the IR's function and of those that it can call.
    pub instructions: u64,
    /// How many of them a run that counted has executed.
    pub reached: u64,
    pub finding: Option<Finding>,
    /// The most telling reason for which a run has not counted.
    pub dropped: Option<Dropped>,
    pub steps: u64,
}

struct Search<'a> {
    judge: Judge<'a>,
    budget: Budget,
    random: Rng,
    constants: Arc<Constants>,
    signature: Arc<Signature>,
    coverage: Coverage<'a>,
    runs: u32,
    /// Each reason with how often it was one.
    drops: Vec<(Dropped, u32)>,
}

impl Verification {
    pub fn verdict(&self) -> Verdict {
        match &self.finding {
            Some(finding) => finding.difference.verdict(),
            None if self.runs > 0 => Verdict::Agrees,
            None => Verdict::NotRun,
        }
    }
}

pub fn verify(pair: &Pair, budget: Budget, cancel: &Cancel) -> Verification {
    let instructions = pair.ir.instruction_count();
    if !pair.has_one_signature() {
        return Verification {
            runs: 0,
            instructions,
            reached: 0,
            finding: None,
            dropped: Some(Dropped::OtherSignature),
            steps: 0,
        };
    }
    let mut search = Search {
        judge: Judge::new(
            pair,
            Limits { steps: first_limit(pair).min(budget.steps / 2), memory: MEMORY },
            cancel,
        ),
        budget,
        random: Rng::with_seed(budget.seed),
        constants: Constants::of(&pair.ir),
        signature: Signature::of(&pair.ir),
        coverage: Coverage::new(&pair.ir),
        runs: 0,
        drops: Vec::new(),
    };
    let finding = search.find();
    let reached = search.coverage.reached();
    let dropped =
        search.drops.into_iter().max_by_key(|(reason, count)| (is_unmodelled(reason), *count));
    Verification {
        runs: search.runs,
        instructions,
        reached,
        finding,
        dropped: dropped.map(|(reason, _)| reason),
        steps: search.judge.spent,
    }
}

/// Enough for a few rounds of each loop. A made-up count can be billions, and should end soon.
fn first_limit(pair: &Pair) -> u64 {
    let invocations = pair.ir.group_size.map_or(4, |size| {
        size.into_iter().fold(1, |all: u64, each| all.saturating_mul(each.into()))
    });
    pair.ir.size().saturating_mul(invocations).saturating_mul(16).saturating_add(10_000)
}

fn is_unmodelled(reason: &Dropped) -> bool {
    matches!(reason, Dropped::Stops(_, stop) if matches!(stop.cause, Cause::Unmodelled(_)))
}

impl Search<'_> {
    /// The first difference, or else the first value that SPIR-V leaves open.
    fn find(&mut self) -> Option<Finding> {
        let mut open = None;
        let mut fruitless = 0;
        while self.runs < self.budget.runs
            && self.judge.spent < self.budget.steps
            && fruitless < PATIENCE
        {
            if self.judge.cancel.is_cancelled() {
                break;
            }
            let mut input = self.next_input();
            let trial = self.judge.trial(&mut input);
            let is_new = self.coverage.add(&input, &trial.counts, trial.result.is_ok());
            let takes_nothing = !self.judge.pair.ir.tables.uses_builtins
                && input.buffers().iter().all(|buffer| buffer.extent() == 0);
            match trial.result {
                Ok(difference) => {
                    self.runs += 1;
                    fruitless = 0;
                    let finding = difference.map(|difference| Finding {
                        input,
                        difference,
                        fuses: self.judge.fuses,
                        limits: self.judge.limits,
                    });
                    if finding.as_ref().is_some_and(|finding| finding.difference.open.is_none()) {
                        return finding;
                    }
                    open = open.or(finding);
                    if takes_nothing {
                        break;
                    }
                }
                Err(reason) => {
                    fruitless += if self.runs == 0 && is_unmodelled(&reason) { 8 } else { 1 };
                    self.note_drop(reason, is_new);
                }
            }
        }
        open
    }

    fn note_drop(&mut self, reason: Dropped, has_got_further: bool) {
        let is_out_of_steps = |reason: &Dropped| matches!(reason, Dropped::Stops(Side::Ir, stop) if matches!(stop.cause, Cause::OutOfSteps(_)));
        if is_out_of_steps(&reason) {
            if self.runs == 0 || has_got_further {
                self.judge.limits.steps = (self.judge.limits.steps * 2).min(self.budget.steps / 2);
            }
            // The last limit is the one to tell.
            if let Some((known, _)) =
                self.drops.iter_mut().find(|(known, _)| is_out_of_steps(known))
            {
                *known = reason.clone();
            }
        }
        match self.drops.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, count)) => *count += 1,
            None => self.drops.push((reason, 1)),
        }
    }

    fn next_input(&mut self) -> Input {
        let mut maker = Maker::new(self.random.u64(..), self.constants.clone());
        let derived = match self.random.u8(..8) {
            0 | 1 => {
                self.coverage.aimed(&mut self.random).or_else(|| self.varied_input(&mut maker))
            }
            2 | 3 => self.varied_input(&mut maker),
            _ => None,
        };
        let mut input = derived.unwrap_or_else(|| Input::new(self.launch()));
        input.signature = Some(self.signature.clone());
        input.maker = Some(maker);
        input
    }

    /// One that was promising, with some other values.
    fn varied_input(&mut self, maker: &mut Maker) -> Option<Input> {
        let mut input = self.coverage.any_promising(&mut self.random)?.clone();
        if self.random.u8(..8) == 0 {
            input.launch = self.launch();
        }
        let count: usize = input.buffers().iter().map(|buffer| buffer.data.len()).sum();
        self.judge.spent += count as u64;
        let one_in = (count as u32 / pick(&mut self.random, &[1, 2, 4, 16])).max(2);
        for buffer in input.buffers_mut() {
            // Sizes and flags are in small buffers, and decide most.
            let one_in = if buffer.data.len() <= 4 { one_in.min(4) } else { one_in };
            if self.random.u8(..6) == 0 {
                buffer.data.clear();
            }
            for datum in buffer.data.values_mut() {
                if self.random.u32(..one_in) == 0 {
                    datum.bits = maker.changed(datum.scalar, datum.bits);
                }
            }
        }
        Some(input)
    }

    /// Whether so many inputs have been tried in vain that the small launches may be the reason.
    fn has_only_failed(&self) -> bool {
        self.runs == 0 && self.drops.iter().map(|(_, count)| count).sum::<u32>() >= 32
    }

    fn launch(&mut self) -> Launch {
        const GROUPS: [[u32; 3]; 8] = [
            [1, 1, 1],
            [1, 1, 1],
            [1, 1, 1],
            [1, 1, 1],
            [2, 1, 1],
            [3, 1, 1],
            [2, 2, 1],
            [1, 2, 2],
        ];
        const SIZES: [[u32; 3]; 12] = [
            [1, 1, 1],
            [1, 1, 1],
            [1, 1, 1],
            [2, 1, 1],
            [2, 1, 1],
            [3, 1, 1],
            [4, 1, 1],
            [4, 1, 1],
            [8, 1, 1],
            [2, 2, 1],
            [3, 2, 2],
            [32, 1, 1],
        ];
        // A kernel that fills a tile of local memory is defined only with the size of that tile.
        const USUAL_SIZES: [[u32; 3]; 6] =
            [[16, 1, 1], [64, 1, 1], [128, 1, 1], [256, 1, 1], [8, 8, 1], [16, 16, 1]];
        let ir = &self.judge.pair.ir;
        let mut launch = Launch::default();
        if ir.tables.uses_builtins {
            launch.groups = pick(&mut self.random, &GROUPS);
            launch.group_size = pick(&mut self.random, &SIZES);
            if self.has_only_failed() && self.random.bool() {
                launch.group_size = pick(&mut self.random, &USUAL_SIZES);
            }
        }
        if ir.tables.uses_subgroups {
            launch.subgroup_size = pick(&mut self.random, &[4, 8, 32]);
        }
        launch.group_size = ir.group_size.unwrap_or(launch.group_size);
        launch
    }
}

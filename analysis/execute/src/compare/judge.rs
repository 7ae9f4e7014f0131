//! Runs both sides on one input, and decides whether a difference counts.
//!
//! The two sides share their arithmetic, so they nearly always agree to the bit. Where they do not,
//! the IR is run again with other choices for all that it leaves open. A difference counts only if it
//! is far larger than what those choices do.

use spirv_lens_base::Cancel;

use super::differences::{Outcomes, is_same};
use super::{Difference, Dropped, Pair, Symptom};
use crate::arithmetic::float;
use crate::code::{Program, Scalar, Side};
use crate::input::Input;
use crate::machine::{self, Cause, Choices, Limits, Outcome, Settings};

const VARIATIONS: u32 = 10;
/// How many times further than any variation a float has to be off.
const MARGIN: f64 = 8.0;
/// What setting up a run costs, in steps.
const OVERHEAD: u64 = 150;

pub(super) struct Judge<'a> {
    pub pair: &'a Pair,
    pub limits: Limits,
    pub cancel: &'a Cancel,
    /// Whether the IR's multiply-adds are fused. It follows what the SPIR-V turns out to do.
    pub fuses: bool,
    /// The steps of all runs so far.
    pub spent: u64,
}

pub(super) struct Trial {
    pub result: Result<Option<Difference>, Dropped>,
    /// How often the IR has passed each probe.
    pub counts: Vec<u32>,
}

/// A difference, with how far the IR's own value has moved in the variations so far.
struct Suspect {
    difference: Difference,
    spread: f64,
}

impl<'a> Judge<'a> {
    pub fn new(pair: &'a Pair, limits: Limits, cancel: &'a Cancel) -> Self {
        Self { pair, limits, cancel, fuses: pair.spirv.tables.fuses, spent: 0 }
    }

    pub fn trial(&mut self, input: &mut Input) -> Trial {
        let mut ir = self.run_ir(input, 0, false);
        let result = match &ir.record.stop {
            Some(stop) => Err(Dropped::Stops(Side::Ir, stop.clone())),
            None => {
                let mut spirv = self.run_spirv(input, &ir, false);
                self.decide(input, &mut ir, &mut spirv)
            }
        };
        Trial { result, counts: ir.record.counts }
    }

    pub fn run_ir(&mut self, input: &mut Input, variation: u32, keeps_going: bool) -> Outcome {
        let choices = Choices { fuses: self.fuses, variation };
        self.run(
            &self.pair.ir,
            input,
            Settings { limits: self.limits, choices, keeps_going, cancel: self.cancel },
        )
    }

    /// It may take many times the steps of the IR, so that only an endless loop runs out of them.
    pub fn run_spirv(&mut self, input: &mut Input, ir: &Outcome, keeps_going: bool) -> Outcome {
        let mut limits = Limits { memory: self.limits.memory * 4, ..self.limits };
        if ir.record.stop.is_none() {
            limits.steps = 100_000
                + 50 * ir.record.steps
                + 4 * self.pair.spirv.size() * input.launch.invocations();
        }
        let settings =
            Settings { limits, choices: Choices::default(), keeps_going, cancel: self.cancel };
        self.run(&self.pair.spirv, input, settings)
    }

    fn run(&mut self, program: &Program, input: &mut Input, settings: Settings) -> Outcome {
        let outcome = machine::run(program, input, settings);
        self.spent += outcome.record.steps + OVERHEAD;
        outcome
    }

    /// The IR has to have run to its end. Its outcome is replaced if it agrees when rounded otherwise.
    pub fn decide(
        &mut self,
        input: &mut Input,
        ir: &mut Outcome,
        spirv: &mut Outcome,
    ) -> Result<Option<Difference>, Dropped> {
        if let Some(stop) = &spirv.record.stop
            && !stop.cause.is_undefined_behaviour()
            && !matches!(stop.cause, Cause::OutOfSteps(_) | Cause::TooFar(_))
        {
            return Err(Dropped::Stops(Side::Spirv, stop.clone()));
        }
        let differences = Outcomes { pair: self.pair, input, ir, spirv }.differences();
        if differences.is_empty() {
            return Ok(None);
        }
        if self.pair.ir.tables.may_fuse {
            self.fuses = !self.fuses;
            let mut other = self.run_ir(input, 0, false);
            if other.record.stop.is_none()
                && (Outcomes { pair: self.pair, input, ir: &mut other, spirv })
                    .differences()
                    .is_empty()
            {
                *ir = other;
                return Ok(None);
            }
            self.fuses = !self.fuses;
        }
        self.confirm(input, ir, differences)
    }

    fn confirm(
        &mut self,
        input: &mut Input,
        plain: &Outcome,
        differences: Vec<Difference>,
    ) -> Result<Option<Difference>, Dropped> {
        let mut suspects: Vec<Suspect> =
            differences.into_iter().map(|difference| Suspect { difference, spread: 0.0 }).collect();
        for variation in 1..=VARIATIONS {
            let mut varied = self.run_ir(input, variation, false);
            if varied.record.stop.is_some() || varied.record.counts != plain.record.counts {
                return Err(Dropped::Unstable);
            }
            suspects.retain_mut(|suspect| suspect.withstands(&mut varied, input));
            if suspects.is_empty() {
                break;
            }
        }
        Ok(suspects.into_iter().next().map(|suspect| suspect.difference))
    }
}

impl Suspect {
    /// Whether it is still a difference, given another outcome that the IR may have.
    fn withstands(&mut self, varied: &mut Outcome, input: &mut Input) -> bool {
        let (location, ir, spirv) = match &self.difference.symptom {
            Some(Symptom::Value { location, ir, spirv, .. }) => (*location, *ir, *spirv),
            Some(Symptom::Prints { call, ir, .. }) => {
                return varied.record.printed.get(*call).map_or("", |printed| &printed.text) == ir;
            }
            _ => return true,
        };
        let Some(other) = location.read(varied, input).filter(|cell| cell.flaw.is_none()) else {
            return false;
        };
        if is_same(location.scalar, ir, other.bits) {
            return true;
        }
        let Scalar::Float(format) = location.scalar else { return false };
        let [wanted, other, got] = [ir, other.bits, spirv].map(|bits| float::to_f64(format, bits));
        if !wanted.is_finite() || !other.is_finite() {
            return false;
        }
        self.spread = self.spread.max((other - wanted).abs());
        if self.difference.open.is_some() {
            return self.spread * MARGIN <= wanted.abs();
        }
        if !got.is_finite() {
            // Another formula can overflow where this one does not, but only near the end of the range.
            let largest = float::to_f64(format, float::infinity(format) - 1);
            return wanted.abs() + self.spread * MARGIN < largest.sqrt();
        }
        (got - wanted).abs() > self.spread * MARGIN
    }
}

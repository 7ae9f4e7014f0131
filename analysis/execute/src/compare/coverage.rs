//! What the runs have reached, and inputs that are aimed at what they have not.

use fastrand::Rng;

use crate::arithmetic::mask;
use crate::code::{Fork, Program};
use crate::input::{Input, pick};

pub(super) struct Coverage<'a> {
    program: &'a Program,
    /// For each probe, whether a run that counted has passed it.
    is_covered: Vec<bool>,
    /// For each probe, the latest of the promising inputs that has passed it.
    reached_by: Vec<Option<usize>>,
    /// The inputs that have reached something new.
    promising: Vec<Input>,
}

impl<'a> Coverage<'a> {
    pub fn new(program: &'a Program) -> Self {
        let probes = program.tables.probes.len();
        Self {
            program,
            is_covered: vec![false; probes],
            reached_by: vec![None; probes],
            promising: Vec::new(),
        }
    }

    /// Takes in a run, and tells whether it has got anywhere new. One that has not counted may still
    /// be a step toward one that does.
    pub fn add(&mut self, input: &Input, counts: &[u32], has_counted: bool) -> bool {
        let passed = || (0..counts.len()).filter(|&probe| counts[probe] > 0);
        let is_new = |probe: usize| {
            self.reached_by[probe].is_none() || (has_counted && !self.is_covered[probe])
        };
        if !passed().any(is_new) {
            return false;
        }
        for probe in passed() {
            self.reached_by[probe] = Some(self.promising.len());
            self.is_covered[probe] |= has_counted;
        }
        self.promising.push(input.clone());
        true
    }

    /// The instructions that a run which counted has executed.
    pub fn reached(&self) -> u64 {
        let blocks = self.program.tables.probes.iter().zip(&self.is_covered);
        blocks.filter(|&(_, &is_covered)| is_covered).map(|(&size, _)| u64::from(size)).sum()
    }

    pub fn any_promising(&self, random: &mut Rng) -> Option<&Input> {
        self.promising.get(random.u32(..self.promising.len().max(1) as u32) as usize)
    }

    /// An input that gets to a fork of which no run has taken one way, with one of its values made
    /// the constant that decides there, or one next to that.
    pub fn aimed(&self, random: &mut Rng) -> Option<Input> {
        let is_open = |fork: &&Fork| {
            self.reached_by[fork.edge as usize].is_none()
                && self.reached_by[fork.block as usize].is_some()
        };
        let open: Vec<&Fork> = self.program.tables.forks.iter().filter(is_open).collect();
        if open.is_empty() {
            return None;
        }
        let fork = pick(random, &open);
        let mut input = self.promising[self.reached_by[fork.block as usize]?].clone();
        let data = input.buffers_mut().iter_mut().flat_map(|buffer| buffer.data.values_mut());
        let mut candidates: Vec<_> = data.filter(|datum| datum.scalar == fork.scalar).collect();
        let chosen = random.u32(..candidates.len().max(1) as u32) as usize;
        // Next to the float 0 are a subnormal and a NaN, which a shader must not get.
        let has_neighbours = !fork.scalar.is_float() || fork.constant != 0;
        let nudge = if has_neighbours { pick(random, &[0, 0, 1, -1]) } else { 0 };
        candidates.get_mut(chosen)?.bits =
            fork.constant.wrapping_add_signed(nudge) & mask(fork.scalar.bits() as u8);
        Some(input)
    }
}

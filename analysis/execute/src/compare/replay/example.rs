//! An input for a person to follow: small numbers, that reach much of the code in few steps.

use std::cmp::Reverse;

use spirv_lens_base::Cancel;

use crate::code::Program;
use crate::input::{Input, Launch, Maker};
use crate::machine::{self, Choices, Limits, Settings};

const ATTEMPTS: u64 = 48;
const LIMITS: Limits = Limits { steps: 300_000, memory: 4 << 20 };
/// Enough to show that invocations differ.
const GROUP_SIZE: [u32; 3] = [4, 1, 1];
/// A loop that has gone round so often has shown that it is one.
const ROUNDS: u32 = 3;

/// What it does not have yet is made up in the same way when it is read.
pub fn example(program: &Program, cancel: &Cancel) -> Input {
    let mut launch = Launch::default();
    let usual = if program.tables.uses_builtins { GROUP_SIZE } else { launch.group_size };
    launch.group_size = program.group_size.unwrap_or(usual);

    let attempt = |seed| {
        let mut input = Input::new(launch);
        input.maker = Some(Maker::for_people(seed));
        let choices = Choices { fuses: true, variation: 0 };
        let settings = Settings { limits: LIMITS, choices, keeps_going: false, cancel };
        let record = machine::run(program, &mut input, settings).record;
        let is_clean = record.stop.is_none() && record.race.is_none();
        let most_rounds = ROUNDS * launch.invocations() as u32;
        let blocks = record.counts.iter().zip(&program.tables.probes);
        let reached: u32 = blocks.filter(|(count, _)| **count > 0).map(|(_, size)| size).sum();
        let rounds: u32 = record.counts.iter().map(|&count| count.min(most_rounds)).sum();
        ((is_clean, reached, rounds, Reverse(record.steps)), input)
    };
    let best = (0..ATTEMPTS).map(attempt).max_by_key(|(merit, _)| *merit);
    best.map(|(_, input)| input).unwrap_or_default()
}

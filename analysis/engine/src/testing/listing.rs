//! SPIR-V as a RUN line has printed it, and how its lines belong to the rows of a diff.

use spirv_lens_backend::testing::{Mismatch, MismatchKind};
use spirv_lens_spirv::asm::words;

use super::outcome::TestOutcome;
use crate::views::Diff;

/// An opcode has several names, as `OpSDot` and `OpSDotKHR`, which start alike.
const SAME_IN_EACH_NAME: usize = 6;
/// How many wrong operands an opcode without any likeness counts for.
const WEIGHT_OF_OPCODE: f64 = 3.0;
/// A line that is further from a pattern, as a share of all that could differ, is not near it.
const FURTHEST: f64 = 0.5;

/// The patterns for the end of a line, and for that of one which ends in a space.
pub(super) const END: &str = "{{$}}";
pub(super) const END_AFTER_SPACE: &str = "{{ *$}}";

/// The lines of a text that are instructions.
pub(crate) struct Listing<'a> {
    pub instructions: Vec<Listed<'a>>,
}

pub(crate) struct Listed<'a> {
    /// From 1.
    pub line: u32,
    pub result: Option<&'a str>,
    pub opcode: &'a str,
    pub operands: Vec<&'a str>,
    /// llc leaves one after some instructions.
    pub ends_in_space: bool,
}

impl<'a> Listing<'a> {
    pub fn of(text: &'a str) -> Self {
        let listed =
            (1..).zip(text.lines()).filter_map(|(number, line)| Listed::read(number, line));
        Self { instructions: listed.collect() }
    }

    pub fn is_a_module(&self) -> bool {
        self.instructions.first().is_some_and(|first| first.opcode == "OpCapability")
    }

    /// Whether it has the instructions of the diff's output, one for one.
    pub fn is_output_of(&self, diff: &Diff) -> bool {
        let Some(output) = &diff.output else { return false };
        let start = |name: &str| name.chars().take(SAME_IN_EACH_NAME).collect::<String>();
        output.instructions.len() == self.instructions.len()
            && output.instructions.iter().zip(&self.instructions).all(|(instruction, listed)| {
                let number = listed.result.and_then(|id| id.strip_prefix('%')?.parse::<u32>().ok());
                start(&instruction.opcode_name()) == start(listed.opcode)
                    && number
                        .is_none_or(|number| instruction.result.is_some_and(|id| id.0 == number))
            })
    }

    /// The row for a line of the text, in a diff that it is the output of.
    pub fn row(&self, line: u32, diff: &Diff) -> Option<usize> {
        let index = self.instructions.binary_search_by_key(&line, |listed| listed.line).ok()?;
        diff.rows.binary_search_by_key(&index, |row| row.index).ok()
    }

    pub fn opcode_on(&self, line: u32) -> Option<&'a str> {
        Some(self.instructions.iter().find(|listed| listed.line == line)?.opcode)
    }
}

impl<'a> Listed<'a> {
    fn read(number: u32, line: &'a str) -> Option<Self> {
        let all: Vec<&str> = words(line).map(|word| &line[word]).collect();
        let (result, rest) = match &all[..] {
            [result, "=", rest @ ..] => (Some(*result), rest),
            rest => (None, rest),
        };
        let (opcode, operands) = rest.split_first()?;
        is_opcode(opcode).then(|| Self {
            line: number,
            result,
            opcode,
            operands: operands.to_vec(),
            ends_in_space: line.ends_with([' ', '\t']),
        })
    }

    /// From 0 for an instruction that the words of a pattern describe, to 1.
    fn distance(&self, opcode: &str, operands: &[&str]) -> f64 {
        let likeness = strsim::normalized_levenshtein(&opcode[2..], &self.opcode[2..]);
        let (mut wrong, mut compared) = ((1.0 - likeness) * WEIGHT_OF_OPCODE, WEIGHT_OF_OPCODE);
        for (index, wanted) in operands.iter().enumerate() {
            let is_open = wanted.contains("[[") || wanted.contains("{{");
            let fits = self.operands.get(index).is_some_and(|operand| is_open || operand == wanted);
            wrong += f64::from(!fits);
            compared += 1.0;
        }
        wrong / compared
    }
}

fn is_opcode(word: &str) -> bool {
    word.strip_prefix("Op").is_some_and(|name| {
        name.starts_with(char::is_uppercase)
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// The line of the output that a mismatch is about. `pattern` has its captures filled in.
///
/// FileCheck's own guess compares letters, and looks only a little way ahead. Ours compares
/// instructions, and also finds one that comes too early.
pub(crate) fn nearest_line(listing: &Listing, pattern: &str, mismatch: &Mismatch) -> Option<u32> {
    let pattern = pattern.trim_end_matches(END).trim_end_matches(END_AFTER_SPACE);
    let words: Vec<&str> = pattern.split_whitespace().collect();
    let opcode = words.iter().position(|word| is_opcode(word));
    let Some(at) =
        opcode.filter(|_| mismatch.kind == MismatchKind::NotFound && listing.is_a_module())
    else {
        return mismatch.nearest;
    };
    let mut nearest = None;
    for listed in &listing.instructions {
        let is_too_early = mismatch.start.is_some_and(|start| listed.line <= start);
        let rank = (listed.distance(words[at], &words[at + 1..]), is_too_early);
        if rank.0 <= FURTHEST && nearest.is_none_or(|(best, _)| rank < best) {
            nearest = Some((rank, listed.line));
        }
    }
    nearest.map(|(_, line)| line).or(mismatch.nearest)
}

/// Gives each row the lines of the checks that have matched it.
pub(crate) fn link_checks(mut diff: Diff, outcome: Option<&TestOutcome>) -> Diff {
    for (_, search, lines_before) in outcome.into_iter().flat_map(TestOutcome::searches) {
        let listing = Listing::of(&search.input);
        if !listing.is_output_of(&diff) {
            continue;
        }
        for found in &search.found.matches {
            let Some(row) = listing.row(found.input_line, &diff) else { continue };
            let line = lines_before + found.check_line;
            if !diff.rows[row].checks.contains(&line) {
                diff.rows[row].checks.push(line);
            }
        }
    }
    diff
}

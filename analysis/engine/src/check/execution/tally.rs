//! Says what running both sides has compared, and what it has not.

use std::fmt;

use spirv_lens_base::{abbreviate, counted, printable};
use spirv_lens_execute::Verdict;

use super::FunctionVerdict;

/// The sums over many functions.
#[derive(Debug, Default)]
pub struct Tally {
    agreeing: usize,
    differing: usize,
    undefined: usize,
    not_run: usize,
    runs: usize,
    instructions: u64,
    reached: u64,
    /// The first function that was not run, and why.
    example: Option<String>,
}

impl Tally {
    pub fn of<'a>(verdicts: impl IntoIterator<Item = &'a FunctionVerdict>) -> Self {
        let mut tally = Self::default();
        tally.add(verdicts);
        tally
    }

    pub fn add<'a>(&mut self, verdicts: impl IntoIterator<Item = &'a FunctionVerdict>) {
        for each in verdicts {
            match each.verdict {
                Verdict::Agrees => self.agreeing += 1,
                Verdict::Differs => self.differing += 1,
                Verdict::Undefined => self.undefined += 1,
                Verdict::NotRun => {
                    self.not_run += 1;
                    let reason = each.reason.as_deref().unwrap_or_default();
                    self.example.get_or_insert_with(|| {
                        format!("in @{}, {reason}", abbreviate(&each.function, 60))
                    });
                    continue;
                }
            }
            self.runs += each.runs as usize;
            self.instructions += each.instructions;
            self.reached += each.reached;
        }
    }

    /// How many functions have each verdict.
    pub fn totals(&self) -> String {
        let Self { agreeing, differing, undefined, not_run, .. } = self;
        let all = counted(self.compared() + not_run, "function");
        format!(
            "{all}: {agreeing} agreeing, {differing} differing, {undefined} undefined, {not_run} not run."
        )
    }

    /// For a status line, as in "ran 2 of 3 functions". `None` if there is no function.
    pub fn in_short(&self) -> Option<String> {
        let compared = self.compared();
        let all = counted(compared + self.not_run, "function");
        match (compared, self.not_run) {
            (0, 0) => None,
            (_, 0) => Some(format!("ran {all}")),
            _ => Some(format!("ran {compared} of {all}")),
        }
    }

    fn compared(&self) -> usize {
        self.agreeing + self.differing + self.undefined
    }
}

/// The sentences that follow the count of errors, each after a space.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compared = self.compared();
        if compared > 0 {
            let share = 100 * self.reached / self.instructions.max(1);
            let (functions, inputs) = (counted(compared, "function"), counted(self.runs, "input"));
            write!(
                f,
                " Ran {functions} beside the SPIR-V on {inputs}, reaching {share}% of the IR."
            )?;
        }
        match (&self.example, self.not_run) {
            (Some(example), 1) => write!(f, " Did not run 1 function: {}.", printable(example)),
            (Some(_), count) => {
                write!(f, " Did not run {count} functions; `spirv-lens verify` says why.")
            }
            (None, _) => Ok(()),
        }
    }
}

impl FunctionVerdict {
    /// A sentence or two on this function alone.
    pub fn describe(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or_default();
        let reach = format!(
            "{}, reaching {} of {}",
            counted(self.runs as usize, "run"),
            self.reached,
            counted(self.instructions as usize, "instruction")
        );
        match self.verdict {
            Verdict::Agrees if reason.is_empty() => format!("Its SPIR-V agrees in {reach}."),
            Verdict::Agrees => format!("Its SPIR-V agrees in {reach}; {reason}."),
            Verdict::Differs => format!("Its SPIR-V differs: {reason}."),
            Verdict::Undefined => format!("Its SPIR-V leaves a result open: {reason}."),
            Verdict::NotRun => format!("It is not compared with its SPIR-V: {reason}."),
        }
    }
}

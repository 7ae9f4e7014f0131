//! What running both sides has shown: for each function, and in all.

use std::fmt;
use std::io::{self, Write};

use spirv_lens_base::{abbreviate, counted, printable};
use spirv_lens_engine::{Document, FunctionVerdict, Verdict};

use super::{snippets, stdout, style};

pub fn print(file: &str, document: &Document, verdicts: &[FunctionVerdict]) -> io::Result<()> {
    let mut out = stdout();
    if verdicts.is_empty() {
        writeln!(out, "{}: it defines no function", printable(file))?;
    }
    for each in verdicts {
        let colour = match each.verdict {
            Verdict::Agrees => style::GOOD,
            Verdict::Differs => style::ERROR,
            Verdict::Undefined | Verdict::NotRun => style::WARNING,
        };
        write!(
            out,
            "{colour}{:9}{colour:#} {} @{}",
            each.verdict.name(),
            printable(file),
            printable(&each.function)
        )?;
        if each.runs > 0 {
            write!(
                out,
                ": {}, reaching {} of {}",
                counted(each.runs as usize, "run"),
                each.reached,
                counted(each.instructions as usize, "instruction")
            )?;
        }
        writeln!(out)?;
        if let (Some(reason), None) = (&each.reason, &each.diagnostic) {
            writeln!(out, "{:9} {}", "", printable(reason))?;
        }
    }
    out.flush()?;
    let diagnostics: Vec<_> = verdicts.iter().filter_map(|each| each.diagnostic.clone()).collect();
    snippets::print(file, document, &diagnostics)
}

/// The sums over many functions.
#[derive(Default)]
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

    pub fn print_totals(&self) -> io::Result<()> {
        let Self { agreeing, differing, undefined, not_run, .. } = self;
        let all = counted(agreeing + differing + undefined + not_run, "function");
        writeln!(
            anstream::stdout(),
            "{all}: {agreeing} agreeing, {differing} differing, {undefined} undefined, {not_run} not run."
        )
    }
}

/// The sentences that follow the count of errors, each after a space.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compared = self.agreeing + self.differing + self.undefined;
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

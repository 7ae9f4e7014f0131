//! What running both sides has shown for each function.

use std::io::{self, Write};

use spirv_lens_base::{counted, printable};
use spirv_lens_engine::{Document, FunctionVerdict, Verdict, readable_name};

use super::{snippets, stdout, style};

pub fn print(file: &str, document: &Document, verdicts: &[FunctionVerdict]) -> io::Result<()> {
    let mut out = stdout();
    if verdicts.is_empty() {
        writeln!(out, "{}: it defines no function", printable(file))?;
    }
    for each in verdicts {
        let colour = colour(each.verdict);
        let name = readable_name(&each.function).unwrap_or(format!("@{}", each.function));
        write!(
            out,
            "{colour}{:9}{colour:#} {} {}",
            each.verdict.name(),
            printable(file),
            printable(&name)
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

pub fn colour(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Agrees => style::GOOD,
        Verdict::Differs => style::ERROR,
        Verdict::Undefined | Verdict::NotRun => style::WARNING,
    }
}

//! What one run has left behind: the buffers, what was printed, and the verdict.

use std::io::{self, Write};

use spirv_lens_base::{counted, printable};
use spirv_lens_engine::run::{Cause, Ending, Outcome, Side, spell_sizes};
use spirv_lens_engine::{Document, Verdict, readable_name};

use super::buffers::{Grid, side_name};
use super::{snippets, stdout, style, verdicts};

const DEFAULT_WIDTH: usize = 100;
const MOST_CHOICES: usize = 50;

pub fn print(file: &str, document: &Document, outcome: &Outcome, all: bool) -> io::Result<()> {
    let mut out = stdout();
    let width = style::terminal_width().unwrap_or(DEFAULT_WIDTH);
    heading(&mut out, outcome)?;
    for buffer in &outcome.buffers {
        Grid::new(buffer, outcome, width).print(&mut out, all)?;
    }
    printed(&mut out, outcome)?;
    writeln!(out)?;
    out.flush()?;
    snippets::print(file, document, outcome.diagnostic.as_slice())?;
    verdict(&mut out, outcome, width)?;
    out.flush()
}

/// What the user could have named, below an error.
pub fn choices(heading: &str, choices: &[String]) -> io::Result<()> {
    let mut out = anstream::stderr();
    writeln!(out, "{heading}")?;
    for choice in choices.iter().take(MOST_CHOICES) {
        match readable_name(choice) {
            Some(name) => writeln!(out, "  {} ({})", printable(&name), printable(choice))?,
            None => writeln!(out, "  {}", printable(choice))?,
        }
    }
    if choices.len() > MOST_CHOICES {
        writeln!(out, "  and {} more", choices.len() - MOST_CHOICES)?;
    }
    Ok(())
}

fn heading(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    let amount = |sizes: [u32; 3], noun: &str| {
        let ending = if sizes == [1; 3] { "" } else { "s" };
        format!("{} {noun}{ending}", spell_sizes(sizes).replace(',', "x"))
    };
    let groups = amount(outcome.launch.groups, "group");
    let size = amount(outcome.launch.group_size, "invocation");
    let name = readable_name(&outcome.function).unwrap_or(outcome.function.clone());
    let (bold, function) = (style::HEADING, printable(&name));
    writeln!(out, "{bold}{function}{bold:#}, in {groups} of {size}\n")
}

fn printed(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    let texts: Vec<(Side, &str)> =
        outcome.endings().map(|(side, ending)| (side, ending.printed.as_str())).collect();
    if texts.iter().all(|(_, text)| text.is_empty()) {
        return Ok(());
    }
    let blocks = match texts[..] {
        [(_, ir), (_, spirv)] if ir == spirv => vec![("both sides".to_owned(), ir)],
        _ => texts.iter().map(|&(side, text)| (format!("the {}", side_name(side)), text)).collect(),
    };
    for (who, text) in blocks {
        let (bold, nothing) = (style::HEADING, if text.is_empty() { " nothing" } else { "" });
        writeln!(out, "{bold}printed by {who}{bold:#}:{nothing}")?;
        for line in text.split_terminator('\n') {
            writeln!(out, "  {}", printable(line))?;
        }
    }
    Ok(())
}

fn verdict(out: &mut impl Write, outcome: &Outcome, width: usize) -> io::Result<()> {
    let wrapped = |text: &str, indent: usize| {
        let spaces = " ".repeat(indent);
        let options =
            textwrap::Options::new(width).initial_indent(&spaces).subsequent_indent(&spaces);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&printable(text), options).trim_start().to_owned()
    };
    for (side, ending) in outcome.endings() {
        let mut sentences = Vec::new();
        sentences.extend(ending.passed.as_ref().map(|passed| format!("{passed}, and goes on")));
        sentences.push(match &ending.stop {
            Some(stop) => stop.clone(),
            None => format!("{side} ends after {}", counted(ending.steps as usize, "step")),
        });
        let colour = if ending.is_clean() { style::DIM } else { style::WARNING };
        for sentence in sentences {
            writeln!(out, "{colour}{}{colour:#}", wrapped(&sentence, 0))?;
        }
    }
    let name = outcome.verdict.name();
    let is_out_of_steps =
        |(_, ending): (Side, &Ending)| matches!(ending.cause, Some(Cause::OutOfSteps(_)));
    let summary = match (outcome.verdict, &outcome.obstacle) {
        (_, Some(obstacle)) => obstacle,
        (Verdict::Agrees, _) => "on this input, the SPIR-V does what the IR does",
        (Verdict::Differs, _) => "on this input, the SPIR-V does not do what the IR does",
        (Verdict::Undefined, _) => "on this input, the IR has a value where SPIR-V leaves it open",
        (Verdict::NotRun, _) if outcome.ir.as_ref().is_some_and(Ending::is_undefined) => {
            "the IR is undefined on this input, so the SPIR-V may do anything"
        }
        (Verdict::NotRun, _) if outcome.endings().any(is_out_of_steps) => {
            "nothing was compared; --steps raises the budget"
        }
        (Verdict::NotRun, _) => "nothing was compared",
    };
    let colour = verdicts::colour(outcome.verdict);
    writeln!(out, "{colour}{name}{colour:#}: {}", wrapped(summary, name.len() + 2))
}

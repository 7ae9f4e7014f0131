//! The steps of a function through the backend, each as a diff.

use std::io::{self, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::{LineChange, Passes, Step, StepLine};

use super::style::{self, DIM, ERROR, GOOD, HEADING, REMOVED};

/// Unchanged lines around each change.
const CONTEXT: usize = 2;
const WIDEST_PROSE: usize = 100;

/// With a `line`, only what is for that line, and only the steps that change that.
pub fn print(passes: &Passes, line: Option<u32>) -> io::Result<()> {
    let mut out = super::stdout();
    writeln!(
        out,
        "{HEADING}{}{HEADING:#}  {DIM}{}{DIM:#}\n",
        printable(&passes.function),
        passes.backend
    )?;
    for step in &passes.steps {
        let lines: Vec<&StepLine> =
            step.lines.iter().filter(|each| line.is_none() || each.line == line).collect();
        if !step.is_diff() || lines.iter().any(|each| each.change != LineChange::Kept) {
            print_step(&mut out, step, &lines)?;
        }
    }
    out.flush()
}

fn print_step(out: &mut impl Write, step: &Step, lines: &[&StepLine]) -> io::Result<()> {
    writeln!(
        out,
        "{HEADING}{}{HEADING:#}  {DIM}{}{DIM:#}",
        printable(&step.title),
        printable(&step.name)
    )?;
    let called = step
        .intrinsics
        .iter()
        .filter(|(name, _)| lines.iter().any(|line| line.text.contains(name)));
    let width = style::terminal_width().map_or(WIDEST_PROSE, |width| width.min(WIDEST_PROSE));
    for sentence in step
        .explanation
        .map(str::to_owned)
        .into_iter()
        .chain(called.map(|(name, sentence)| format!("{name}: {sentence}")))
    {
        writeln!(
            out,
            "{DIM}{}{DIM:#}",
            textwrap::fill(
                &sentence,
                textwrap::Options::new(width).initial_indent("  ").subsequent_indent("  ")
            )
        )?;
    }
    if let Some(failure) = &step.failure {
        return writeln!(out, "  {ERROR}fails here:{ERROR:#} {}\n", printable(failure));
    }
    let is_shown = |index: usize| {
        !step.is_diff()
            || lines[index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1)]
                .iter()
                .any(|each| each.change != LineChange::Kept)
    };
    for (index, line) in lines.iter().enumerate() {
        let (mark, colour) = match line.change {
            LineChange::Kept => (' ', anstyle::Style::new()),
            LineChange::Added => ('+', GOOD),
            LineChange::Removed => ('-', REMOVED),
        };
        if is_shown(index) {
            writeln!(
                out,
                "{DIM}{:>6}{DIM:#} {colour}{mark} {}{colour:#}",
                line.line.map(|line| line.to_string()).unwrap_or_default(),
                printable(&line.text)
            )?;
        } else if index == 0 || is_shown(index - 1) {
            writeln!(out, "{DIM}{:>6}{DIM:#}", "…")?;
        }
    }
    writeln!(
        out,
        "{}",
        if lines.is_empty() { "  Nothing here is known to be for the line.\n" } else { "" }
    )
}

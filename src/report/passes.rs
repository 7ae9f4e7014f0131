//! The steps of a function through the backend, each as a diff.

use std::io::{self, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::{LineChange, Passes, Step, StepLine, readable_name};

use super::style::{self, DIM, ERROR, GOOD, HEADING, REMOVED};

/// Unchanged lines around each change.
const CONTEXT: usize = 2;
const WIDEST_PROSE: usize = 100;

/// With a `line`, only the instructions that come from it, and only the steps that change those.
pub fn print(passes: &Passes, line: Option<u32>, is_raw: bool) -> io::Result<()> {
    let mut out = super::stdout();
    let function = readable_name(&passes.function).unwrap_or(passes.function.clone());
    let function = printable(&function);
    writeln!(out, "{HEADING}{function}{HEADING:#}  {DIM}{}{DIM:#}\n", passes.backend)?;
    for step in &passes.steps {
        let mut lines = Vec::new();
        for code in step.lines.iter().filter(|code| line.is_none() || code.line == line) {
            let text = if is_raw { code.text.clone() } else { step.readable(code).into_owned() };
            lines.push(StepLine { text, ..*code });
        }
        if !step.is_diff() || has_change(&lines) {
            print_step(&mut out, step, &lines)?;
        }
    }
    out.flush()
}

fn print_step(out: &mut impl Write, step: &Step, lines: &[StepLine]) -> io::Result<()> {
    let title = printable(&step.title);
    writeln!(out, "{HEADING}{title}{HEADING:#}  {DIM}{}{DIM:#}", printable(&step.name))?;
    if let Some(explanation) = step.explanation {
        print_prose(out, explanation)?;
    }
    // With `--line`, the calls of an intrinsic may all be left out.
    let in_sight = Step::intrinsics_called_by(lines);
    for intrinsic @ (name, purpose) in &step.intrinsics {
        if in_sight.contains(intrinsic) {
            print_prose(out, &format!("{name}: {purpose}"))?;
        }
    }
    if let Some(failure) = &step.failure {
        writeln!(out, "  {ERROR}fails here:{ERROR:#} {}", printable(failure))?;
    } else if lines.is_empty() && !step.lines.is_empty() {
        writeln!(out, "  Nothing here is known to be for the line.")?;
    } else if step.is_diff() {
        print_changes(out, lines)?;
    } else {
        for line in lines {
            print_line(out, line)?;
        }
    }
    writeln!(out)
}

fn print_prose(out: &mut impl Write, prose: &str) -> io::Result<()> {
    let width = style::terminal_width().unwrap_or(WIDEST_PROSE).min(WIDEST_PROSE);
    let layout = textwrap::Options::new(width).initial_indent("  ").subsequent_indent("  ");
    writeln!(out, "{DIM}{}{DIM:#}", textwrap::fill(prose, layout))
}

/// The changed lines with their context, and one `…` for each run of lines between them.
fn print_changes(out: &mut impl Write, lines: &[StepLine]) -> io::Result<()> {
    let mut is_in_gap = false;
    for (index, line) in lines.iter().enumerate() {
        let nearby = index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1);
        if has_change(&lines[nearby]) {
            print_line(out, line)?;
            is_in_gap = false;
        } else if !is_in_gap {
            writeln!(out, "{DIM}{:>6}{DIM:#}", "…")?;
            is_in_gap = true;
        }
    }
    Ok(())
}

fn print_line(out: &mut impl Write, line: &StepLine) -> io::Result<()> {
    let (mark, colour) = match line.change {
        LineChange::Kept => (' ', anstyle::Style::new()),
        LineChange::Added => ('+', GOOD),
        LineChange::Removed => ('-', REMOVED),
    };
    let number = style::line_number(line.line);
    writeln!(out, "{DIM}{number:>6}{DIM:#} {colour}{mark} {}{colour:#}", printable(&line.text))
}

fn has_change(lines: &[StepLine]) -> bool {
    lines.iter().any(|line| line.change != LineChange::Kept)
}

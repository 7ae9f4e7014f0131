//! The values of a buffer in rows. Where the two sides differ, a row has a line for each.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::Style;
use spirv_lens_base::{counted, printable};
use spirv_lens_engine::Verdict;
use spirv_lens_engine::run::{Buffer, Outcome, Side};

use super::style;

/// Of a long buffer, so many rows are shown that the run has changed, beside all that differ.
const CHANGED_ROWS: usize = 8;
const FIRST_ROWS: usize = 2;
const MOST_IN_A_ROW: usize = 16;
/// Between two columns.
const GAP: usize = 2;

pub struct Grid<'a> {
    buffer: &'a Buffer,
    /// Those that have the buffer.
    sides: Vec<Side>,
    /// Whether both sides have run.
    is_pair: bool,
    verdict: Verdict,
    /// The columns that a value takes, and those that the index of a row takes.
    cell: usize,
    margin: usize,
    per_row: usize,
}

pub fn side_name(side: Side) -> &'static str {
    if side == Side::Ir { "IR" } else { "SPIR-V" }
}

impl<'a> Grid<'a> {
    pub fn new(buffer: &'a Buffer, outcome: &Outcome, width: usize) -> Self {
        let mut sides = vec![Side::Ir, Side::Spirv];
        sides.retain(|&side| buffer.bytes(side).is_some());
        let (is_pair, verdict) = (outcome.endings().count() == 2, outcome.verdict);
        let mut grid = Self { buffer, sides, is_pair, verdict, cell: 1, margin: 0, per_row: 1 };
        for index in buffer.distinct_values() {
            for &side in &grid.sides {
                grid.cell = grid.cell.max(style::width(&buffer.spell(side, index)));
            }
        }
        let fields = buffer.values_per_element();
        grid.fit(width, format!("[{}]", buffer.value_count().saturating_sub(1) / fields).len());
        if !grid.per_row.is_multiple_of(fields) {
            grid.fit(width, grid.margin + format!(".{}", fields - 1).len());
            grid.per_row = grid.per_row.min(fields - 1);
        }
        grid
    }

    /// A row has a round number of whole elements, or else a round part of one.
    fn fit(&mut self, width: usize, margin: usize) {
        let label = if self.is_pair { GAP + side_name(Side::Spirv).len() } else { 0 };
        let room = width.saturating_sub(GAP + margin + label) / (GAP + self.cell);
        let (room, fields) = (room.clamp(1, MOST_IN_A_ROW), self.buffer.values_per_element());
        self.per_row =
            if fields <= room { fields << (room / fields).ilog2() } else { 1 << room.ilog2() };
        self.margin = margin;
    }

    /// An element that is too long for a row starts a new one.
    fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        let (count, per_row) = (self.buffer.value_count(), self.per_row);
        let block = per_row.max(self.buffer.values_per_element());
        (0..count).step_by(block).flat_map(move |first| {
            let end = count.min(first + block);
            (first..end).step_by(per_row).map(move |start| start..end.min(start + per_row))
        })
    }

    pub fn print(&self, out: &mut impl Write, all: bool) -> io::Result<()> {
        let (buffer, count) = (self.buffer, self.buffer.value_count());
        let (bold, cyan) = (style::HEADING, style::TYPE);
        write!(out, "{bold}{}{bold:#}: ", printable(&buffer.title))?;
        write!(out, "{cyan}{}{cyan:#}", printable(&self.type_name()))?;
        if count == 1
            && let Some(&side) = self.sides.first()
            && self.is_alike(0..1)
        {
            let value = buffer.spell(side, 0);
            return writeln!(out, " = {}{}", printable(&value), self.remarks());
        }
        writeln!(out, "{}", self.remarks())?;

        let is_compared = matches!(self.verdict, Verdict::Differs | Verdict::Undefined);
        let (mut changed, mut left_out) = (0, Vec::new());
        for (number, row) in self.rows().enumerate() {
            let is_changed = changed < CHANGED_ROWS && buffer.is_changed(row.clone());
            changed += usize::from(is_changed);
            let is_shown = all
                || number < FIRST_ROWS
                || row.end == count
                || is_changed
                || (is_compared && self.differences(row.clone()) > 0);
            if !is_shown {
                left_out.push(row);
                continue;
            }
            self.print_gap(out, &left_out)?;
            left_out.clear();
            self.print_row(out, row)?;
        }
        Ok(())
    }

    fn type_name(&self) -> String {
        let size = counted(self.buffer.size(), "byte");
        match (&self.buffer.type_name, self.buffer.element_count()) {
            (None, _) => size,
            (Some(name), Some(0 | 1)) => name.clone(),
            (Some(name), Some(count)) => format!("{count} x {name}"),
            (Some(name), None) => format!("{size} of {name}"),
        }
    }

    /// Each after a comma.
    fn remarks(&self) -> String {
        let (buffer, count) = (self.buffer, self.buffer.value_count());
        let mut remarks = Vec::new();
        if count == 0 {
            remarks.push(if buffer.is_given { "empty" } else { "not used" }.to_owned());
        } else if buffer.is_given && !buffer.is_known {
            remarks.push("not used".to_owned());
        } else if !buffer.is_changed(0..count) {
            if !buffer.is_given {
                remarks.push("not given".to_owned());
            }
            if !buffer.is_by_value {
                remarks.push("unchanged".to_owned());
            }
        }
        if let (&[only], true) = (&self.sides[..], self.is_pair) {
            remarks.push(format!("only in {only}"));
        }
        if buffer.has_padding {
            remarks.push("shown with its padding".to_owned());
        }
        let mut text: String = remarks.iter().map(|remark| format!(", {remark}")).collect();
        if let differences @ 1.. = self.differences(0..count) {
            let (colour, _) = self.mark();
            let verb = if differences == 1 { "differs" } else { "differ" };
            let excuse = if self.verdict == Verdict::Agrees { " as far as allowed" } else { "" };
            text +=
                &format!(", {colour}{} {verb}{excuse}{colour:#}", counted(differences, "value"));
        }
        text
    }

    fn differences(&self, values: Range<usize>) -> usize {
        values.filter(|&index| self.buffer.differs(index)).count()
    }

    /// Whether one line can stand for both sides.
    fn is_alike(&self, mut values: Range<usize>) -> bool {
        let buffer = self.buffer;
        self.sides.len() < 2
            || values.all(|index| {
                !buffer.differs(index)
                    && buffer.spell(Side::Ir, index) == buffer.spell(Side::Spirv, index)
            })
    }

    /// What is put under a value that differs. It is no fault unless the verdict says so.
    fn mark(&self) -> (Style, &'static str) {
        if self.verdict == Verdict::Differs { (style::ERROR, "^") } else { (style::WARNING, "~") }
    }

    fn print_gap(&self, out: &mut impl Write, rows: &[Range<usize>]) -> io::Result<()> {
        let [first, .., last] = rows else {
            return rows.iter().try_for_each(|row| self.print_row(out, row.clone()));
        };
        let (dim, values) = (style::DIM, first.start..last.end);
        let state = match self.differences(values.clone()) {
            0 if !self.buffer.is_changed(values.clone()) => ", unchanged".to_owned(),
            0 if self.sides.len() == 2 => ", no difference".to_owned(),
            0 => String::new(),
            differences => format!(", {differences} not the same"),
        };
        writeln!(
            out,
            "  {dim}… {}{state} (--all shows them){dim:#}",
            counted(values.len(), "value")
        )
    }

    fn print_row(&self, out: &mut impl Write, row: Range<usize>) -> io::Result<()> {
        let Self { buffer, cell, margin, .. } = *self;
        let fields = buffer.values_per_element();
        let mut place = match row.start % fields {
            0 => format!("[{}]", row.start / fields),
            field => format!("[{}].{field}", row.start / fields),
        };
        let is_alike = self.is_alike(row.clone());
        let (dim, (colour, mark)) = (style::DIM, self.mark());
        let label = |name: &str| if self.is_pair { format!("  {name:6}") } else { String::new() };
        for &side in self.sides.iter().take(if is_alike { 1 } else { 2 }) {
            let name = if is_alike && self.sides.len() == 2 { "both" } else { side_name(side) };
            write!(out, "  {dim}{place:margin$}{}{dim:#}", label(name))?;
            for index in row.clone() {
                let colour = if buffer.differs(index) { colour } else { Style::new() };
                write!(
                    out,
                    "  {colour}{:>cell$}{colour:#}",
                    printable(&buffer.spell(side, index))
                )?;
            }
            writeln!(out)?;
            place.clear();
        }
        if self.differences(row.clone()) == 0 {
            return Ok(());
        }
        let mut marks = format!("  {place:margin$}{}", label(""));
        for index in row {
            let length = style::width(&buffer.spell(Side::Spirv, index));
            let underline = mark.repeat(if buffer.differs(index) { length } else { 0 });
            marks += &format!("  {underline:>cell$}");
        }
        writeln!(out, "{colour}{}{colour:#}", marks.trim_end())
    }
}

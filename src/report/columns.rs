//! A diff as aligned columns: the source if there is one, the IR, and the SPIR-V.

use std::io::{self, Write};

use spirv_lens_base::printable;
use spirv_lens_engine::{
    Diff, Document, LineOrigins, Origin, Section, SectionKind, SourceLine, highlight_ir,
    highlight_source, highlight_spirv,
};

use super::cell::{self, Cell};
use super::style::{self, DIM, HEADING};

/// The IR's column when no terminal says how much room there is.
const WIDEST_IR: usize = 72;
const WIDEST_SOURCE: usize = 56;
/// In a terminal with fewer columns, a source line stands above its IR.
const ROOM_FOR_THREE: usize = 150;
const NARROWEST_COLUMN: usize = 20;
/// The space after the line number, and the bar between the columns with its two spaces.
const SEPARATORS_WIDTH: usize = 4;
const LEGEND: &str = "~ marks an instruction whose line is inferred: the backend gave it none.";

pub fn print(file: &str, document: &Document, diff: &Diff, raw_ids: bool) -> io::Result<()> {
    let mut out = super::stdout();
    let file = printable(file);
    let Diff { backend, invocation, .. } = diff;
    writeln!(out, "{HEADING}{file}{HEADING:#}  {DIM}{backend}: {invocation}{DIM:#}\n")?;
    if diff.rows.is_empty() {
        writeln!(out, "{backend} wrote no SPIR-V.\n")?;
        return out.flush();
    }
    let origins = &diff.line_origins(document);
    let widths = Widths::of(document, diff, origins);
    let table = Table { document, diff, origins, raw_ids, widths };
    for section in &diff.sections {
        if !section.pairs.is_empty() {
            table.print_section(&mut out, section)?;
        }
    }
    if diff.rows.iter().any(|row| row.origin == Origin::Inferred) {
        writeln!(out, "{DIM}{LEGEND}{DIM:#}\n")?;
    }
    for caveat in &origins.caveats {
        writeln!(out, "{DIM}Note that {}.{DIM:#}\n", printable(caveat))?;
    }
    out.flush()
}

struct Table<'a> {
    document: &'a Document,
    diff: &'a Diff,
    origins: &'a LineOrigins,
    raw_ids: bool,
    widths: Widths,
}

impl Table<'_> {
    fn print_section(&self, out: &mut impl Write, section: &Section) -> io::Result<()> {
        writeln!(out, "{HEADING}{}{HEADING:#}", printable(&section.kind.title()))?;
        let (mut previous, mut previous_source) = (None, None);
        for pair in &section.pairs {
            // A line that several pairs in a row share is shown with the first.
            let line = if pair.line == previous { None } else { pair.line };
            previous = pair.line;
            let ir = self.ir_cells(line, &section.kind);
            let mut source = Vec::new();
            if let Some(origin) = line.and_then(|line| self.origins.of(line))
                && section.kind != SectionKind::Module
                && previous_source.replace(origin) != Some(origin)
            {
                source = self.source_cells(origin);
            }
            if self.widths.source.is_none() {
                for cell in source.drain(..) {
                    writeln!(out, "{}", cell.text)?;
                }
            }
            self.print_side_by_side(out, line, [&source, &ir], &self.spirv_cells(&pair.rows))?;
        }
        writeln!(out)
    }

    fn source_cells(&self, origin: SourceLine) -> Vec<Cell> {
        let text = source_text(self.origins, origin);
        let whole_row = self.widths.ir.saturating_add(self.widths.spirv);
        cell::wrap(&text, &highlight_source(&text), self.widths.source.unwrap_or(whole_row))
    }

    fn ir_cells(&self, line: Option<u32>, section: &SectionKind) -> Vec<Cell> {
        let ir = line.map(|line| self.document.pane_text(line)).unwrap_or_default();
        let ir = printable(ir.trim_end());
        if matches!(section, SectionKind::Function(_)) {
            cell::wrap(&ir, &highlight_ir(&ir), self.widths.ir)
        } else {
            // Here the line is only the first that needs the instruction, so a hint of it will do.
            vec![cell::shortened(ir.trim_start(), self.widths.ir)]
        }
    }

    /// Each with the mark that stands between it and the IR.
    fn spirv_cells(&self, rows: &[usize]) -> Vec<(char, Cell)> {
        let mut cells = Vec::new();
        for &index in rows {
            let row = &self.diff.rows[index];
            let text = printable(if self.raw_ids { &row.text } else { &row.readable });
            let mark = if row.origin == Origin::Inferred { '~' } else { '│' };
            for cell in cell::wrap(&text, &highlight_spirv(&text), self.widths.spirv) {
                cells.push((mark, cell));
            }
        }
        cells
    }

    fn print_side_by_side(
        &self,
        out: &mut impl Write,
        line: Option<u32>,
        [source, ir]: [&[Cell]; 2],
        spirv: &[(char, Cell)],
    ) -> io::Result<()> {
        let blank = Cell::default();
        for index in 0..source.len().max(ir.len()).max(spirv.len()) {
            if let Some(width) = self.widths.source {
                write!(
                    out,
                    "{} {DIM}│{DIM:#} ",
                    source.get(index).unwrap_or(&blank).padded(width)
                )?;
            }
            let number = if index == 0 { style::line_number(line) } else { String::new() };
            write!(out, "{DIM}{number:>width$}{DIM:#} ", width = self.widths.number)?;
            write!(out, "{} ", ir.get(index).unwrap_or(&blank).padded(self.widths.ir))?;
            match spirv.get(index) {
                Some((mark, cell)) => writeln!(out, "{DIM}{mark}{DIM:#} {}", cell.text)?,
                None => writeln!(out, "{DIM}│{DIM:#}")?,
            }
        }
        Ok(())
    }
}

/// The line with its number.
fn source_text(origins: &LineOrigins, origin: SourceLine) -> String {
    printable(&format!("{:>3} {}", origins.label(origin), origins.text(origin).trim())).into_owned()
}

struct Widths {
    /// `None` if the source has no column.
    source: Option<usize>,
    number: usize,
    ir: usize,
    spirv: usize,
}

impl Widths {
    /// In a terminal the IR gets at most half of the room. Elsewhere the SPIR-V is never wrapped.
    fn of(document: &Document, diff: &Diff, origins: &LineOrigins) -> Self {
        let mut last_line = 1;
        let mut longest_ir = 0;
        let mut longest_source = None;
        let pairs = diff.sections.iter().flat_map(|section| &section.pairs);
        for line in pairs.filter_map(|pair| pair.line) {
            last_line = last_line.max(line);
            longest_ir = longest_ir.max(style::width(&document.pane_text(line)));
            let source = origins.of(line).map(|it| style::width(&source_text(origins, it)));
            longest_source = longest_source.max(source);
        }
        let number = last_line.to_string().len();
        let Some(terminal) = style::terminal_width() else {
            let ir = longest_ir.clamp(NARROWEST_COLUMN, WIDEST_IR);
            let source = longest_source.map(|it| it.clamp(NARROWEST_COLUMN, WIDEST_SOURCE));
            return Self { source, number, ir, spirv: usize::MAX };
        };
        let mut room = terminal.saturating_sub(number + SEPARATORS_WIDTH);
        let mut source = None;
        if let Some(longest) = longest_source
            && terminal >= ROOM_FOR_THREE
        {
            let width = longest.clamp(NARROWEST_COLUMN, room * 3 / 10);
            room -= width + SEPARATORS_WIDTH - 1;
            source = Some(width);
        }
        let ir = longest_ir.min(room / 2).max(NARROWEST_COLUMN);
        let spirv = room.saturating_sub(ir).max(NARROWEST_COLUMN);
        Self { source, number, ir, spirv }
    }
}

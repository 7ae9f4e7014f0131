//! A diff as two aligned columns.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstyle::Style;
use spirv_lens_base::Span;
use spirv_lens_engine::{
    Diff, Document, Highlight, Origin, Pair, SectionKind, highlight_ir, highlight_spirv,
};
use unicode_width::UnicodeWidthChar;

use super::style::{self, DIM, HEADING, printable};

/// The IR's column when no terminal says how much room there is.
const WIDEST_IR: usize = 72;
const NARROWEST_COLUMN: usize = 20;
/// What a wrapped line is indented by.
const HANG: &str = "      ";

pub fn print(file: &str, document: &Document, diff: &Diff, raw_ids: bool) -> io::Result<()> {
    let mut out = super::stdout();
    writeln!(
        out,
        "{HEADING}{}{HEADING:#}  {DIM}{}: {}{DIM:#}\n",
        printable(file),
        diff.backend,
        diff.invocation
    )?;
    if diff.rows.is_empty() {
        writeln!(out, "{} wrote no SPIR-V.\n", diff.backend)?;
        return out.flush();
    }
    let table = Table::new(document, diff, raw_ids);
    for section in diff.sections.iter().filter(|section| !section.pairs.is_empty()) {
        writeln!(out, "{HEADING}{}{HEADING:#}", printable(&section.kind.title()))?;
        let mut previous = None;
        for pair in &section.pairs {
            let is_cause = !matches!(section.kind, SectionKind::Function(_));
            table.print_pair(
                &mut out,
                pair,
                pair.line.filter(|_| pair.line != previous),
                is_cause,
            )?;
            previous = pair.line;
        }
        writeln!(out)?;
    }
    if diff.rows.iter().any(|row| row.origin == Origin::Inferred) {
        writeln!(
            out,
            "{DIM}~ marks an instruction whose line is inferred: the backend gave it none.{DIM:#}\n"
        )?;
    }
    out.flush()
}

struct Table<'a> {
    document: &'a Document,
    diff: &'a Diff,
    raw_ids: bool,
    number_width: usize,
    ir_width: usize,
    spirv_width: usize,
}

/// Text with colours, and the columns that it takes.
#[derive(Default)]
struct Cell {
    text: String,
    width: usize,
}

impl<'a> Table<'a> {
    fn new(document: &'a Document, diff: &'a Diff, raw_ids: bool) -> Self {
        let lines =
            || diff.sections.iter().flat_map(|section| &section.pairs).filter_map(|pair| pair.line);
        let number_width = lines().max().unwrap_or(1).to_string().len();
        let room = style::terminal_width().map(|width| width.saturating_sub(number_width + 4));
        let longest =
            lines().map(|line| style::width(&document.text().line_text(line))).max().unwrap_or(0);
        let ir_width = longest.min(room.map_or(WIDEST_IR, |room| room / 2)).max(NARROWEST_COLUMN);
        let spirv_width =
            room.map_or(usize::MAX, |room| room.saturating_sub(ir_width).max(NARROWEST_COLUMN));
        Self { document, diff, raw_ids, number_width, ir_width, spirv_width }
    }

    fn print_pair(
        &self,
        out: &mut impl Write,
        pair: &Pair,
        line: Option<u32>,
        is_cause: bool,
    ) -> io::Result<()> {
        let ir = line.map(|line| self.document.text().line_text(line)).unwrap_or_default();
        let ir = printable(ir.trim_end());
        let left = if is_cause {
            vec![shortened(ir.trim_start(), self.ir_width)]
        } else {
            wrap(&ir, &highlight_ir(&ir), self.ir_width)
        };
        let mut right = Vec::new();
        for row in pair.rows.iter().map(|&row| &self.diff.rows[row]) {
            let text = printable(if self.raw_ids { &row.text } else { &row.readable });
            let mark = if row.origin == Origin::Inferred { '~' } else { '│' };
            right.extend(
                wrap(&text, &highlight_spirv(&text), self.spirv_width)
                    .into_iter()
                    .map(|cell| (mark, cell)),
            );
        }
        let blank = Cell::default();
        for index in 0..left.len().max(right.len()) {
            let number =
                line.filter(|_| index == 0).map(|line| line.to_string()).unwrap_or_default();
            let ir = left.get(index).unwrap_or(&blank);
            let padding = self.ir_width.saturating_sub(ir.width);
            write!(
                out,
                "{DIM}{number:>width$}{DIM:#} {}{:padding$} ",
                ir.text,
                "",
                width = self.number_width
            )?;
            match right.get(index) {
                Some((mark, spirv)) => writeln!(out, "{DIM}{mark}{DIM:#} {}", spirv.text)?,
                None => writeln!(out, "{DIM}│{DIM:#}")?,
            }
        }
        Ok(())
    }
}

/// The start of `text`, dimmed.
fn shortened(text: &str, width: usize) -> Cell {
    let kept = if fitting(text, width) == text.len() {
        text.to_owned()
    } else {
        format!("{}…", &text[..fitting(text, width - 1)])
    };
    Cell { width: style::width(&kept), text: format!("{DIM}{kept}{DIM:#}") }
}

/// How many bytes of `text` fit in `width` columns.
fn fitting(text: &str, width: usize) -> usize {
    let mut used = 0;
    let overflows = |&(_, character): &(usize, char)| {
        used += character.width().unwrap_or(0);
        used > width
    };
    text.char_indices().find(overflows).map_or(text.len(), |(end, _)| end)
}

/// Colours `text` and breaks it into lines of at most `width` columns, at spaces where it can.
fn wrap(text: &str, highlights: &[(Span, Highlight)], width: usize) -> Vec<Cell> {
    let (mut cells, mut start) = (Vec::new(), 0);
    while start < text.len() || cells.is_empty() {
        let indent = if cells.is_empty() { "" } else { HANG };
        let rest = &text[start..];
        let mut length = fitting(rest, width - indent.len());
        if length < rest.len() && !rest[length..].starts_with(' ') {
            length = rest[..length]
                .rfind(' ')
                .filter(|&space| !rest[..space].trim().is_empty())
                .unwrap_or(length);
        }
        let span = Span::from(start..start + length);
        cells.push(Cell {
            text: format!("{indent}{}", coloured(text, span, highlights)),
            width: indent.len() + style::width(&text[span]),
        });
        start = text.len() - rest[length..].trim_start().len();
    }
    cells
}

fn coloured(text: &str, span: Span, highlights: &[(Span, Highlight)]) -> String {
    let (mut coloured, mut at) = (String::new(), span.start);
    let mut paint = |end: u32, style: Style| {
        let end = end.clamp(at, span.end);
        write!(coloured, "{style}{}{style:#}", &text[Span::new(at, end)])
            .expect("writing to a string cannot fail");
        at = end;
    };
    let first = highlights.partition_point(|(part, _)| part.end <= span.start);
    for &(part, highlight) in
        highlights[first..].iter().take_while(|(part, _)| part.start < span.end)
    {
        paint(part.start, Style::new());
        paint(part.end, style::of(highlight));
    }
    paint(span.end, Style::new());
    coloured
}

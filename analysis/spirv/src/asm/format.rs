//! Lays assembly out as spirv-dis does. Only white space changes.

use spirv_lens_base::{LINE_BREAKS, Span, split_lines};

use super::instruction::Inst;
use super::lexer::{self, BYTE_ORDER_MARK};
use super::module::Assembly;

/// The column, from 0, at which spirv-dis puts each opcode.
const OPCODE_COLUMN: usize = 15;

/// One instruction to a line, with its opcode in one column. Comments stay where they are, and so
/// do single blank lines.
pub fn format(module: &Assembly, line_break: &str) -> String {
    let text = module.text();
    let mut printer = Printer { out: String::with_capacity(text.len()), line_break };
    let mut at = 0;
    for instruction in module.instructions() {
        printer.gap(&text.as_str()[Span::new(at, instruction.span().start)], Next::Instruction);
        printer.instruction(instruction);
        at = instruction.span().end;
    }
    printer.gap(&text[at as usize..], Next::End);
    printer.out
}

/// What follows a gap.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Instruction,
    End,
}

struct Printer<'a> {
    out: String,
    line_break: &'a str,
}

impl Printer<'_> {
    /// The comments and the blank lines between two instructions.
    fn gap(&mut self, gap: &str, next: Next) {
        let mut lines = split_lines(gap).map(str::trim_end).peekable();
        if !self.out.is_empty() {
            self.end_line(lines.next().unwrap_or_default());
        } else if gap.starts_with(BYTE_ORDER_MARK) {
            self.out.push(BYTE_ORDER_MARK);
        }
        let mut follows_blank = false;
        while let Some(line) = lines.next() {
            let line = line.trim_start_matches(BYTE_ORDER_MARK);
            // The gap's last line is the one that the next instruction stands on.
            let has_instruction = lines.peek().is_none() && next == Next::Instruction;
            let has_text = has_instruction || !line.is_empty();
            // Blank lines at the start of the file are dropped.
            if follows_blank && has_text && self.out.ends_with(LINE_BREAKS) {
                self.out += self.line_break;
            }
            if !line.is_empty() {
                self.out.extend([line, self.line_break]);
            }
            follows_blank = line.is_empty();
        }
    }

    /// `comment` may be blank.
    fn end_line(&mut self, comment: &str) {
        let comment = comment.trim();
        if !comment.is_empty() {
            self.out.extend([" ", comment]);
        }
        self.out += self.line_break;
    }

    fn instruction(&mut self, instruction: Inst) {
        let before_opcode = match instruction.result() {
            Some(_) => instruction.name().chars().count() + " = ".len(),
            None => 0,
        };
        self.indent(OPCODE_COLUMN.saturating_sub(before_opcode));
        let text = instruction.text();
        let mut at = 0;
        for word in lexer::words(text) {
            let between = &text[Span::new(at, word.start)];
            for comment in split_lines(between).filter(|line| line.contains(';')) {
                self.end_line(comment);
                self.indent(OPCODE_COLUMN + 1);
            }
            if at > 0 {
                self.out.push(' ');
            }
            self.out += &text[word];
            at = word.end;
        }
    }

    fn indent(&mut self, width: usize) {
        self.out.extend(std::iter::repeat_n(' ', width));
    }
}

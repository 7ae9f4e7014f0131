//! Lays assembly out as spirv-dis does. Only white space changes.

use spirv_lens_base::Span;

use super::{Assembly, Inst, lexer};

/// The column, from 0, at which spirv-dis puts each opcode.
const OPCODE_COLUMN: usize = 15;

/// One instruction to a line, with its opcode in one column. Comments stay where they are, and so
/// do single blank lines.
pub fn format(module: &Assembly, line_break: &str) -> String {
    let text = module.text();
    let mut printer = Printer { out: String::with_capacity(text.len()), line_break };
    let mut at = 0;
    for instruction in module.instructions() {
        printer.gap(&text[at as usize..instruction.span().start as usize], false);
        printer.instruction(instruction);
        at = instruction.span().end;
    }
    printer.gap(&text[at as usize..], true);
    printer.out
}

struct Printer<'a> {
    out: String,
    line_break: &'a str,
}

impl Printer<'_> {
    /// What stands between two instructions.
    fn gap(&mut self, gap: &str, is_last: bool) {
        let mut lines = gap.split('\n').map(str::trim_end);
        if !self.out.is_empty() {
            self.trailing_comment(lines.next().unwrap_or_default());
        } else if gap.starts_with('\u{FEFF}') {
            self.out.push('\u{FEFF}');
        }
        let lines: Vec<&str> = lines.map(|line| line.trim_start_matches('\u{FEFF}')).collect();
        let mut is_apart = false;
        for (index, line) in lines.iter().enumerate() {
            // The last piece is what stands before the next instruction on its own line.
            let is_instruction = index + 1 == lines.len() && !is_last;
            if is_apart && (is_instruction || !line.is_empty()) && self.out.ends_with('\n') {
                self.out += self.line_break;
            }
            is_apart = line.is_empty();
            if !is_apart {
                self.out.extend([line, self.line_break]);
            }
        }
    }

    /// Ends the line.
    fn trailing_comment(&mut self, rest_of_line: &str) {
        if !rest_of_line.trim().is_empty() {
            self.out.extend([" ", rest_of_line.trim()]);
        }
        self.out += self.line_break;
    }

    fn instruction(&mut self, instruction: Inst) {
        let text = instruction.text();
        let before_opcode =
            instruction.result().map_or(0, |_| instruction.name().chars().count() + " = ".len());
        self.out += &" ".repeat(OPCODE_COLUMN.saturating_sub(before_opcode));
        let mut at = 0;
        for word in lexer::words(text) {
            let comments =
                text[Span::new(at, word.start)].lines().filter(|line| line.contains(';'));
            for comment in comments {
                self.trailing_comment(comment);
                self.out += &" ".repeat(OPCODE_COLUMN + 1);
            }
            self.out.extend([if at == 0 { "" } else { " " }, &text[word]]);
            at = word.end;
        }
    }
}

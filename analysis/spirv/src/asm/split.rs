//! Finds where instructions and chunks start, without the grammar. As in spirv-as, an instruction
//! ends where a word starts the next: an opcode, or `%name =`.

use spirv_lens_base::{LINE_BREAKS, Span};

use super::chunk::Key;
use super::lexer;

/// About one in so many instructions outside functions ends a chunk. The hash of its text decides,
/// so that chunks do not depend on how the file was edited.
const RUN_LENGTH: u64 = 256;

/// What will become a chunk. Its spans are those of the whole text.
pub(super) struct Piece {
    /// From the end of the piece before to the end of its last word.
    pub span: Span,
    pub is_function: bool,
    words: Vec<Span>,
    /// The index of each instruction's first word, and then the number of words.
    bounds: Vec<usize>,
}

impl Piece {
    /// The words of each instruction.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = &[Span]> {
        self.bounds.windows(2).map(|pair| &self.words[pair[0]..pair[1]])
    }
}

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let text_of = |word: Option<Span>| word.map_or("", |word| &text[word]);
    let mut splitter = Splitter { text, ..Splitter::default() };
    let mut words = lexer::words(text);
    let mut ahead = [words.next(), words.next(), words.next()];
    while let [Some(word), second, third] = ahead {
        let is_assignment = text[word].starts_with('%') && text_of(second) == "=";
        if is_assignment {
            splitter.start_instruction(text_of(third));
        } else if splitter.starts_instruction(word) {
            splitter.start_instruction(&text[word]);
        }
        splitter.words.push(word);
        ahead = [second, third, words.next()];
    }
    splitter.end_piece();
    splitter.pieces
}

/// The finished pieces, and the one that is being collected.
#[derive(Default)]
struct Splitter<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
    words: Vec<Span>,
    /// The index of each instruction's first word.
    bounds: Vec<usize>,
    in_function: bool,
    last_opcode: &'a str,
}

impl<'a> Splitter<'a> {
    /// Whether `word` starts an instruction that has no result.
    fn starts_instruction(&self, word: Span) -> bool {
        let previous = match self.last_instruction() {
            [] => return true,
            [_, equals] if &self.text[*equals] == "=" => return false,
            [.., previous] => previous,
        };
        if lexer::is_opcode(&self.text[word]) {
            return true;
        }
        // A raw word can also be an operand, and a stray word after a function is no part of it.
        // For these two the line decides.
        let may_start = self.text[word].starts_with('!') || self.last_opcode == "OpFunctionEnd";
        may_start && self.text[Span::new(previous.end, word.start)].contains(LINE_BREAKS)
    }

    fn start_instruction(&mut self, opcode: &'a str) {
        let starts_function = opcode == "OpFunction";
        if starts_function || self.is_piece_complete() {
            self.end_piece();
            self.in_function = starts_function;
        }
        self.last_opcode = opcode;
        self.bounds.push(self.words.len());
    }

    fn is_piece_complete(&self) -> bool {
        if self.in_function {
            return self.last_opcode == "OpFunctionEnd";
        }
        let words = self.last_instruction();
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        Key::of(&self.text[Span::new(first.start, last.end)]).is_one_in(RUN_LENGTH)
    }

    /// The words that the last instruction has so far.
    fn last_instruction(&self) -> &[Span] {
        &self.words[self.bounds.last().copied().unwrap_or(0)..]
    }

    fn end_piece(&mut self) {
        let Some(last) = self.words.last() else { return };
        let start = self.pieces.last().map_or(0, |piece| piece.span.end);
        self.bounds.push(self.words.len());
        // Copies are of the exact size, and leave the buffers for the next piece.
        self.pieces.push(Piece {
            span: Span::new(start, last.end),
            is_function: self.in_function,
            words: self.words.clone(),
            bounds: self.bounds.clone(),
        });
        self.words.clear();
        self.bounds.clear();
    }
}

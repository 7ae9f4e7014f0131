//! Matches the words of one instruction with the grammar.

use spirv_lens_base::{Span, abbreviate};

use super::chunk::{Chunk, Key, Operand, Stored, SyntaxError, Value};
use super::{lexer, literal};
use crate::grammar::{self, Kind, Op, Opcode, Slot};

/// How many characters of a word an error quotes.
const LONGEST_QUOTE: usize = 40;

/// Adds the instruction to `chunk`, with its first syntax error if it has any. `words` are spans of
/// `text`, and there is at least one.
pub(super) fn read_instruction(text: &str, words: &[Span], chunk: &mut Chunk) {
    let span = Span::new(words[0].start, words[words.len() - 1].end);
    let first_word = chunk.operands.len() as u32;
    let mut reader = Reader { text, words, end: Span::at(span.end), chunk, is_sound: true };

    let has_result = reader.result();
    let opcode_span = reader.next_span();
    let opcode = reader.opcode(has_result);
    let has_matched = opcode.and_then(|opcode| reader.operands(opcode)).is_some();
    if !has_matched {
        reader.is_sound = false;
        reader.take_rest();
    }

    let is_sound = reader.is_sound;
    let words = first_word..chunk.operands.len() as u32;
    chunk.instructions.push(Stored { opcode, span, opcode_span, words, has_result, is_sound });
}

/// Each step gives `None` once the rest of the words cannot be matched with the grammar.
struct Reader<'a> {
    text: &'a str,
    /// The words that are still to be read.
    words: &'a [Span],
    /// Where a missing word is reported.
    end: Span,
    chunk: &'a mut Chunk,
    is_sound: bool,
}

impl<'a> Reader<'a> {
    /// Reads `%name =`, and tells whether it was there.
    fn result(&mut self) -> bool {
        let [name, equals, rest @ ..] = self.words else { return false };
        let name = &self.text[*name];
        if !name.starts_with('%') || &self.text[*equals] != "=" {
            return false;
        }
        let index = self.chunk.instructions.len() as u32;
        self.chunk.definitions.entry(Key::of(name)).or_insert(index);
        self.take_by_spelling();
        self.words = rest;
        true
    }

    fn opcode(&mut self, has_result: bool) -> Option<&'static Opcode> {
        let span = self.next_span();
        let word = self.peek();
        if word.starts_with('!') || word.starts_with("OpUnknown(") {
            self.chunk.has_raw_words = true;
        } else if !lexer::is_opcode(word) {
            self.error(span, expected_opcode(word));
            return None;
        }
        self.words = &self.words[1..];
        let opcode = grammar::opcode_named(word.strip_prefix("Op")?)?;
        if has_result && !opcode.has_result() {
            self.error(span, format!("`{word}` gives no result, so it cannot have a name"));
        } else if !has_result && opcode.has_result() {
            self.error(span, format!("`{word}` gives a result, so it needs `%name =` before it"));
        }
        Some(opcode)
    }

    fn operands(&mut self, opcode: &'static Opcode) -> Option<()> {
        self.slots(&opcode.operands)?;
        let Some(&extra) = self.words.first() else { return Some(()) };
        if !self.is_at_raw_word() {
            let found = abbreviate(self.peek(), LONGEST_QUOTE);
            let name = opcode.name;
            self.error(extra, format!("`Op{name}` takes no more operands, found `{found}`"));
        }
        None
    }

    fn slots(&mut self, slots: &'static [Slot]) -> Option<()> {
        for slot in slots.iter().filter(|slot| slot.kind != Kind::Result) {
            if !slot.is_optional || !self.words.is_empty() {
                self.operand(slot, slot.kind)?;
            }
            while slot.repeats && !self.words.is_empty() {
                self.operand(slot, slot.kind)?;
            }
        }
        Some(())
    }

    /// `kind` is that of the slot, or one half of it if the slot takes a pair.
    fn operand(&mut self, slot: &Slot, kind: Kind) -> Option<()> {
        if self.is_at_raw_word() {
            return None;
        }
        let word = self.peek();
        if word.is_empty() {
            return self.mismatch(slot, kind);
        }
        if let Some([first, second]) = kind.halves() {
            self.operand(slot, first)?;
            return self.operand(slot, second);
        }
        if !is_spelled_as(kind, word) {
            return self.mismatch(slot, kind);
        }
        match kind {
            // What the operands are depends on the imported set, which another chunk may name.
            Kind::ExtendedOpcode => {
                self.take_rest();
                Some(())
            }
            Kind::SpecConstantOpcode => self.spec_constant_operation(slot),
            Kind::Enumeration(name) => self.enumerant(name),
            _ => self.take_by_spelling(),
        }
    }

    fn spec_constant_operation(&mut self, slot: &Slot) -> Option<()> {
        match grammar::opcode_named(self.peek()) {
            Some(opcode) if opcode.has_result_type() && opcode.op != Some(Op::SpecConstantOp) => {
                self.take(Value::Opcode(opcode))?;
                self.slots(opcode.slots_after_result()?)
            }
            _ => self.mismatch(slot, Kind::SpecConstantOpcode),
        }
    }

    /// An enumerant or a mask, and then the parameters of each of its parts.
    fn enumerant(&mut self, name: &str) -> Option<()> {
        let enumeration = grammar::enumeration(name)?;
        let word = self.peek();
        if let Some(enumerant) = enumeration.named(word) {
            self.take(Value::Enumerant(enumeration, enumerant.value))?;
            return self.slots(&enumerant.parameters);
        }
        let Some(mask) = enumeration.mask_named(word) else {
            // This is no syntax error here: a rule reports it, and suggests a name.
            self.take(Value::Unknown(enumeration));
            return None;
        };
        self.take(Value::Enumerant(enumeration, mask))?;
        for part in enumeration.parts(mask) {
            self.slots(&part.parameters)?;
        }
        Some(())
    }

    /// The next word, or the empty string.
    fn peek(&self) -> &'a str {
        self.words.first().map_or("", |&span| &self.text[span])
    }

    fn next_span(&self) -> Span {
        self.words.first().copied().unwrap_or(self.end)
    }

    /// From a raw word on, such as `!7`, spirv-as checks nothing more.
    fn is_at_raw_word(&self) -> bool {
        self.peek().starts_with('!')
    }

    fn take_rest(&mut self) {
        while !self.words.is_empty() {
            self.take_by_spelling();
        }
    }

    /// Takes the next word for what it looks like.
    fn take_by_spelling(&mut self) -> Option<()> {
        let span = *self.words.first()?;
        let word = &self.text[span];
        if let Some(name) = word.strip_prefix('%') {
            if !is_id_name(name) {
                let word = abbreviate(word, LONGEST_QUOTE);
                let reason = "an id has only letters, digits and `_`";
                self.error(span, format!("`{word}` is no id: {reason}"));
            }
            self.take(Value::Id(Key::of(word)))
        } else if word.starts_with('"') {
            if lexer::has_open_string(word) {
                self.error(span, "this string has no closing `\"`".to_owned());
            }
            self.take(Value::String)
        } else if literal::is_number(word) {
            self.take(Value::Number)
        } else {
            self.take(Value::Word)
        }
    }

    fn take(&mut self, value: Value) -> Option<()> {
        let span = *self.words.split_off_first()?;
        self.chunk.operands.push(Operand { span, value });
        Some(())
    }

    /// Reports that the next word, or the lack of one, does not fit the slot. Always gives `None`.
    fn mismatch(&mut self, slot: &Slot, kind: Kind) -> Option<()> {
        let wanted = describe(slot, kind);
        let message = match self.peek().split(['\r', '\n']).find(|line| !line.is_empty()) {
            Some(found) => {
                format!("expected {wanted}, found `{}`", abbreviate(found, LONGEST_QUOTE))
            }
            None => format!("expected {wanted} before the end of the instruction"),
        };
        self.error(self.next_span(), message);
        None
    }

    /// Only the first error of an instruction is kept.
    fn error(&mut self, span: Span, message: String) {
        if self.is_sound {
            self.chunk.errors.push(SyntaxError { span, message });
        }
        self.is_sound = false;
    }
}

/// Whether `word` has the form of such an operand. A name may still be unknown.
fn is_spelled_as(kind: Kind, word: &str) -> bool {
    match kind {
        Kind::ResultType | Kind::Result | Kind::Id | Kind::IdOf(_) => word.starts_with('%'),
        Kind::Integer => literal::integer(word).is_some_and(|value| u32::try_from(value).is_ok()),
        Kind::Float | Kind::Number => literal::is_number(word),
        Kind::String => word.starts_with('"'),
        Kind::ExtendedOpcode | Kind::SpecConstantOpcode => !word.starts_with(['%', '"']),
        Kind::Enumeration(_) => {
            // A name may start with a digit, as `2D` does.
            let is_number =
                literal::is_number(word) && !word.bytes().any(|byte| byte.is_ascii_alphabetic());
            !is_number && !word.starts_with(['%', '"'])
        }
        // No one word is a pair.
        Kind::NumberAndId | Kind::IdAndInteger | Kind::IdAndId => false,
    }
}

fn is_id_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn expected_opcode(word: &str) -> String {
    let mut message = "expected an opcode".to_owned();
    if !word.is_empty() {
        message += &format!(", found `{}`", abbreviate(word, LONGEST_QUOTE));
    }
    if word.starts_with('%') && word.contains('=') {
        message += "; `=` needs a space on each side";
    }
    message
}

fn describe(slot: &Slot, kind: Kind) -> String {
    let what = match kind {
        Kind::ResultType => "the id of the result's type".to_owned(),
        Kind::Integer => "an integer from 0 to 2³² − 1".to_owned(),
        Kind::Float | Kind::Number | Kind::NumberAndId => "a number".to_owned(),
        Kind::String => "a string".to_owned(),
        Kind::ExtendedOpcode => "the name of an extended instruction".to_owned(),
        Kind::SpecConstantOpcode => "an opcode without its `Op`".to_owned(),
        Kind::Enumeration(name) => return format!("a name for {name}"),
        _ => "an id".to_owned(),
    };
    if slot.name.is_empty() { what } else { format!("{what} for {}", slot.name) }
}

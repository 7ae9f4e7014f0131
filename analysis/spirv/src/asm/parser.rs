//! Reads instructions by the grammar. As in spirv-as, one ends where a word starts the next: an
//! opcode, or `%name =`.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use spirv_lens_base::{RUN_MARKER, Span, abbreviate};

use super::chunk::{Chunk, Key, Operand, Stored, SyntaxError, Value};
use super::{lexer, literal};
use crate::Op;
use crate::grammar::{self, Kind, Opcode, Slot};

/// One in so many instructions outside functions ends a chunk. Its text decides, so that chunks do
/// not depend on how the file was edited.
const RUN_LENGTH: u64 = 256;
/// Fewer chunks than this are not worth waking other threads for.
const CHUNKS_PER_TASK: usize = 16;

/// The chunks of `text`, and what follows the last instruction.
pub(super) fn parse(text: &str) -> (Vec<Arc<Chunk>>, &str) {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let (mut words, mut heads) = (Vec::<Span>::new(), Vec::<usize>::new());
    let mut in_function = false;
    let mut flush = |words: &mut Vec<Span>, heads: &mut Vec<usize>, is_function: bool| {
        if let Some(last) = words.last() {
            heads.push(words.len());
            pieces.push((Span::new(start, last.end), words.clone(), heads.clone(), is_function));
            start = last.end;
        }
        words.clear();
        heads.clear();
    };
    let mut all = lexer::words(text);
    let mut ahead = [all.next(), all.next(), all.next()];
    let (mut last_opcode, mut previous_end) = ("", 0);
    while let Some(word) = ahead[0] {
        let [first, second, third] = ahead.map(|span| span.map_or("", |span| &text[span]));
        let is_assignment = first.starts_with('%') && second == "=";
        let follows_assignment = heads
            .last()
            .is_some_and(|&head| words.len() == head + 2 && &text[words[head + 1]] == "=");
        let starts_line = || text[Span::new(previous_end, word.start)].contains('\n');
        let starts = lexer::is_opcode(first)
            || first.starts_with('!') && starts_line()
            || last_opcode == "OpFunctionEnd" && starts_line();
        if heads.is_empty() || is_assignment || starts && !follows_assignment {
            let opcode = if is_assignment { third } else { first };
            let ends_run = || {
                heads.last().is_some_and(|&head| {
                    Key::of(&text[Span::new(words[head].start, previous_end)]).is_one_in(RUN_LENGTH)
                })
            };
            if opcode == "OpFunction"
                || if in_function { last_opcode == "OpFunctionEnd" } else { ends_run() }
            {
                flush(&mut words, &mut heads, in_function);
                in_function = opcode == "OpFunction";
            }
            last_opcode = opcode;
            heads.push(words.len());
        }
        words.push(word);
        (previous_end, ahead) = (word.end, [ahead[1], ahead[2], all.next()]);
    }
    flush(&mut words, &mut heads, in_function);
    let chunks = pieces.into_par_iter().with_min_len(CHUNKS_PER_TASK).map(
        |(span, words, heads, is_function)| {
            Arc::new(chunk(
                text,
                span,
                &words,
                heads.windows(2).map(|pair| pair[0]..pair[1]),
                is_function,
            ))
        },
    );
    (chunks.collect(), &text[start as usize..])
}

/// The chunk that holds only what follows the last instruction.
pub(super) fn end(text: &str) -> Arc<Chunk> {
    Arc::new(Chunk {
        text: text.into(),
        has_run_line: text.contains(RUN_MARKER),
        ..Chunk::default()
    })
}

fn chunk(
    file: &str,
    span: Span,
    words: &[Span],
    instructions: impl ExactSizeIterator<Item = Range<usize>>,
    is_function: bool,
) -> Chunk {
    let text = &file[span];
    let mut chunk = Chunk {
        text: text.into(),
        is_function,
        has_run_line: text.contains(RUN_MARKER),
        ..Chunk::default()
    };
    chunk.instructions.reserve_exact(instructions.len());
    chunk.definitions.reserve(instructions.len());
    let (mut relative, has_quotes) = (Vec::new(), text.contains('"'));
    for range in instructions {
        relative.clear();
        relative.extend(
            words[range]
                .iter()
                .map(|word| Span::new(word.start - span.start, word.end - span.start)),
        );
        chunk.has_open_string |= has_quotes && relative.iter().any(|&word| is_open(&text[word]));
        Reader { text, words: &relative, chunk: &mut chunk, is_sound: true }.instruction();
    }
    chunk.operands.shrink_to_fit();
    chunk.imports = chunk
        .operands
        .iter()
        .filter_map(Operand::id)
        .filter(|id| !chunk.definitions.contains_key(id))
        .collect();
    chunk.imports.sort_unstable();
    chunk.imports.dedup();
    chunk.imports.shrink_to_fit();
    chunk
}

/// Reads one instruction. Each step gives `None` once the rest of its words cannot be matched with
/// the grammar.
struct Reader<'a> {
    text: &'a str,
    words: &'a [Span],
    chunk: &'a mut Chunk,
    is_sound: bool,
}

impl<'a> Reader<'a> {
    fn instruction(mut self) {
        let span = Span::new(self.words[0].start, self.words[self.words.len() - 1].end);
        let first = self.chunk.operands.len() as u32;
        let has_result = self.words.get(1).is_some_and(|&second| &self.text[second] == "=")
            && self.peek().starts_with('%');
        if has_result {
            let index = self.chunk.instructions.len() as u32;
            self.chunk.definitions.entry(Key::of(self.peek())).or_insert(index);
            self.any();
            self.words = &self.words[1..];
        }
        let opcode_span = self.words.first().copied().unwrap_or(Span::at(span.end));
        let opcode = self.opcode(opcode_span, has_result);
        if opcode.and_then(|opcode| self.operands(opcode, span.end)).is_none() {
            self.is_sound = false;
            while self.any().is_some() {}
        }
        let words = first..self.chunk.operands.len() as u32;
        self.chunk.instructions.push(Stored {
            opcode,
            span,
            opcode_span,
            words,
            has_result,
            is_sound: self.is_sound,
        });
    }

    fn opcode(&mut self, span: Span, has_result: bool) -> Option<&'static Opcode> {
        let word = &self.text[span];
        if word.starts_with('!') || word.starts_with("OpUnknown(") {
            self.chunk.has_raw_words = true;
        } else if !lexer::is_opcode(word) {
            let found = if word.is_empty() {
                String::new()
            } else {
                format!(", found `{}`", abbreviate(word, 40))
            };
            let hint = if word.starts_with('%') && word.contains('=') {
                "; `=` needs a space on each side"
            } else {
                ""
            };
            return self.fail(span, format!("expected an opcode{found}{hint}"));
        }
        self.words = &self.words[1..];
        let opcode = grammar::opcode_named(word.strip_prefix("Op")?)?;
        if has_result != opcode.has_result() {
            let message = if has_result {
                "gives no result, so it cannot have a name"
            } else {
                "gives a result, so it needs `%name =` before it"
            };
            self.fail::<()>(span, format!("`{word}` {message}"));
        }
        Some(opcode)
    }

    fn operands(&mut self, opcode: &'static Opcode, end: u32) -> Option<()> {
        self.slots(&opcode.operands, end)?;
        match self.words.first() {
            Some(&extra) if !self.peek().starts_with('!') => self.fail(
                extra,
                format!(
                    "`Op{}` takes no more operands, found `{}`",
                    opcode.name,
                    abbreviate(self.peek(), 40)
                ),
            ),
            extra => extra.is_none().then_some(()),
        }
    }

    fn slots(&mut self, slots: &'static [Slot], end: u32) -> Option<()> {
        for slot in slots.iter().filter(|slot| slot.kind != Kind::Result) {
            if !slot.is_optional || !self.words.is_empty() {
                self.operand(slot, slot.kind, end)?;
            }
            while slot.repeats && !self.words.is_empty() {
                self.operand(slot, slot.kind, end)?;
            }
        }
        Some(())
    }

    fn operand(&mut self, slot: &Slot, kind: Kind, end: u32) -> Option<()> {
        let word = self.peek();
        let fits = match kind {
            // After a raw word, spirv-as checks nothing more.
            _ if word.starts_with('!') => return None,
            _ if self.words.is_empty() => false,
            Kind::ResultType | Kind::Result | Kind::Id | Kind::IdOf(_) => word.starts_with('%'),
            Kind::Integer => {
                literal::integer(word).is_some_and(|value| u32::try_from(value).is_ok())
            }
            Kind::Float | Kind::Number => literal::is_number(word),
            Kind::String => word.starts_with('"'),
            Kind::NumberAndId => {
                return self
                    .operand(slot, Kind::Number, end)
                    .and_then(|()| self.operand(slot, Kind::Id, end));
            }
            Kind::IdAndInteger => {
                return self
                    .operand(slot, Kind::Id, end)
                    .and_then(|()| self.operand(slot, Kind::Integer, end));
            }
            Kind::IdAndId => {
                return self
                    .operand(slot, Kind::Id, end)
                    .and_then(|()| self.operand(slot, Kind::Id, end));
            }
            _ if word.starts_with(['%', '"']) => false,
            // What the operands are depends on the imported set, which another chunk may name.
            Kind::ExtendedOpcode => {
                while self.any().is_some() {}
                return Some(());
            }
            Kind::SpecConstantOpcode => match grammar::opcode_named(word)
                .filter(|opcode| opcode.has_result_type() && opcode.op != Some(Op::SpecConstantOp))
            {
                Some(opcode) => {
                    return self
                        .take(Value::Opcode(opcode))
                        .and_then(|()| self.slots(&opcode.operands[2..], end));
                }
                None => false,
            },
            Kind::Enumeration(_)
                if literal::is_number(word)
                    && !word.contains(|c: char| c.is_ascii_alphabetic()) =>
            {
                false
            }
            Kind::Enumeration(name) => return self.enumerant(name, end),
        };
        if fits {
            return self.any();
        }
        let wanted = describe(slot, kind);
        match self.words.first() {
            Some(&span) => self.fail(
                span,
                format!(
                    "expected {wanted}, found `{}`",
                    abbreviate(word.lines().next().unwrap_or(word), 40)
                ),
            ),
            None => self.fail(
                Span::at(end),
                format!("expected {wanted} before the end of the instruction"),
            ),
        }
    }

    fn enumerant(&mut self, name: &str, end: u32) -> Option<()> {
        let (enumeration, word) = (grammar::enumeration(name)?, self.peek());
        let value = if enumeration.is_mask {
            word.split('|').try_fold(0, |mask, part| Some(mask | enumeration.named(part)?.value))
        } else {
            enumeration.named(word).map(|enumerant| enumerant.value)
        };
        let Some(value) = value else { return self.take(Value::Unknown(enumeration)).and(None) };
        self.take(Value::Enumerant(enumeration, value))?;
        match enumeration.named(word) {
            Some(only) => self.slots(&only.parameters, end),
            None => enumeration.parts(value).try_for_each(|part| self.slots(&part.parameters, end)),
        }
    }

    /// The next word, or the empty string.
    fn peek(&self) -> &'a str {
        self.words.first().map_or("", |&span| &self.text[span])
    }

    /// Takes the next word for what it looks like.
    fn any(&mut self) -> Option<()> {
        let (&span, word) = (self.words.first()?, self.peek());
        let value = match word.as_bytes() {
            [b'%', name @ ..] => {
                if name.is_empty()
                    || !name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                {
                    self.fail::<()>(
                        span,
                        format!(
                            "`{}` is no id: an id has only letters, digits and `_`",
                            abbreviate(word, 40)
                        ),
                    );
                }
                Value::Id(Key::of(word))
            }
            [b'"', ..] => Value::String,
            _ if literal::is_number(word) => Value::Number,
            _ => Value::Word,
        };
        if value == Value::String && is_open(word) {
            self.fail::<()>(span, "this string has no closing `\"`".to_owned());
        }
        self.take(value)
    }

    fn take(&mut self, value: Value) -> Option<()> {
        let span = *self.words.split_off_first()?;
        self.chunk.operands.push(Operand { span, value });
        Some(())
    }

    /// Only the first error of an instruction is kept.
    fn fail<T>(&mut self, span: Span, message: String) -> Option<T> {
        if std::mem::replace(&mut self.is_sound, false) {
            self.chunk.errors.push(SyntaxError { span, message });
        }
        None
    }
}

/// Whether a string in the word has no closing quote.
fn is_open(word: &str) -> bool {
    let mut rest = word.as_bytes();
    while let Some(open) = memchr::memchr(b'"', rest) {
        let Some(end) = lexer::string_end(rest, open) else { return true };
        rest = &rest[end..];
    }
    false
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

//! A recursive-descent parser that reads one top-level item at a time. This file is its token
//! cursor.
//!
//! LLVM IR does not care about line breaks, and neither does the parser while all is well. After an
//! error it trusts them: it blames the line that stopped short, and starts again at the next line
//! that begins a statement.

mod attribute;
mod body;
mod boundary;
mod call;
mod control;
mod error;
mod file;
mod function;
mod global;
mod instruction;
mod item;
mod locals;
mod memory;
mod metadata;
mod reuse;
mod types;
mod value;

use std::str::FromStr;
use std::sync::Arc;

use smol_str::SmolStr;
use spirv_lens_base::{MAX_NESTING, Span};

pub(crate) use self::attribute::is_pointee_attribute;
pub(crate) use self::file::{parse_in_parallel, parse_items};
use self::locals::Locals;
pub(crate) use self::reuse::Earlier;
pub use self::types::is_type_keyword;
use crate::lexer::Lexer;
use crate::name::unquote;
use crate::symbolic::SymbolicSpaces;
use crate::{
    Instruction, Name, Namespace, Operand, Sequence, Symbol, SyntaxError, Token, TokenKind,
};

/// The error has been recorded; the caller unwinds to a point where it can recover.
pub(crate) struct Failed;

pub(crate) type Parsed<T> = Result<T, Failed>;

pub(crate) struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    /// The current token: the first that has not been taken.
    pub token: Token,
    /// Its text if it is a word, and otherwise the empty string.
    word: &'a str,
    /// The end of the last token taken.
    end: u32,
    /// How many types, constants or metadata nodes are open.
    depth: u32,
    /// What the item defines, once its name has been read.
    symbol: Option<Symbol>,
    references: Vec<Symbol>,
    errors: Vec<SyntaxError>,
    locals: Locals,
    pub spaces: SymbolicSpaces,
    /// Those of the function that is being read.
    instructions: Vec<Instruction>,
    /// A stack with those of the operations that are being read.
    operands: Vec<Operand>,
    /// The latest arrays and vectors, for the next of the same type to share.
    sequences: Vec<Arc<Sequence>>,
    earlier: Option<Box<Earlier<'a>>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self::starting_at(text, 0)
    }

    /// One whose current token is the first at or after `offset`.
    pub fn starting_at(text: &'a str, offset: u32) -> Self {
        let mut parser = Self {
            text,
            lexer: Lexer::new(text),
            token: Token { kind: TokenKind::End, span: Span::default() },
            word: "",
            end: offset,
            depth: 0,
            symbol: None,
            references: Vec::new(),
            errors: Vec::new(),
            locals: Locals::default(),
            spaces: SymbolicSpaces::DEFAULT,
            instructions: Vec::new(),
            operands: Vec::new(),
            sequences: Vec::new(),
            earlier: None,
        };
        parser.skip_to(offset);
        parser
    }

    /// Goes on as if the text up to `offset`, which is the end of a token, had been taken.
    fn skip_to(&mut self, offset: u32) {
        self.lexer.skip_to(offset);
        self.token.span = Span::at(offset);
        self.bump();
    }

    /// Takes the current token.
    #[inline]
    pub fn bump(&mut self) -> Token {
        let taken = self.token;
        self.advance();
        taken
    }

    #[inline(never)]
    fn advance(&mut self) {
        self.end = self.token.span.end;
        self.lexer.read(&mut self.token);
        self.word = if self.at(TokenKind::Word) { self.slice(self.token) } else { "" };
    }

    /// The token after the current one.
    pub fn peek(&self) -> Token {
        self.lexer.clone().next_token()
    }

    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    /// Takes the current token if it is of this kind.
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        if !self.at(kind) {
            return false;
        }
        self.bump();
        true
    }

    /// Takes a token of this kind, or fails with "expected `what`".
    #[inline]
    pub fn expect(&mut self, kind: TokenKind, what: &str) -> Parsed<Token> {
        if self.at(kind) { Ok(self.bump()) } else { self.expected(what) }
    }

    pub fn comma(&mut self) -> Parsed<()> {
        self.expect(TokenKind::Comma, "`,`")?;
        Ok(())
    }

    pub fn slice(&self, token: Token) -> &'a str {
        &self.text[token.span]
    }

    /// The current token's text if it is a word, and otherwise the empty string.
    pub fn word(&self) -> &'a str {
        self.word
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        if self.word() != word {
            return false;
        }
        self.bump();
        true
    }

    /// Takes the current token if it is a word that `from_keyword` knows.
    pub fn eat_keyword<T>(&mut self, from_keyword: impl Fn(&str) -> Option<T>) -> Option<T> {
        let keyword = from_keyword(self.word())?;
        self.bump();
        Some(keyword)
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    pub fn number<T: FromStr>(&mut self) -> Parsed<T> {
        if !self.at(TokenKind::Integer) {
            return self.expected("a number");
        }
        let Some(number) = parse_number(self.slice(self.token)) else {
            return self.fail(self.token.span, "this number is out of range");
        };
        self.bump();
        Ok(number)
    }

    pub fn string(&mut self) -> Parsed<SmolStr> {
        let token = self.expect(TokenKind::String, "a string")?;
        Ok(unquote(self.slice(token)))
    }

    /// From `start` to the last token taken.
    pub fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.end.max(start))
    }

    /// The name in a token that has a sigil.
    pub fn name(&self, token: Token) -> Name {
        Name::parse(&self.slice(token)[1..])
    }

    /// Takes the current token, which has a sigil, as a name in `namespace`.
    fn take_symbol(&mut self, namespace: Namespace) -> Symbol {
        let token = self.bump();
        Symbol { namespace, name: self.name(token), span: token.span }
    }

    /// Takes the current token as a use of a module-level name.
    pub fn take_reference(&mut self, namespace: Namespace) -> Name {
        let symbol = self.take_symbol(namespace);
        let name = symbol.name.clone();
        self.references.push(symbol);
        name
    }

    /// Elements with commas between, up to and with `close`.
    pub fn list<T>(
        &mut self,
        close: TokenKind,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        while !self.eat(close) {
            if !elements.is_empty() && !self.eat(TokenKind::Comma) {
                return self.expected(match close {
                    TokenKind::CloseParen => "`,` or `)`",
                    TokenKind::CloseBracket => "`,` or `]`",
                    TokenKind::CloseBrace => "`,` or `}`",
                    _ => "`,` or `>`",
                });
            }
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    /// `(a, b, c)`.
    pub fn parenthesized_list<T>(
        &mut self,
        element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(TokenKind::OpenParen, "`(`")?;
        self.list(TokenKind::CloseParen, element)
    }

    fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(TokenKind::OpenParen, "`(`")?;
        let parsed = inner(self)?;
        self.expect(TokenKind::CloseParen, "`)`")?;
        Ok(parsed)
    }

    /// Runs `inner` one level deeper, within the limit that keeps every later walk off the end of
    /// the stack.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return self.too_deep();
        }
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    /// Passes over one token whose meaning is not needed, but keeps the reference if it is one.
    fn skip_token(&mut self) {
        let namespace = match self.token.kind {
            TokenKind::Global => Namespace::Global,
            TokenKind::Local => Namespace::Type,
            TokenKind::AttributeGroup => Namespace::Attributes,
            TokenKind::MetadataId => Namespace::Metadata,
            TokenKind::Comdat => Namespace::Comdat,
            _ => {
                self.bump();
                return;
            }
        };
        self.take_reference(namespace);
    }

    /// Passes over `(...)`.
    pub fn skip_parentheses(&mut self) -> Parsed<()> {
        self.expect(TokenKind::OpenParen, "`(`")?;
        let mut open = 1;
        while open > 0 {
            match self.token.kind {
                TokenKind::OpenParen => open += 1,
                TokenKind::CloseParen => open -= 1,
                TokenKind::End | TokenKind::Invalid => return self.expected("`)`"),
                _ if self.at_item() => return self.expected("`)`"),
                _ if self.starts_line() && self.at_instruction() => return self.expected("`)`"),
                _ => {}
            }
            self.skip_token();
        }
        Ok(())
    }
}

/// Moves what a buffer has from `start` on into an allocation with no room to spare. Shrinking a
/// vector would not do, since allocators leave it where it is.
fn take_exactly<T>(buffer: &mut Vec<T>, start: usize) -> Vec<T> {
    /// A buffer with so many is not worth copying.
    const LONG: usize = 4096;
    if start == 0 && buffer.len() >= LONG {
        buffer.shrink_to_fit();
        return std::mem::take(buffer);
    }
    let mut taken = Vec::with_capacity(buffer.len() - start);
    if start == 0 {
        taken.append(buffer);
    } else {
        taken.extend(buffer.drain(start..));
    }
    taken
}

/// Reads `12` or `u0xC`. `None` if it does not fit `T`.
fn parse_number<T: FromStr>(text: &str) -> Option<T> {
    match text.strip_prefix("u0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?.to_string().parse().ok(),
        None => text.parse().ok(),
    }
}

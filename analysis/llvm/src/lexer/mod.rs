//! The tokens of LLVM IR.

mod common;

use std::borrow::Cow;

use logos::Logos;
use spirv_lens_base::{LINE_BREAKS, Span, first_line};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0C\x00\u{FEFF}]+")]
#[logos(skip(r";[^\r\n]*", allow_greedy = true))]
pub enum TokenKind {
    /// A keyword, a primitive type or an attribute.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// `name:`, with its colon.
    #[regex(r#"([-a-zA-Z$._0-9]+|"[^"\r\n]*"):"#)]
    Label,
    /// `%name`: a value, a block or a named type.
    #[regex(r#"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"\r\n]*")"#)]
    Local,
    #[regex(r#"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"\r\n]*")"#)]
    Global,
    #[regex(r#"\$([-a-zA-Z$._][-a-zA-Z$._0-9]*|"[^"\r\n]*")"#)]
    Comdat,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataId,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    SummaryId,
    #[regex(r"-?[0-9]+")]
    #[regex(r"[us]0x[0-9a-fA-F]+")]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(r"(0x[KLMHR]?|f0x)[0-9a-fA-F]+")]
    #[regex(r"[-+]?0x[0-9a-fA-F]+\.[0-9a-fA-F]*[pP][-+]?[0-9]+")]
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9a-fA-F]+\))")]
    Float,
    /// The lexer goes on past a line break only where [`closing_quote`] finds an end.
    #[regex(r#""[^"\r\n]*""#)]
    String,
    /// `c"text"`.
    #[regex(r#"c"[^"\r\n]*""#)]
    Bytes,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token("*")]
    Star,
    #[token("!")]
    Bang,
    #[token("|")]
    Bar,
    #[token(":")]
    Colon,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    /// Characters that are no token, or a string with no end.
    #[regex(r#"[c%@$]?"[^"\r\n]*"#)]
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// The end of the last token.
    at: usize,
    /// Whether it is known that no `*/` follows. Otherwise each `/*` would search all the rest.
    has_no_comment_end: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::starting_at(text, 0)
    }

    /// One that skips the text before `offset`. Spans still count from the start of `text`.
    pub fn starting_at(text: &'a str, offset: u32) -> Self {
        Self { text, at: offset as usize, has_no_comment_end: false }
    }

    /// One for the text from `offset` on, whose spans count from there.
    pub fn rest(&self, offset: u32) -> Self {
        let text = &self.text[offset as usize..];
        // What is known holds only after the `/*` that has searched.
        let read = &text[..self.at - offset as usize];
        Self { text, at: 0, has_no_comment_end: self.has_no_comment_end && !read.contains("*/") }
    }

    pub fn skip_to(&mut self, offset: u32) {
        self.at = offset as usize;
    }

    /// After the last one, it gives [`TokenKind::End`] for ever.
    pub fn next_token(&mut self) -> Token {
        let mut token = Token { kind: TokenKind::End, span: Span::default() };
        self.read(&mut token);
        token
    }

    /// The same, written in place. Copying a token that has just been made stalls the processor,
    /// which costs more than lexing it.
    #[inline(always)]
    pub fn read(&mut self, token: &mut Token) {
        let start = common::after_blanks(self.text.as_bytes(), self.at);
        if let Some((kind, end)) = common::token(self.text.as_bytes(), start) {
            self.at = end;
            *token = Token { kind, span: Span::new(start as u32, end as u32) };
        } else {
            self.at = start;
            self.read_rare(token);
        }
    }

    #[inline(never)]
    fn read_rare(&mut self, token: &mut Token) {
        *token = self.any_token();
    }

    fn any_token(&mut self) -> Token {
        loop {
            let mut lexer = TokenKind::lexer(self.text);
            lexer.bump(self.at);
            let Some(lexed) = lexer.next() else {
                self.at = self.text.len();
                return Token { kind: TokenKind::End, span: Span::at(self.text.len() as u32) };
            };
            let kind = match lexed {
                Ok(TokenKind::Invalid) => continue_string(&mut lexer),
                Ok(kind) => kind,
                Err(()) if self.skip_block_comment(lexer.span().start) => continue,
                Err(()) => TokenKind::Invalid,
            };
            self.at = lexer.span().end;
            return Token { kind, span: lexer.span().into() };
        }
    }

    /// Tells whether one starts there, and has an end.
    fn skip_block_comment(&mut self, start: usize) -> bool {
        let Some(inside) = self.text[start..].strip_prefix("/*") else { return false };
        if self.has_no_comment_end {
            return false;
        }
        match memchr::memmem::find(inside.as_bytes(), b"*/") {
            Some(length) => self.at = start + length + "/**/".len(),
            None => self.has_no_comment_end = true,
        }
        !self.has_no_comment_end
    }
}

/// Takes the rest of a string, or of a quoted name, that its first line leaves open.
fn continue_string(lexer: &mut logos::Lexer<TokenKind>) -> TokenKind {
    let Some(quote) = closing_quote(lexer.remainder()) else { return TokenKind::Invalid };
    lexer.bump(quote + 1);
    match lexer.slice().as_bytes()[0] {
        b'c' => TokenKind::Bytes,
        b'%' => TokenKind::Local,
        b'@' => TokenKind::Global,
        b'$' => TokenKind::Comdat,
        _ if lexer.remainder().starts_with(':') => {
            lexer.bump(1);
            TokenKind::Label
        }
        _ => TokenKind::String,
    }
}

/// Where a string ends that goes on in `later_lines`. For LLVM that is at the next quote. But a
/// string that is being typed should spoil its own line only, so a quote that looks like the start
/// of another string does not count.
fn closing_quote(later_lines: &str) -> Option<usize> {
    let quote = later_lines.find('"')?;
    let after = first_line(&later_lines[quote + 1..]);
    let starts_word = after.starts_with(char::is_alphanumeric);
    let has_partner = after.matches('"').count() % 2 == 1;
    if starts_word || has_partner { None } else { Some(quote) }
}

/// Whether it may have one end of one.
pub(crate) fn has_block_comment(text: &str) -> bool {
    let contains = |mark: &[u8]| memchr::memmem::find(text.as_bytes(), mark).is_some();
    contains(b"/*") || contains(b"*/")
}

/// Whether some string does not end on the line that it starts on.
pub(crate) fn has_open_line(text: &str) -> bool {
    let is_open = |token: Token| {
        let written = &text[token.span];
        written.contains(LINE_BREAKS) || (token.kind == TokenKind::Invalid && written.contains('"'))
    };
    // Lexing is dear, and needless if the quotes pair up on each line and no comment hides one.
    let is_in_doubt = !has_quotes_in_pairs(text) || has_block_comment(text);
    is_in_doubt && tokenize(text).any(is_open)
}

fn has_quotes_in_pairs(text: &str) -> bool {
    let mut quotes = memchr::memchr_iter(b'"', text.as_bytes());
    while let Some(open) = quotes.next() {
        let Some(close) = quotes.next() else { return false };
        if text[open..close].contains(LINE_BREAKS) {
            return false;
        }
    }
    true
}

/// The text with a line feed for each carriage return that ends a line alone, outside strings. LLVM
/// reads both alike, but counts only line feeds when it names a line. No offset changes.
#[doc(hidden)]
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let is_alone = |&at: &usize| !text[at + 1..].starts_with('\n');
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes()).filter(is_alone).peekable();
    if returns.peek().is_none() {
        return Cow::Borrowed(text);
    }
    let mut tokens = tokenize(text).map(|token| token.span.range()).peekable();
    let mut changed = text.to_owned();
    for at in returns {
        while tokens.next_if(|token| token.end <= at).is_some() {}
        let is_in_string = tokens.peek().is_some_and(|token| token.contains(&at));
        if !is_in_string {
            changed.replace_range(at..=at, "\n");
        }
    }
    Cow::Owned(changed)
}

/// The tokens of `text`, without comments and white space.
pub fn tokenize(text: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text);
    std::iter::repeat_with(move || lexer.next_token())
        .take_while(|token| token.kind != TokenKind::End)
}

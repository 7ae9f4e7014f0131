//! The tokens of LLVM IR.

use logos::Logos;
use spirv_lens_base::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0C\x00\u{FEFF}]+")]
#[logos(skip(r";[^\r\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum TokenKind {
    /// A keyword, a primitive type or an attribute.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// `name:`, with its colon.
    #[regex(r#"([-a-zA-Z$._0-9]+|"[^"\n]*"):"#)]
    Label,
    /// `%name`: a value, a block or a named type.
    #[regex(r#"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"\n]*")"#)]
    Local,
    #[regex(r#"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+|"[^"\n]*")"#)]
    Global,
    #[regex(r#"\$([-a-zA-Z$._][-a-zA-Z$._0-9]*|"[^"\n]*")"#)]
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
    /// LLVM never writes a line break inside a string, so a missing quote spoils one line only.
    #[regex(r#""[^"\n]*""#)]
    String,
    /// `c"text"`.
    #[regex(r#"c"[^"\n]*""#)]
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
    /// Characters that are no token.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct Lexer<'a>(logos::Lexer<'a, TokenKind>);

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(TokenKind::lexer(text))
    }

    /// One that skips the text before `offset`. Spans still count from the start of `text`.
    pub fn starting_at(text: &'a str, offset: u32) -> Self {
        let mut lexer = Self::new(text);
        lexer.0.bump(offset as usize);
        lexer
    }

    /// After the last one, it gives [`TokenKind::End`] for ever.
    pub fn next_token(&mut self) -> Token {
        let Some(lexed) = self.0.next() else {
            return Token { kind: TokenKind::End, span: Span::at(self.0.source().len() as u32) };
        };
        Token { kind: lexed.unwrap_or(TokenKind::Invalid), span: self.0.span().into() }
    }
}

/// The tokens of `text`, without comments and white space.
pub fn tokenize(text: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text);
    std::iter::repeat_with(move || lexer.next_token())
        .take_while(|token| token.kind != TokenKind::End)
}

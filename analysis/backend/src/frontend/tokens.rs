//! Just enough of a lexer for the languages of C's family to find names, and to colour a line.

use spirv_lens_base::Span;

use crate::patterns::patterns;

patterns! {
    /// One group for each kind of token, in the order of `KINDS`.
    TOKEN = r#"(?x)
        ( //[^\n\r]* | /\* (?s: .*? ) (?: \*/ | \z ) )
      | ( " (?: [^"\\\n] | \\. )* "? | ' (?: [^'\\\n] | \\. )* ' )
      | ( \.? [0-9] [0-9A-Za-z_.]* )
      | ( [A-Za-z_] [0-9A-Za-z_]* )
      | ( :: | \S )"#;
}

const KINDS: [TokenKind; 5] =
    [TokenKind::Comment, TokenKind::String, TokenKind::Number, TokenKind::Word, TokenKind::Mark];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    String,
    Number,
    Word,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    TOKEN.captures_iter(text).filter_map(|groups| {
        let mut kinds = KINDS.into_iter().zip(groups.iter().skip(1));
        let (kind, found) = kinds.find_map(|(kind, group)| Some((kind, group?)))?;
        Some(Token { kind, text: found.as_str(), span: found.range().into() })
    })
}

/// Where the code first has the word `name`.
pub fn first_mention(text: &str, name: &str) -> Option<u32> {
    let mention = tokens(text).find(|token| token.kind == TokenKind::Word && token.text == name)?;
    Some(mention.span.start)
}

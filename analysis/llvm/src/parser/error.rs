//! Words and records syntax errors.

use spirv_lens_base::{MAX_NESTING, Span, abbreviate, first_line};

use super::{Failed, Parsed, Parser};
use crate::{SyntaxError, TokenKind};

/// How much of an unexpected token a message quotes.
const LONGEST_QUOTE: usize = 40;

impl Parser<'_> {
    /// Fails because `what` does not come next. If the next statement has begun, the line that
    /// stopped short is blamed, and not that statement.
    pub fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        if self.at_statement() {
            let message = format!("expected {what} before the end of the line");
            return self.fail(Span::at(self.end), message);
        }
        self.unexpected(what)
    }

    /// Fails and blames the current token, which stands where `what` should.
    pub(super) fn unexpected<T>(&mut self, what: &str) -> Parsed<T> {
        let found = self.slice(self.token);
        if self.at(TokenKind::Invalid) && found.contains('"') {
            return self.fail(self.token.span, "this string has no closing `\"`");
        }
        let quote = abbreviate(first_line(found), LONGEST_QUOTE);
        self.fail(self.token.span, format!("expected {what}, found `{quote}`"))
    }

    pub(super) fn too_deep<T>(&mut self) -> Parsed<T> {
        let message = format!("this is nested more than {MAX_NESTING} deep, which is the limit");
        self.errors.push(SyntaxError { span: self.token.span, message, is_limit: true });
        Err(Failed)
    }

    pub(super) fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Parsed<T> {
        self.report(span, message);
        Err(Failed)
    }

    /// Records an error after which parsing can go on where it is.
    pub(super) fn report(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(SyntaxError { span, message: message.into(), is_limit: false });
    }
}

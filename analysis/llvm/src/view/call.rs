//! What is written around the arguments of a `call`, an `invoke` or a `callbr`.

use smol_str::SmolStr;
use spirv_lens_base::Span;

use super::operation::OperationView;
use super::signature::SignatureAttributes;
use crate::parser::Parser;
use crate::{Detail, Operand, TokenKind};

/// An operand bundle, such as `"convergencectrl"(token %entry)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bundle<'a> {
    pub tag: SmolStr,
    pub operands: &'a [Operand],
}

impl<'a> OperationView<'a> {
    /// The attributes that are written on a call. Those of its callee apply as well.
    pub fn call_attributes(self) -> Option<SignatureAttributes> {
        let mut after_arguments = self.after_arguments()?;
        let mut attributes = self.item.before_result_type(&mut self.after_flags()?)?;
        for argument in self.operation.arguments() {
            attributes.parameters.push(self.item.after_type_at(argument.start)?);
        }
        let trailing = self
            .item
            .read_attributes(&mut after_arguments, |parser| parser.at_trailing_attribute())?;
        attributes.function.0.extend(trailing);
        Some(attributes)
    }

    /// The operand bundles of a call.
    pub fn bundles(self) -> Option<Vec<Bundle<'a>>> {
        let mut parser = self.after_arguments()?;
        while parser.at_trailing_attribute() {
            parser.attribute().ok()?;
        }
        let mut bundles = Vec::new();
        if !parser.eat(TokenKind::OpenBracket) {
            return Some(bundles);
        }
        // The tree has the operands of all bundles in one run, after the callee and the arguments.
        let mut rest = &self.operation.operands[1 + self.operation.arguments().len()..];
        while parser.at(TokenKind::String) {
            let tag = parser.string().ok()?;
            let count = parser.parenthesized_list(Parser::operand).ok()?.len();
            bundles.push(Bundle { tag, operands: rest.split_off(..count)? });
            parser.eat(TokenKind::Comma);
        }
        Some(bundles)
    }

    /// The text between the parentheses of a call. Its end is where the `)` stands.
    pub fn argument_list(self) -> Option<Span> {
        let Detail::Call(_) = self.operation.detail else { return None };
        let callee = &self.operation.operands[0];
        let open = self.item.parser_at(callee.span.end).token;
        let last = self.operation.arguments().last().unwrap_or(callee);
        let mut parser = self.item.parser_at(last.span.end);
        while !parser.at(TokenKind::CloseParen) && !parser.at(TokenKind::End) {
            parser.bump();
        }
        Some(Span::new(open.span.end, parser.token.span.start))
    }

    /// A parser at the first token after the `)` of a call.
    fn after_arguments(self) -> Option<Parser<'a>> {
        let mut parser = self.item.parser_at(self.argument_list()?.end);
        parser.bump();
        Some(parser)
    }
}

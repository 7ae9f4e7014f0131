//! Questions about an item as a whole, for code that points into its text or edits it.

use spirv_lens_base::Span;

use crate::parser::Parser;
use crate::{Item, ItemKind, Name, Namespace, Opcode, Operand, TokenKind, Value};

/// `blockaddress(@function, %block)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockAddress {
    pub function: Name,
    pub block: Name,
    /// Where `%block` is written.
    pub block_span: Span,
}

impl Item {
    /// The entity without a function's body: all that comes before the `{`.
    #[doc(hidden)]
    pub fn heading(&self) -> Span {
        match self.function().and_then(|function| function.body.as_ref()) {
            Some(body) => Span::new(self.span.start, body.span.start),
            None => self.span,
        }
    }

    /// Whether one of its instructions or constant expressions has this opcode.
    #[doc(hidden)]
    pub fn has_opcode(&self, opcode: Opcode) -> bool {
        let holds = |operand: &Operand| has_expression(operand, opcode);
        match &self.kind {
            ItemKind::Function(function) => function.instructions().iter().any(|instruction| {
                let operation = &instruction.operation;
                operation.opcode == opcode || operation.operands.iter().any(holds)
            }),
            ItemKind::Global(global) => global.initializer.as_ref().is_some_and(holds),
            ItemKind::Alias(aliasee) => holds(aliasee),
            _ => false,
        }
    }

    /// Where a `comdat` with no name after it is written. It means the comdat that has the item's
    /// own name.
    #[doc(hidden)]
    pub fn implied_comdat(&self) -> Option<Span> {
        let reference = self.references.iter().find(|reference| {
            reference.namespace == Namespace::Comdat && reference.span.is_empty()
        })?;
        Some(Parser::starting_at(&self.text, reference.span.start).token.span)
    }

    /// Each `blockaddress` in the item, also in a statement that did not parse.
    #[doc(hidden)]
    pub fn block_addresses(&self) -> Vec<BlockAddress> {
        let mut addresses = Vec::new();
        // Hardly any item has one, and a search is far cheaper than lexing.
        if !self.text.contains("blockaddress") {
            return addresses;
        }
        let mut parser = Parser::starting_at(&self.text, self.span.start);
        while !parser.at(TokenKind::End) {
            if parser.word() == "blockaddress" {
                addresses.extend(block_address(&mut parser));
            } else {
                parser.bump();
            }
        }
        addresses
    }
}

fn has_expression(operand: &Operand, opcode: Opcode) -> bool {
    let mut found = false;
    operand.walk(&mut |inner| {
        if let Value::Expression(operation) = &inner.value {
            found |= operation.opcode == opcode;
        }
    });
    found
}

/// Reads from the word `blockaddress` up to the block's name.
pub(super) fn block_address(parser: &mut Parser) -> Option<BlockAddress> {
    parser.bump();
    parser.expect(TokenKind::OpenParen, "`(`").ok()?;
    let function = parser.expect(TokenKind::Global, "a function").ok()?;
    parser.comma().ok()?;
    let block = parser.expect(TokenKind::Local, "a block").ok()?;
    Some(BlockAddress {
        function: parser.name(function),
        block: parser.name(block),
        block_span: block.span,
    })
}

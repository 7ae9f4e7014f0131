//! The pieces of syntax around the cursor.

use spirv_lens_base::Span;
use spirv_lens_llvm::Item;

use super::tokens::{closes_bracket, line_tokens, opens_bracket, token_at};
use crate::check::Ir;

/// In no order, and with neighbours that `offset` is not in.
pub fn enclosing(ir: Ir, offset: u32) -> Vec<Span> {
    let Some(id) = ir.item_around(offset) else { return Vec::new() };
    let item = &ir.module[id];
    let within = offset - ir.module.start(id);

    let mut spans = vec![item.span];
    if let Some((_, token)) = token_at(ir, offset) {
        spans.push(token.span);
    }
    spans.extend(brackets_on_line(item, within));
    if let Some(function) = item.function() {
        spans.extend(function.parameters.iter().map(|parameter| parameter.span));
        if let Some(index) = function.instruction_at(within) {
            let instruction = &function.instructions()[index];
            instruction.operation.walk(&mut |operand| spans.push(operand.full_span()));
            spans.push(instruction.full_span());
        }
    }
    spans.into_iter().map(|span| ir.module.absolute(id, span)).collect()
}

/// Each pair of brackets, with what is between them.
fn brackets_on_line(item: &Item, within: u32) -> Vec<Span> {
    let mut pairs = Vec::new();
    let mut open = Vec::new();
    for token in line_tokens(item, within) {
        if opens_bracket(token) {
            open.push(token.span.start);
        } else if closes_bracket(token)
            && let Some(start) = open.pop()
        {
            pairs.push(Span::new(start, token.span.end));
        }
    }
    pairs
}

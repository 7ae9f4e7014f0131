//! A function's body, down to the single statement. An error spoils one statement only.

use spirv_lens_base::Span;

use super::{Failed, Parsed, Parser, take_exactly};
use crate::{
    Block, Body, DebugRecord, Definition, Detail, Instruction, Name, Namespace, Opcode, Operand,
    Operation, Symbol, TokenKind, Type, Value, tokenize,
};

impl Parser<'_> {
    pub(super) fn body(&mut self) -> Body {
        let mut body =
            Body { instructions: std::mem::take(&mut self.instructions), ..Body::default() };
        if let Some(earlier) = self.earlier.as_ref().map(|earlier| earlier.function()) {
            // Most edits add a line at most.
            body.instructions.reserve(earlier.instructions().len() + 8);
            self.locals.reserve(earlier.locals.len() + 8);
        }
        let start = if self.at(TokenKind::OpenBrace) { self.bump().span.start } else { self.end };
        loop {
            if self.at(TokenKind::End) || self.at_item() {
                self.report(Span::at(self.end), "expected `}` to end the function");
                break;
            }
            match self.token.kind {
                TokenKind::CloseBrace => {
                    self.close_body(&body);
                    break;
                }
                TokenKind::Label => self.label(&mut body),
                _ => self.statement(&mut body),
            }
        }
        body.span = self.span_from(start);
        self.instructions = std::mem::take(&mut body.instructions);
        body.instructions = take_exactly(&mut self.instructions, 0);
        body.blocks = take_exactly(&mut body.blocks, 0);
        body
    }

    fn close_body(&mut self, body: &Body) {
        self.check_terminator(body);
        let brace = self.bump();
        if body.blocks.is_empty() {
            let message = "a function's body needs at least one instruction, such as `ret void`";
            self.report(brace.span, message);
        }
    }

    fn label(&mut self, body: &mut Body) {
        self.check_terminator(body);
        let token = self.bump();
        let without_colon = Span::new(token.span.start, token.span.end - 1);
        let name = Name::parse(&self.text[without_colon]);
        self.open_block(body, Some(name), without_colon);
    }

    fn open_block(&mut self, body: &mut Body, name: Option<Name>, span: Span) {
        let label = self.locals.define(name, span, Definition::Block(body.blocks.len() as u32));
        let next = body.instructions.len();
        body.blocks.push(Block { label, instructions: next..next });
    }

    /// Reports the last block if it has no terminator.
    fn check_terminator(&mut self, body: &Body) {
        let Some(block) = body.blocks.last() else { return };
        let span = match body.last_instruction(block) {
            Some(last) if last.operation.opcode.is_terminator() => return,
            // It may have been meant as one, and has its own error.
            Some(last) if last.operation.opcode == Opcode::Invalid => return,
            Some(last) => last.span,
            None => Span::at(self.end),
        };
        self.report(span, "the block ends here without a terminator, such as `br` or `ret`");
    }

    fn statement(&mut self, body: &mut Body) {
        if self.word() == "uselistorder" {
            body.directives.push(self.use_list_order());
            return;
        }
        if needs_new_block(body) {
            self.open_block(body, None, Span::at(self.token.span.start));
        }
        if self.at(TokenKind::DebugRecord) {
            body.debug_records.push(self.debug_record());
            return;
        }
        if !self.reuse_instruction(&mut body.instructions) {
            let instruction = self.instruction(body.instructions.len() as u32);
            body.instructions.push(instruction);
        }
        if let Some(block) = body.blocks.last_mut() {
            block.instructions.end += 1;
        }
    }

    /// Passes over `uselistorder i32 %x, { 1, 0 }`.
    fn use_list_order(&mut self) -> Span {
        let start = self.token.span.start;
        while !self.at(TokenKind::End) && !self.eat(TokenKind::CloseBrace) {
            self.bump();
        }
        self.span_from(start)
    }

    fn debug_record(&mut self) -> DebugRecord {
        let start = self.bump().span.start;
        let operands = match self.parenthesized_list(Self::metadata) {
            Ok(operands) => operands,
            Err(Failed) => {
                self.skip_rest_of_statement(start);
                Vec::new()
            }
        };
        DebugRecord { operands: operands.into(), span: self.span_from(start) }
    }

    /// `index` is the position that the instruction will have in its function.
    fn instruction(&mut self, index: u32) -> Instruction {
        let start = self.token.span.start;
        let mut name = None;
        let mut name_span = Span::at(start);
        if self.at(TokenKind::Local) {
            let token = self.bump();
            name = Some(self.name(token));
            name_span = token.span;
        }
        let mut instruction = match self.instruction_after_name(start, name.is_some()) {
            Ok(instruction) => instruction,
            Err(Failed) => self.invalid_instruction(name_span),
        };
        let operation = &instruction.operation;
        let gives_value = operation.opcode != Opcode::Invalid && operation.ty != Type::Void;
        if name.is_some() || gives_value {
            let definition = Definition::Instruction(index);
            instruction.result = Some(self.locals.define(name, name_span, definition));
        }
        instruction
    }

    /// The caller fills in the result.
    fn instruction_after_name(&mut self, start: u32, is_named: bool) -> Parsed<Instruction> {
        if is_named {
            self.expect(TokenKind::Equals, "`=`")?;
        }
        let operation = self.operation(is_named)?;
        let span = self.span_from(start);
        if is_named && operation.ty == Type::Void {
            let keyword = operation.opcode.keyword();
            self.report(span, format!("this `{keyword}` gives no value, so it cannot have a name"));
        }
        let mut attachments = Vec::new();
        while self.at(TokenKind::Comma) {
            let before_comma = self.end;
            self.bump();
            // Most have one attachment, and room for more would be freed again at once.
            attachments.reserve_exact(1);
            attachments.push(self.attachment(before_comma)?);
        }
        if !self.at_end_of_instruction() {
            return self.unexpected("`,` or the end of the instruction");
        }
        Ok(Instruction { operation, result: None, span, attachments: attachments.into() })
    }

    /// Several statements may share a line, but anything else that follows on the line belongs to
    /// the instruction.
    fn at_end_of_instruction(&self) -> bool {
        if self.starts_line() || self.at_instruction() {
            return true;
        }
        match self.token.kind {
            TokenKind::CloseBrace | TokenKind::Label | TokenKind::End => true,
            TokenKind::Local => self.peek().kind == TokenKind::Equals,
            _ => false,
        }
    }

    /// Skips an instruction that did not parse, and gives what stands for it. A newer LLVM may
    /// accept it, so what it depends on is kept: each `%name` in it is taken both for a value and
    /// for a type.
    fn invalid_instruction(&mut self, name_span: Span) -> Instruction {
        self.operands.clear();
        self.skip_rest_of_statement(name_span.start);
        let after_name = self.span_from(name_span.end);
        let mut operands = Vec::new();
        for token in tokenize(&self.text[after_name]) {
            if token.kind != TokenKind::Local {
                continue;
            }
            let span = token.span.shifted(after_name.start);
            let name = Name::parse(&self.text[span][1..]);
            self.insert_type_reference(&name, span);
            let value = Value::Local(self.locals.mention(&name, span));
            operands.push(Operand { ty: Type::Unknown, value, span, start: span.start });
        }
        Instruction {
            operation: Operation::new(Opcode::Invalid, Type::Unknown, operands, Detail::None),
            result: None,
            span: self.span_from(name_span.start),
            attachments: Box::default(),
        }
    }

    /// Adds a reference unless it is known, and keeps them in the order of the text.
    fn insert_type_reference(&mut self, name: &Name, span: Span) {
        if let Err(position) = self.references.binary_search_by_key(&span, |known| known.span) {
            let symbol = Symbol { namespace: Namespace::Type, name: name.clone(), span };
            self.references.insert(position, symbol);
        }
    }

    /// Skips the rest of the statement that began at `start`, and leaves a `}` that ends a function
    /// of one line.
    fn skip_rest_of_statement(&mut self, start: u32) {
        let taken = tokenize(&self.text[self.span_from(start)]);
        let mut open_braces: i32 = taken.map(|token| brace_balance(token.kind)).sum();
        while self.end <= start || !self.at_statement() {
            let is_unmatched_brace = self.at(TokenKind::CloseBrace) && open_braces <= 0;
            if is_unmatched_brace && self.at_last_token_of_item() {
                break;
            }
            open_braces += brace_balance(self.token.kind);
            self.skip_token();
        }
    }

    fn at_last_token_of_item(&self) -> bool {
        let mut ahead = Parser {
            lexer: self.lexer.clone(),
            token: self.token,
            ..Parser::starting_at(self.text, self.text.len() as u32)
        };
        ahead.bump();
        ahead.at(TokenKind::End) || ahead.at_item()
    }
}

/// The first statement, and one after a terminator, starts a block even without a label.
fn needs_new_block(body: &Body) -> bool {
    let Some(block) = body.blocks.last() else { return true };
    let Some(last) = body.last_instruction(block) else { return false };
    last.operation.opcode.is_terminator()
}

fn brace_balance(kind: TokenKind) -> i32 {
    match kind {
        TokenKind::OpenBrace => 1,
        TokenKind::CloseBrace => -1,
        _ => 0,
    }
}

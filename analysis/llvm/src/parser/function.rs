//! A function's header, and its body down to the single statement.

use spirv_lens_base::Span;

use super::{Parsed, Parser};
use crate::{
    Attachment, Block, Body, DebugRecord, Definition, Detail, Function, Instruction, Name,
    Namespace, Opcode, Operand, Operation, Parameter, Symbol, TokenKind, Type, Value, tokenize,
};

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<Function> {
        let is_definition = self.word() == "define";
        let start = self.bump().span.start;
        let (parameters, parameter_list, attributes, attachments, locals) = Default::default();
        let mut function = Function {
            result: Type::Unknown,
            parameters,
            variadic: false,
            parameter_list,
            attributes,
            attachments,
            locals,
            clashes: Vec::new(),
            body: None,
        };
        if let Err(failed) = self.header(&mut function, is_definition) {
            // A body is worth reading even under a broken header.
            while !self.at_statement() && !self.at_body() {
                if self.symbol.is_none() && self.at(TokenKind::Global) {
                    self.symbol = Some(self.take_symbol(Namespace::Global));
                } else {
                    self.skip_token();
                }
            }
            if !is_definition || self.at(TokenKind::End) || self.at_item() {
                return Err(failed);
            }
            function.result = Type::Unknown;
            function.parameter_list = Span::at(start);
        }
        if is_definition {
            function.body = Some(self.body());
        }
        std::mem::take(&mut self.locals).finish(&mut function);
        Ok(function)
    }

    /// Whether the current token is a `{` that ends its line.
    fn at_body(&self) -> bool {
        self.at(TokenKind::OpenBrace)
            && self.text[self.token.span.end as usize..self.peek().span.start as usize]
                .contains('\n')
    }

    fn header(&mut self, function: &mut Function, is_definition: bool) -> Parsed<()> {
        // A declaration has its attachments first, and a definition last.
        self.function_attachments(&mut function.attachments)?;
        self.leading_attributes(|attribute| function.attributes.push(attribute))?;
        function.result = self.ty()?;
        if !self.at(TokenKind::Global) || self.at_item() {
            return self.expected("the function's name");
        }
        self.symbol = Some(self.take_symbol(Namespace::Global));
        let open = self.expect(TokenKind::OpenParen, "`(`")?;
        self.list(TokenKind::CloseParen, |parser| parser.parameter(function))?;
        function.parameter_list = Span::new(open.span.end, self.end - 1);
        loop {
            if self.at_function_constant() {
                self.bump();
                self.operand()?;
            } else if self.at_trailing_attribute() {
                function.attributes.push(self.property()?);
            } else {
                break;
            }
        }
        if is_definition {
            self.function_attachments(&mut function.attachments)?;
            if !self.at(TokenKind::OpenBrace) {
                return self.expected("`{`");
            }
        }
        Ok(())
    }

    /// Whether a keyword comes next that gives the function a constant: `personality ptr @f`.
    pub fn at_function_constant(&self) -> bool {
        matches!(self.word(), "prefix" | "prologue" | "personality")
    }

    pub fn function_attachments(&mut self, attachments: &mut Vec<Attachment>) -> Parsed<()> {
        while self.at(TokenKind::MetadataName) {
            attachments.push(self.attachment(self.end)?);
        }
        Ok(())
    }

    fn parameter(&mut self, function: &mut Function) -> Parsed<()> {
        if self.eat(TokenKind::Ellipsis) {
            function.variadic = true;
            return Ok(());
        }
        let start = self.token.span.start;
        let ty = self.ty()?;
        let pointee = self.parameter_attributes()?;
        let named = self.at(TokenKind::Local) && !self.at_assignment();
        let (name, span) = if named { self.local_name() } else { (None, Span::at(self.end)) };
        let local =
            self.locals.define(name, span, Definition::Parameter(function.parameters.len() as u32));
        function.parameters.push(Parameter { ty, local, pointee, span: self.span_from(start) });
        Ok(())
    }

    fn local_name(&mut self) -> (Option<Name>, Span) {
        let token = self.bump();
        (Some(Name::parse(&self.slice(token)[1..])), token.span)
    }

    fn body(&mut self) -> Body {
        let mut body = Body::default();
        let start = if self.at(TokenKind::OpenBrace) { self.bump().span.start } else { self.end };
        loop {
            if self.at(TokenKind::End) || self.at_item() {
                self.report(Span::at(self.end), "expected `}` to end the function");
                break;
            }
            match self.token.kind {
                TokenKind::CloseBrace => {
                    self.check_terminator(&body);
                    let close = self.bump();
                    if body.blocks.is_empty() {
                        self.report(
                            close.span,
                            "a function's body needs at least one instruction, such as `ret void`",
                        );
                    }
                    break;
                }
                TokenKind::Label => {
                    self.check_terminator(&body);
                    let token = self.bump();
                    let span = Span::new(token.span.start, token.span.end - 1);
                    self.open_block(&mut body, Some(Name::parse(&self.text[span])), span);
                }
                _ => self.statement(&mut body),
            }
        }
        body.span = self.span_from(start);
        body.instructions.shrink_to_fit();
        body
    }

    fn open_block(&mut self, body: &mut Body, name: Option<Name>, span: Span) {
        let label = self.locals.define(name, span, Definition::Block(body.blocks.len() as u32));
        body.blocks
            .push(Block { label, instructions: body.instructions.len()..body.instructions.len() });
    }

    fn check_terminator(&mut self, body: &Body) {
        let Some(block) = body.blocks.last() else { return };
        let span = match body.instructions[block.instructions.clone()].last() {
            Some(last)
                if last.operation.opcode.is_terminator()
                    || last.operation.opcode == Opcode::Invalid =>
            {
                return;
            }
            Some(last) => last.span,
            None => Span::at(self.end),
        };
        self.report(span, "the block ends here without a terminator, such as `br` or `ret`");
    }

    fn statement(&mut self, body: &mut Body) {
        let start = self.token.span.start;
        if self.word() == "uselistorder" {
            while !self.at(TokenKind::End) && self.bump().kind != TokenKind::CloseBrace {}
            return body.directives.push(self.span_from(start));
        }
        let is_open = |block: &Block| {
            body.instructions[block.instructions.clone()]
                .last()
                .is_none_or(|last| !last.operation.opcode.is_terminator())
        };
        if !body.blocks.last().is_some_and(is_open) {
            self.open_block(body, None, Span::at(start));
        }
        if self.eat(TokenKind::DebugRecord) {
            let operands = self.expect(TokenKind::OpenParen, "`(`");
            let operands = operands.and_then(|_| self.list(TokenKind::CloseParen, Self::metadata));
            let operands = operands.inspect_err(|_| self.recover(start)).unwrap_or_default();
            return body
                .debug_records
                .push(DebugRecord { operands: operands.into(), span: self.span_from(start) });
        }
        let instruction = self.instruction(body.instructions.len() as u32);
        body.instructions.push(instruction);
        if let Some(block) = body.blocks.last_mut() {
            block.instructions.end += 1;
        }
    }

    fn instruction(&mut self, index: u32) -> Instruction {
        let start = self.token.span.start;
        let (name, name_span) =
            if self.at(TokenKind::Local) { self.local_name() } else { (None, Span::at(start)) };
        let (operation, span, attachments) =
            self.instruction_after_name(start, name.is_some()).unwrap_or_else(|_| {
                self.recover(start);
                (
                    self.invalid_operation(self.span_from(name_span.end)),
                    self.span_from(start),
                    Vec::new(),
                )
            });
        let has_result =
            name.is_some() || operation.opcode != Opcode::Invalid && operation.ty != Type::Void;
        let result =
            has_result.then(|| self.locals.define(name, name_span, Definition::Instruction(index)));
        Instruction { operation, result, span, attachments: attachments.into() }
    }

    fn instruction_after_name(
        &mut self,
        start: u32,
        is_named: bool,
    ) -> Parsed<(Operation, Span, Vec<Attachment>)> {
        if is_named {
            self.expect(TokenKind::Equals, "`=`")?;
        }
        let operation = self.operation(is_named)?;
        let span = self.span_from(start);
        if is_named && operation.ty == Type::Void {
            self.report(
                span,
                format!(
                    "this `{}` gives no value, so it cannot have a name",
                    operation.opcode.keyword()
                ),
            );
        }
        let mut attachments = Vec::new();
        while self.at(TokenKind::Comma) {
            let after = self.end;
            self.bump();
            attachments.reserve_exact(1);
            attachments.push(self.attachment(after)?);
        }
        // Several statements may share a line, but anything else that follows belongs to this one.
        let ends_here = self.starts_line()
            || self.at_instruction()
            || matches!(self.token.kind, TokenKind::CloseBrace | TokenKind::Label | TokenKind::End)
            || self.at(TokenKind::Local) && self.peek().kind == TokenKind::Equals;
        if ends_here {
            Ok((operation, span, attachments))
        } else {
            self.unexpected("`,` or the end of the instruction")
        }
    }

    /// Skips the rest of the statement that began at `start`, and leaves a `}` that ends a function
    /// of one line.
    fn recover(&mut self, start: u32) {
        let mut open = 0;
        let count = |open: &mut i32, kind: TokenKind| {
            *open +=
                i32::from(kind == TokenKind::OpenBrace) - i32::from(kind == TokenKind::CloseBrace);
        };
        tokenize(&self.text[self.span_from(start)]).for_each(|token| count(&mut open, token.kind));
        while self.end <= start || !self.at_statement() {
            if self.at(TokenKind::CloseBrace) && open <= 0 && self.at_last_token_of_item() {
                break;
            }
            count(&mut open, self.token.kind);
            self.skip_token();
        }
    }

    fn at_last_token_of_item(&self) -> bool {
        let mut ahead = Parser::new(&self.text[self.token.span.start as usize..]);
        ahead.bump();
        ahead.at(TokenKind::End) || ahead.at_item()
    }

    /// Stands for an instruction that did not parse. A newer LLVM may accept it, so what it depends
    /// on is kept: each `%name` in it is taken both for a value and for a type.
    fn invalid_operation(&mut self, span: Span) -> Operation {
        let mut operands = Vec::new();
        for token in tokenize(&self.text[span]).filter(|token| token.kind == TokenKind::Local) {
            let span = token.span.shifted(span.start);
            let name = Name::parse(&self.text[span][1..]);
            if let Err(position) =
                self.references.binary_search_by_key(&span, |reference| reference.span)
            {
                self.references.insert(
                    position,
                    Symbol { namespace: Namespace::Type, name: name.clone(), span },
                );
            }
            let value = Value::Local(self.locals.mention(name, span));
            operands.push(Operand { ty: Type::Unknown, value, span, start: span.start });
        }
        Operation::new(Opcode::Invalid, Type::Unknown, operands, Detail::None)
    }
}

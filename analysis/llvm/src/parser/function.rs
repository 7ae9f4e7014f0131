//! A function's header.

use spirv_lens_base::Span;

use super::{Failed, Parsed, Parser, take_exactly};
use crate::{Attachment, Definition, Function, Namespace, Parameter, TokenKind, Type};

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<Function> {
        let is_definition = self.word() == "define";
        let start = self.bump().span.start;
        let mut function = Function {
            result: Type::Unknown,
            parameters: Vec::new(),
            variadic: false,
            parameter_list: Span::default(),
            attributes: Vec::new(),
            attachments: Vec::new(),
            locals: Vec::new(),
            clashes: Vec::new(),
            body: None,
        };
        if self.header(&mut function, is_definition).is_err() {
            // A body is worth reading even under a broken header.
            self.skip_rest_of_header();
            let has_body = is_definition && !self.at(TokenKind::End) && !self.at_item();
            if !has_body {
                return Err(Failed);
            }
            function.result = Type::Unknown;
            function.parameter_list = Span::at(start);
        }
        if is_definition {
            function.body = Some(self.body());
        }
        self.locals.finish(&mut function);
        function.parameters = take_exactly(&mut function.parameters, 0);
        function.attachments = take_exactly(&mut function.attachments, 0);
        Ok(function)
    }

    /// Skips a broken header, but keeps the function's name if that is still to come.
    fn skip_rest_of_header(&mut self) {
        while !self.at_statement() && !self.at_body() {
            if self.symbol.is_none() && self.at(TokenKind::Global) {
                self.symbol = Some(self.take_symbol(Namespace::Global));
            } else {
                self.skip_token();
            }
        }
    }

    /// Whether the current token is a `{` that ends its line.
    fn at_body(&self) -> bool {
        self.at(TokenKind::OpenBrace)
            && self.has_line_break(self.token.span.end, self.peek().span.start)
    }

    fn header(&mut self, function: &mut Function, is_definition: bool) -> Parsed<()> {
        // A declaration has its attachments first, and a definition last.
        self.function_attachments(&mut function.attachments)?;
        while self.at_leading_attribute() {
            function.attributes.push(self.attribute()?);
        }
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
        let mut name = None;
        let mut name_span = Span::at(self.end);
        if self.at(TokenKind::Local) && !self.at_assignment() {
            let token = self.bump();
            name = Some(self.name(token));
            name_span = token.span;
        }
        let definition = Definition::Parameter(function.parameters.len() as u32);
        let local = self.locals.define(name, name_span, definition);
        function.parameters.push(Parameter { ty, local, pointee, span: self.span_from(start) });
        Ok(())
    }
}

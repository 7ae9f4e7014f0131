//! Global variables and aliases.

use spirv_lens_base::AddressSpace;

use super::{Parsed, Parser};
use crate::{Global, ItemKind, Operand, TokenKind, Value};

impl Parser<'_> {
    /// What follows `@name =`.
    pub(super) fn global(&mut self) -> Parsed<ItemKind> {
        let mut attributes = Vec::new();
        let mut address_space = AddressSpace::default();
        let is_constant = loop {
            match self.word() {
                "global" => break false,
                "constant" => break true,
                "alias" | "ifunc" => return self.alias(),
                "addrspace" => address_space = self.address_space()?.unwrap_or_default(),
                _ if self.at_attribute() => attributes.push(self.attribute()?),
                _ => return self.expected("`global` or `constant`"),
            }
        };
        self.bump();
        let type_start = self.token.span.start;
        let ty = self.ty()?;
        let mut global = Global {
            ty,
            type_span: self.span_from(type_start),
            address_space,
            is_constant,
            attributes,
            initializer: None,
            section: None,
            attachments: Vec::new(),
        };
        let is_declaration = global.has_keyword("external") || global.has_keyword("extern_weak");
        if !is_declaration {
            global.initializer = Some(self.value(global.ty.clone())?);
        }
        self.global_properties(&mut global)?;
        Ok(ItemKind::Global(Box::new(global)))
    }

    /// What follows the initializer: `, section "data", align 4, !dbg !0 #1`.
    fn global_properties(&mut self, global: &mut Global) -> Parsed<()> {
        while self.at(TokenKind::Comma) {
            let before_comma = self.end;
            self.bump();
            if self.at(TokenKind::MetadataName) {
                global.attachments.push(self.attachment(before_comma)?);
            } else if self.eat_word("section") {
                global.section = Some(self.string()?);
            } else if self.at_attribute() {
                global.attributes.push(self.property()?);
            } else {
                return self.expected("a property, such as `align 4`");
            }
        }
        while self.at_trailing_attribute() {
            global.attributes.push(self.attribute()?);
        }
        Ok(())
    }

    fn alias(&mut self) -> Parsed<ItemKind> {
        self.bump();
        self.ty()?;
        self.comma()?;
        let aliasee = self.aliasee()?;
        while self.eat(TokenKind::Comma) {
            if self.at(TokenKind::MetadataName) {
                self.attachment(self.end)?;
            } else {
                self.attribute()?;
            }
        }
        Ok(ItemKind::Alias(aliasee))
    }

    fn aliasee(&mut self) -> Parsed<Operand> {
        if !self.at_value_keyword() {
            return self.operand();
        }
        // LLVM leaves out the type before a constant expression here.
        let keyword = self.bump();
        let operation = self.constant_expression(self.slice(keyword))?;
        let start = keyword.span.start;
        let ty = operation.ty.clone();
        let value = Value::Expression(Box::new(operation));
        Ok(Operand { ty, value, span: self.span_from(start), start })
    }
}

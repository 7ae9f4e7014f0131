//! The attributes of functions and variables, each with what it belongs to.

use super::attribute::{Attributes, CallingConvention, FullAttribute, full_attribute};
use super::item::ItemView;
use crate::keywords::Linkage;
use crate::parser::Parser;
use crate::{ItemKind, TokenKind, Type};

/// The attributes of a function or a call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SignatureAttributes {
    /// Those of the whole, with its linkage and its calling convention.
    pub function: Attributes,
    pub result: Attributes,
    /// One set for each parameter of a function, or for each argument of a call.
    pub parameters: Vec<Attributes>,
}

impl<'a> ItemView<'a> {
    /// The attributes of a function, its result and its parameters.
    pub fn function_attributes(self) -> Option<SignatureAttributes> {
        let function = self.item.function()?;
        let header_is_broken = function.result == Type::Unknown;
        if header_is_broken {
            return None;
        }
        let mut parser = self.parser_at(self.item.span.start);
        parser.bump();
        parser.function_attachments(&mut Vec::new()).ok()?;
        let mut attributes = self.before_result_type(&mut parser)?;
        for parameter in &function.parameters {
            attributes.parameters.push(self.after_type_at(parameter.span.start)?);
        }
        let mut parser = self.parser_at(function.parameter_list.end);
        parser.bump();
        let trailing = self.read_attributes(&mut parser, |parser| {
            parser.at_function_constant() || parser.at_trailing_attribute()
        })?;
        attributes.function.0.extend(trailing);
        Some(attributes)
    }

    /// The linkage, the alignment and the other keywords of a variable. For an alias, those before
    /// the word `alias`.
    pub fn global_attributes(self) -> Option<Attributes> {
        if !matches!(self.item.kind, ItemKind::Global(_) | ItemKind::Alias(_)) {
            return None;
        }
        let mut parser = self.parser_after_name()?;
        let mut attributes = self.read_attributes(&mut parser, |parser| {
            !matches!(parser.word(), "global" | "constant" | "alias" | "ifunc")
        })?;
        let Some(global) = self.item.global() else { return Some(Attributes(attributes)) };
        let value_span = match &global.initializer {
            Some(initializer) => initializer.span,
            None => global.type_span,
        };
        let mut parser = self.parser_at(value_span.end);
        while parser.eat(TokenKind::Comma) {
            if parser.at(TokenKind::MetadataName) {
                parser.attachment(value_span.end).ok()?;
            } else {
                attributes.push(full_attribute(&mut parser).ok()?);
            }
        }
        let trailing =
            self.read_attributes(&mut parser, |parser| parser.at_trailing_attribute())?;
        attributes.extend(trailing);
        Some(Attributes(attributes))
    }

    /// What an `alias` stands for. An `ifunc` has none: its operand is the function that chooses one.
    pub fn aliasee(self) -> Option<&'a crate::Operand> {
        let ItemKind::Alias(aliasee) = &self.item.kind else { return None };
        let mut parser = self.parser_after_name()?;
        self.read_attributes(&mut parser, |parser| !matches!(parser.word(), "alias" | "ifunc"))?;
        if parser.word() == "alias" { Some(aliasee) } else { None }
    }

    /// Reads a run such as `internal spir_func noundef`, where the last word is about the result
    /// and the others are about the function.
    pub(super) fn before_result_type(self, parser: &mut Parser) -> Option<SignatureAttributes> {
        let leading = self.read_attributes(parser, |parser| parser.at_attribute())?;
        let (function, result) = leading.into_iter().partition(is_about_function);
        Some(SignatureAttributes {
            function: Attributes(function),
            result: Attributes(result),
            parameters: Vec::new(),
        })
    }

    /// The attributes of the parameter or the argument whose type starts at `offset`.
    pub(super) fn after_type_at(self, offset: u32) -> Option<Attributes> {
        let mut parser = self.parser_at(offset);
        if parser.ty().ok()? == Type::Metadata {
            return Some(Attributes::default());
        }
        self.read_attributes(&mut parser, |parser| parser.at_parameter_attribute()).map(Attributes)
    }
}

fn is_about_function(attribute: &FullAttribute) -> bool {
    const KEYWORDS: [&str; 8] = [
        "dso_local",
        "dso_preemptable",
        "default",
        "hidden",
        "protected",
        "dllimport",
        "dllexport",
        "addrspace",
    ];
    let FullAttribute::Keyword { name, .. } = attribute else { return false };
    KEYWORDS.contains(&name.as_str())
        || Linkage::from_keyword(name).is_some()
        || CallingConvention::from_keyword(name).is_some()
}

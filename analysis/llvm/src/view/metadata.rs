//! Decodes metadata where it is defined, attached or passed.

use super::constant::Constant;
use super::integer::Integer;
use super::item::ItemView;
use super::node::{DebugKind, DebugNode, Node};
use crate::keywords::DebugRecordKind;
use crate::parser::{Parsed, Parser, is_type_keyword};
use crate::{
    Attachment, DebugRecord, ItemKind, Metadata, Module, Name, Namespace, Operand, TokenKind, Value,
};

impl ItemView<'_> {
    /// What the item `!7 = ...` or `!name = ...` defines.
    pub fn metadata(self) -> Option<Node> {
        if !matches!(self.item.kind, ItemKind::Metadata(_) | ItemKind::NamedMetadata) {
            return None;
        }
        let mut parser = self.parser_after_name()?;
        node(&mut parser, None).ok()
    }

    /// The item that defines the node which `reference` refers to.
    pub fn referenced(self, reference: &Node) -> Option<Self> {
        let Node::Reference(number) = reference else { return None };
        self.numbered(Namespace::Metadata, *number)
    }

    /// What `node` refers to, or itself if it is written in place. The values in it are operands of
    /// the item that comes with it.
    pub fn resolve(self, node: &Node) -> Option<(Self, Node)> {
        if !matches!(node, Node::Reference(_)) {
            return Some((self, node.clone()));
        }
        let definition = self.referenced(node)?;
        Some((definition, definition.metadata()?))
    }

    /// The debug info that `node` is or refers to.
    pub fn debug_node(self, node: &Node) -> Option<DebugNode> {
        match self.resolve(node)? {
            (_, Node::Debug(debug)) => Some(debug),
            _ => None,
        }
    }

    /// The numbers in the tuple that `node` is or refers to, as `!range` and `!align` have them.
    pub fn integers(self, node: &Node) -> Option<Vec<Integer>> {
        let (owner, Node::Tuple(elements)) = self.resolve(node)? else { return None };
        let mut integers = Vec::new();
        for element in &elements {
            let Node::Value(operand) = element else { return None };
            let Constant::Integer(integer) = owner.constant(operand)? else { return None };
            integers.push(integer);
        }
        Some(integers)
    }

    /// The node of the attachment `!name`, if that is among `attachments`.
    pub fn attached(self, attachments: &[Attachment], name: &str) -> Option<Node> {
        self.attachment(attachments.iter().find(|attachment| attachment.name == name)?)
    }

    /// The node of `!name node` on an instruction, a function or a variable.
    pub fn attachment(self, attachment: &Attachment) -> Option<Node> {
        let mut parser = self.parser_at(attachment.span.start);
        parser.bump();
        node(&mut parser, Some(&attachment.node)).ok()
    }

    /// The node of an argument whose type is `metadata`.
    pub fn metadata_argument(self, argument: &Operand) -> Option<Node> {
        let Value::Metadata(in_tree) = &argument.value else { return None };
        node(&mut self.parser_at(argument.span.start), Some(in_tree)).ok()
    }

    /// The kind and the operands of `#dbg_value(...)` or one of its relatives.
    pub fn debug_record(self, record: &DebugRecord) -> Option<(DebugRecordKind, Vec<Node>)> {
        let mut parser = self.parser_at(record.span.start);
        let keyword = parser.bump();
        let kind = DebugRecordKind::from_keyword(parser.slice(keyword))?;
        parser.expect(TokenKind::OpenParen, "`(`").ok()?;
        let operands = nodes(&mut parser, TokenKind::CloseParen, &record.operands).ok()?;
        Some((kind, operands))
    }
}

impl Module {
    /// The item `!name = !{...}`. [`ItemView::metadata`] gives its operands.
    #[doc(hidden)]
    pub fn named_metadata(&self, name: &str) -> Option<ItemView<'_>> {
        let id = self.find(Namespace::Metadata, &Name::text(name))?;
        Some(self.view(id))
    }
}

/// Reads one node. `in_tree` is the same node as the tree has it: only the tree knows which local
/// of the function a `%name` is.
fn node(parser: &mut Parser, in_tree: Option<&Metadata>) -> Parsed<Node> {
    let elements_in_tree = match in_tree {
        Some(Metadata::Tuple(elements)) => &elements[..],
        _ => &[],
    };
    if parser.eat_word("null") {
        return Ok(Node::Null);
    }
    parser.eat_word("distinct");
    parser.nested(|parser| match parser.token.kind {
        TokenKind::MetadataId => parser.metadata_reference().map(Node::Reference),
        TokenKind::MetadataName => specialised_node(parser, elements_in_tree),
        TokenKind::Bang => {
            parser.bump();
            if parser.eat(TokenKind::OpenBrace) {
                nodes(parser, TokenKind::CloseBrace, elements_in_tree).map(Node::Tuple)
            } else {
                parser.string().map(Node::Text)
            }
        }
        _ => {
            let operand = parser.operand()?;
            match in_tree {
                Some(Metadata::Value(resolved)) => Ok(Node::Value(resolved.clone())),
                _ => Ok(Node::Value(operand)),
            }
        }
    })
}

/// Reads nodes with commas between them, up to and with `close`.
fn nodes(parser: &mut Parser, close: TokenKind, in_tree: &[Metadata]) -> Parsed<Vec<Node>> {
    let mut in_tree = in_tree.iter();
    parser.list(close, |parser| node(parser, in_tree.next()))
}

/// Reads `!Name(...)`.
fn specialised_node(parser: &mut Parser, elements_in_tree: &[Metadata]) -> Parsed<Node> {
    let token = parser.bump();
    let name = &parser.slice(token)[1..];
    parser.expect(TokenKind::OpenParen, "`(`")?;
    if name == "DIArgList" {
        return nodes(parser, TokenKind::CloseParen, elements_in_tree).map(Node::Tuple);
    }
    let mut fields = Vec::new();
    let mut operands = Vec::new();
    parser.list(TokenKind::CloseParen, |parser| {
        if parser.at(TokenKind::Label) {
            let label = parser.bump();
            let field = parser.slice(label).trim_end_matches(':');
            fields.push((field.into(), field_value(parser)?));
        } else {
            operands.push(field_value(parser)?);
        }
        Ok(())
    })?;
    Ok(Node::Debug(DebugNode { kind: DebugKind::from_name(name), fields, operands }))
}

fn field_value(parser: &mut Parser) -> Parsed<Node> {
    let first = single_field_value(parser)?;
    if !parser.at(TokenKind::Bar) {
        return Ok(first);
    }
    let mut flags = vec![first];
    while parser.eat(TokenKind::Bar) {
        flags.push(single_field_value(parser)?);
    }
    Ok(Node::Flags(flags))
}

fn single_field_value(parser: &mut Parser) -> Parsed<Node> {
    let word = parser.word();
    let starts_node = matches!(word, "null" | "distinct") || is_type_keyword(word);
    match parser.token.kind {
        TokenKind::Integer => parser.number().map(Node::Integer),
        TokenKind::String => parser.string().map(Node::Text),
        // The `operands: {...}` of a `!GenericDINode`.
        TokenKind::OpenBrace => {
            parser.bump();
            nodes(parser, TokenKind::CloseBrace, &[]).map(Node::Tuple)
        }
        TokenKind::Word if !starts_node => {
            parser.bump();
            Ok(match word {
                "true" => Node::Boolean(true),
                "false" => Node::Boolean(false),
                _ => Node::Keyword(word.into()),
            })
        }
        _ => node(parser, None),
    }
}

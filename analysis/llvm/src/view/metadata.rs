//! Metadata in full, with the fields of debug info.

use smol_str::SmolStr;
use spirv_lens_base::MAX_NESTING;

use super::item::ItemView;
use crate::keywords::DebugRecordKind;
use crate::parser::{Parsed, Parser, is_type_keyword};
use crate::{
    Attachment, DebugRecord, Instruction, ItemKind, Metadata, Module, Name, Namespace, Operand,
    TokenKind, Value,
};

/// A piece of metadata, or the value of a field of debug info.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// `null`.
    Null,
    /// `!7`. [`ItemView::referenced`] leads to its definition.
    Reference(u32),
    /// `!"text"`, or `"text"` in a field.
    Text(SmolStr),
    /// `!{...}`, or the values of a `!DIArgList`.
    Tuple(Vec<Node>),
    /// A constant or a local, such as `i32 7`. It is an operand of the item that the node is in.
    Value(Operand),
    /// `!DILocation(...)` or another node of debug info.
    Debug(DebugNode),
    /// A number in a field.
    Integer(i128),
    /// `true` or `false` in a field.
    Boolean(bool),
    /// A named constant in a field, such as `DW_TAG_member`.
    Keyword(SmolStr),
    /// Several keywords or numbers in a field, as in `DIFlagPublic | DIFlagVector`.
    Flags(Vec<Node>),
}

/// A specialised node, such as `!DILocation(line: 3, scope: !7)`.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugNode {
    pub kind: DebugKind,
    /// Each `name: value` that is written. A field that is left out is zero, empty or null.
    pub fields: Vec<(SmolStr, Node)>,
    /// The values that have no name: the operations of a `!DIExpression`.
    pub operands: Vec<Node>,
}

/// What a node of debug info describes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DebugKind {
    /// A line and a column in a scope.
    Location,
    /// A source file.
    File,
    /// All that one run of the compiler has read.
    CompileUnit,
    /// A function.
    Subprogram,
    /// A scope inside a function.
    LexicalBlock,
    /// A part of a scope that is in another file.
    LexicalBlockFile,
    /// A namespace.
    Namespace,
    /// A type such as `int`.
    BasicType,
    /// A pointer, a typedef, a qualified type or a member of a struct.
    DerivedType,
    /// A struct, a union, an array or an enumeration.
    CompositeType,
    /// The type of a function.
    SubroutineType,
    /// The bounds of one dimension of an array.
    Subrange,
    /// One value of an enumeration.
    Enumerator,
    /// A parameter or a variable of a function.
    LocalVariable,
    /// A variable outside any function.
    GlobalVariable,
    /// A global variable, with the expression that finds it.
    GlobalVariableExpression,
    /// How to compute a variable from a value of the IR.
    Expression,
    /// A label in the source.
    Label,
    /// Any other, by its name without the `!`, such as `DIMacro`.
    Other(SmolStr),
}

/// The place in the source program that an instruction comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    /// Empty if the debug info names no file.
    pub filename: SmolStr,
    /// What a relative `filename` is relative to.
    pub directory: SmolStr,
    /// From 1. It is 0 for code that belongs to no line.
    pub line: u32,
    /// From 1. It is 0 if it is not known.
    pub column: u32,
}

impl ItemView<'_> {
    /// What the item `!7 = ...` or `!name = ...` defines.
    pub fn metadata(self) -> Option<Node> {
        if !matches!(self.item.kind, ItemKind::Metadata(_) | ItemKind::NamedMetadata) {
            return None;
        }
        let mut parser = self.parser_at(self.item.symbol.as_ref()?.span.end);
        parser.eat(TokenKind::Equals);
        node(&mut parser, None).ok()
    }

    /// The item that defines the node which `reference` refers to.
    pub fn referenced(self, reference: &Node) -> Option<Self> {
        let Node::Reference(number) = reference else { return None };
        self.numbered(Namespace::Metadata, *number)
    }

    /// The debug info that `node` is or refers to.
    pub fn debug_node(self, node: &Node) -> Option<DebugNode> {
        let resolved = match self.referenced(node) {
            Some(definition) => definition.metadata()?,
            None => node.clone(),
        };
        match resolved {
            Node::Debug(debug) => Some(debug),
            _ => None,
        }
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

    /// Where the instruction's `!dbg` says that it comes from. For inlined code, this is the place
    /// in the function that was inlined.
    pub fn source_location(self, instruction: &Instruction) -> Option<SourceLocation> {
        let attachment = instruction.attachments.iter().find(|each| each.name == "dbg")?;
        let location = self.debug_node(&self.attachment(attachment)?)?;
        if location.kind != DebugKind::Location {
            return None;
        }
        let file = self.file_of(&location);
        let text = |name| file.as_ref().and_then(|file| file.text(name)).unwrap_or_default().into();
        let number = |name| u32::try_from(location.integer(name).unwrap_or(0)).ok();
        Some(SourceLocation {
            filename: text("filename"),
            directory: text("directory"),
            line: number("line")?,
            column: number("column")?,
        })
    }

    /// The file of the nearest scope around `location` that names one.
    fn file_of(self, location: &DebugNode) -> Option<DebugNode> {
        let mut scope = self.debug_node(location.field("scope")?)?;
        // Bounded, since a scope can name itself as its own scope.
        for _ in 0..MAX_NESTING {
            if let Some(file) = scope.field("file").and_then(|file| self.debug_node(file)) {
                return Some(file);
            }
            scope = self.debug_node(scope.field("scope")?)?;
        }
        None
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

impl DebugNode {
    /// The value of the field `name`.
    pub fn field(&self, name: &str) -> Option<&Node> {
        let (_, value) = self.fields.iter().find(|(each, _)| each == name)?;
        Some(value)
    }

    /// A field that is a number, such as `line`.
    pub fn integer(&self, name: &str) -> Option<i128> {
        match self.field(name)? {
            Node::Integer(integer) => Some(*integer),
            _ => None,
        }
    }

    /// A field that is a string, such as `filename`.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.field(name)? {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A field that is a named constant, such as `tag`.
    pub fn keyword(&self, name: &str) -> Option<&str> {
        match self.field(name)? {
            Node::Keyword(keyword) => Some(keyword),
            _ => None,
        }
    }
}

impl DebugKind {
    fn from_name(name: &str) -> Self {
        match name {
            "DILocation" => Self::Location,
            "DIFile" => Self::File,
            "DICompileUnit" => Self::CompileUnit,
            "DISubprogram" => Self::Subprogram,
            "DILexicalBlock" => Self::LexicalBlock,
            "DILexicalBlockFile" => Self::LexicalBlockFile,
            "DINamespace" => Self::Namespace,
            "DIBasicType" => Self::BasicType,
            "DIDerivedType" => Self::DerivedType,
            "DICompositeType" => Self::CompositeType,
            "DISubroutineType" => Self::SubroutineType,
            "DISubrange" => Self::Subrange,
            "DIEnumerator" => Self::Enumerator,
            "DILocalVariable" => Self::LocalVariable,
            "DIGlobalVariable" => Self::GlobalVariable,
            "DIGlobalVariableExpression" => Self::GlobalVariableExpression,
            "DIExpression" => Self::Expression,
            "DILabel" => Self::Label,
            _ => Self::Other(name.into()),
        }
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
            fields.push((parser.slice(label).trim_end_matches(':').into(), field_value(parser)?));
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

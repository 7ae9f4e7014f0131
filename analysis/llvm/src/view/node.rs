//! Metadata in full, with the fields of debug info.

use smol_str::SmolStr;

use crate::Operand;

/// A piece of metadata, or the value of a field of debug info.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// `null`.
    Null,
    /// `!7`. [`super::ItemView::resolve`] leads to its definition.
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

impl DebugNode {
    /// The value of the field `name`.
    pub fn field(&self, name: &str) -> Option<&Node> {
        let (_, value) = self.fields.iter().find(|(label, _)| label == name)?;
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
    pub(super) fn from_name(name: &str) -> Self {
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

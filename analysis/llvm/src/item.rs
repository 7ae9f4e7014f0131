//! The top-level entities of a module.

use std::fmt;

use smol_str::SmolStr;
use spirv_lens_base::{AddressSpace, Span, first_line};

use crate::{Attachment, Function, Metadata, Name, Operand, Type};

/// One top-level entity. All its spans are relative to the start of [`Item::text`].
#[derive(Debug, PartialEq)]
pub struct Item {
    /// The comments and white space before the entity, then the entity. The items' texts add up to
    /// the file.
    pub text: Box<str>,
    /// Whether the text may have a lit command in it.
    pub(crate) has_run_line: bool,
    /// The entity alone.
    pub span: Span,
    pub kind: ItemKind,
    /// What the item defines.
    pub symbol: Option<Symbol>,
    /// The module-level names that it uses, in the order of the text.
    pub references: Vec<Symbol>,
    pub errors: Vec<SyntaxError>,
}

#[derive(Debug, PartialEq)]
pub enum ItemKind {
    Function(Box<Function>),
    Global(Box<Global>),
    /// An `alias` or an `ifunc`, with what it stands for.
    Alias(Operand),
    /// `None` for an opaque type.
    Type(Option<Type>),
    Attributes(Vec<Attribute>),
    Metadata(Metadata),
    /// `!name = !{...}`. Each of its operands is in [`Item::references`].
    NamedMetadata,
    Triple(SmolStr),
    DataLayout(SmolStr),
    SourceFilename,
    ModuleAssembly,
    Comdat,
    /// A summary entry or a `uselistorder`, which mean nothing to code generation.
    Directive,
    /// Text that did not parse.
    Invalid,
    /// What follows the last entity.
    End,
}

/// A global variable.
#[derive(Debug, PartialEq)]
pub struct Global {
    pub ty: Type,
    /// Where `ty` is written.
    pub type_span: Span,
    pub address_space: AddressSpace,
    pub is_constant: bool,
    /// Linkage, visibility and the like.
    pub attributes: Vec<Attribute>,
    pub initializer: Option<Operand>,
    pub section: Option<SmolStr>,
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// A keyword, without its arguments.
    Word(SmolStr),
    /// `"key"="value"`; the value may be empty.
    Text(SmolStr, SmolStr),
    /// `#0`.
    Group(u32),
}

/// A module-level name where it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub namespace: Namespace,
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Global,
    Type,
    Attributes,
    Metadata,
    Comdat,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The text may be valid, but it is past a limit of ours.
    pub is_limit: bool,
}

impl Item {
    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            ItemKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn global(&self) -> Option<&Global> {
        match &self.kind {
            ItemKind::Global(global) => Some(global),
            _ => None,
        }
    }

    pub(crate) fn is_end(&self) -> bool {
        matches!(self.kind, ItemKind::End)
    }

    /// Whether this is a function with a body.
    pub fn is_definition(&self) -> bool {
        self.function().is_some_and(|function| function.body.is_some())
    }

    pub fn name(&self) -> Option<&Name> {
        self.symbol.as_ref().map(|symbol| &symbol.name)
    }

    /// The name, or else the first line: where to point at the item as a whole.
    pub fn head(&self) -> Span {
        if let Some(symbol) = &self.symbol {
            return symbol.span;
        }
        let length = first_line(&self.text[self.span]).len() as u32;
        Span::new(self.span.start, self.span.start + length)
    }

    /// The references written inside `span`.
    pub fn references_in(&self, span: Span) -> &[Symbol] {
        let position = |offset: u32| {
            self.references.partition_point(|reference| reference.span.start < offset)
        };
        &self.references[position(span.start)..position(span.end)]
    }
}

impl Global {
    /// Whether `word` is the variable's linkage or another keyword written on it.
    pub fn has_keyword(&self, word: &str) -> bool {
        self.attributes.contains(&Attribute::Word(SmolStr::new(word)))
    }
}

impl Namespace {
    pub fn sigil(self) -> char {
        match self {
            Self::Global => '@',
            Self::Type => '%',
            Self::Attributes => '#',
            Self::Metadata => '!',
            Self::Comdat => '$',
        }
    }
}

impl Symbol {
    pub fn is_same_name(&self, other: &Self) -> bool {
        self.namespace == other.namespace && self.name == other.name
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.namespace.sigil(), self.name)
    }
}

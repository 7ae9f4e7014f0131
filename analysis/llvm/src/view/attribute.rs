//! Attributes with their arguments.

use std::ops::Range;

use smol_str::SmolStr;

use super::integer::Integer;
use super::item::ItemView;
use crate::keywords::Linkage;
use crate::parser::{Parsed, Parser, is_pointee_attribute};
use crate::{Attribute, ItemKind, Name, Namespace, Operand, TokenKind, Type};

/// The attributes of one function, variable, parameter, result or call, in the order of the text.
/// A group such as `#0` is replaced by what it holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(pub Vec<FullAttribute>);

/// An [`Attribute`] with its argument. Linkage, a calling convention and the like count too.
#[derive(Clone, Debug, PartialEq)]
pub enum FullAttribute {
    /// One that LLVM defines, such as `nounwind` or `align 4`.
    Keyword { name: SmolStr, argument: Argument },
    /// `"key"="value"`. The value of a lone `"key"` is empty.
    Text { key: SmolStr, value: SmolStr },
}

/// What follows the keyword of an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// Nothing, as for `nounwind`.
    None,
    /// As in `align 4`, `dereferenceable(16)` or `allocsize(0, 1)`.
    Integers(Vec<u64>),
    /// As in `byval(%pair)`.
    Type(Type),
    /// As in `range(i32 0, 9)`.
    Range(IntegerRange),
    /// As in `initializes((0, 4), (8, 12))`. Each range leaves out its end.
    ByteRanges(Vec<Range<i64>>),
    /// As in `nofpclass(nan inf)` or `memory(read, argmem: write)`.
    Words(Vec<LabelledWord>),
    /// As in `section "data"` or `allockind("alloc")`.
    Text(SmolStr),
    /// As in `comdat($group)`.
    Comdat(Name),
    /// As in `personality ptr @f`.
    Constant(Operand),
}

/// The values from `start` up to but not including `end`. It may wrap around.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntegerRange {
    pub start: Integer,
    pub end: Integer,
}

/// A word in an attribute's parentheses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledWord {
    /// The last label before it: `argmem` for the `write` in `memory(read, argmem: write)`.
    pub label: Option<SmolStr>,
    pub word: SmolStr,
}

/// How a function is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallingConvention {
    /// `ccc`, as in C. This is the default.
    C,
    /// `fastcc`: whatever is fastest.
    Fast,
    /// `coldcc`: whatever costs the caller least, for a function that is seldom called.
    Cold,
    /// `spir_func`: a function that runs on the device and is called from it.
    SpirFunction,
    /// `spir_kernel`: a function that the host starts.
    SpirKernel,
    /// Any other that is written as `cc 10`.
    Numbered(u64),
    /// Any other that is written as a keyword, such as `amdgpu_kernel`.
    Named(SmolStr),
}

impl Attributes {
    /// Whether the keyword `name` is among them.
    pub fn has(&self, name: &str) -> bool {
        self.argument(name).is_some()
    }

    /// What follows the keyword `name`.
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        let (_, argument) = self.keywords().find(|&(keyword, _)| keyword == name)?;
        Some(argument)
    }

    /// The number of an attribute that has one, such as `dereferenceable`.
    pub fn integer(&self, name: &str) -> Option<u64> {
        match self.argument(name)? {
            Argument::Integers(integers) => integers.first().copied(),
            _ => None,
        }
    }

    /// The type of an attribute that has one, such as `byval`.
    pub fn ty(&self, name: &str) -> Option<&Type> {
        match self.argument(name)? {
            Argument::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The value of `"key"="value"`.
    pub fn text(&self, wanted: &str) -> Option<&str> {
        self.0.iter().find_map(|attribute| match attribute {
            FullAttribute::Text { key, value } if key == wanted => Some(value.as_str()),
            _ => None,
        })
    }

    /// The `align`, in bytes.
    pub fn alignment(&self) -> Option<u64> {
        self.integer("align")
    }

    /// The values that a parameter or a result may have. Any other is poison.
    pub fn range(&self) -> Option<&IntegerRange> {
        match self.argument("range")? {
            Argument::Range(range) => Some(range),
            _ => None,
        }
    }

    /// The linkage of a function, a variable or an alias.
    pub fn linkage(&self) -> Linkage {
        let written = self.keywords().find_map(|(name, _)| Linkage::from_keyword(name));
        written.unwrap_or(Linkage::External)
    }

    /// The calling convention of a function or a call.
    pub fn calling_convention(&self) -> CallingConvention {
        if let Some(number) = self.integer("cc") {
            return CallingConvention::from_number(number);
        }
        let written = self.keywords().find_map(|(name, _)| CallingConvention::from_keyword(name));
        written.unwrap_or(CallingConvention::C)
    }

    fn keywords(&self) -> impl Iterator<Item = (&str, &Argument)> {
        self.0.iter().filter_map(|attribute| match attribute {
            FullAttribute::Keyword { name, argument } => Some((name.as_str(), argument)),
            FullAttribute::Text { .. } => None,
        })
    }
}

impl CallingConvention {
    /// The numbers are those of LLVM's `CallingConv.h`.
    pub(crate) fn from_number(number: u64) -> Self {
        match number {
            0 => Self::C,
            8 => Self::Fast,
            9 => Self::Cold,
            75 => Self::SpirFunction,
            76 => Self::SpirKernel,
            _ => Self::Numbered(number),
        }
    }

    pub(super) fn from_keyword(word: &str) -> Option<Self> {
        /// The targets whose conventions do not all end in `cc`.
        const TARGETS: [&str; 3] = ["amdgpu_", "ptx_", "aarch64_"];
        if let Some(number) = word.strip_prefix("cc").and_then(|digits| digits.parse().ok()) {
            return Some(Self::from_number(number));
        }
        let is_of_target = TARGETS.iter().any(|target| word.starts_with(target));
        match word {
            "ccc" => Some(Self::C),
            "fastcc" => Some(Self::Fast),
            "coldcc" => Some(Self::Cold),
            "spir_func" => Some(Self::SpirFunction),
            "spir_kernel" => Some(Self::SpirKernel),
            _ if is_of_target || word.ends_with("cc") => Some(Self::Named(word.into())),
            _ => None,
        }
    }
}

impl ItemView<'_> {
    /// What the item `attributes #0 = { ... }` holds.
    pub fn group_attributes(self) -> Option<Attributes> {
        if !matches!(self.item.kind, ItemKind::Attributes(_)) {
            return None;
        }
        let mut parser = self.parser_after_name()?;
        parser.eat(TokenKind::OpenBrace);
        self.read_attributes(&mut parser, |parser| parser.at_attribute()).map(Attributes)
    }

    /// Reads attributes for as long as `has_more` holds.
    pub(super) fn read_attributes(
        self,
        parser: &mut Parser,
        has_more: impl Fn(&Parser) -> bool,
    ) -> Option<Vec<FullAttribute>> {
        let mut attributes = Vec::new();
        while has_more(parser) {
            if !parser.at(TokenKind::AttributeGroup) {
                attributes.push(full_attribute(parser).ok()?);
            } else if let Attribute::Group(number) = parser.attribute().ok()?
                // LLVM takes a group that is not defined for an empty one.
                && let Some(group) = self.numbered(Namespace::Attributes, number)
                && let Some(Attributes(members)) = group.group_attributes()
            {
                attributes.extend(members);
            }
        }
        Some(attributes)
    }
}

pub(super) fn full_attribute(parser: &mut Parser) -> Parsed<FullAttribute> {
    if parser.at(TokenKind::String) {
        let (key, value) = parser.text_attribute()?;
        return Ok(FullAttribute::Text { key, value });
    }
    let name = parser.word();
    parser.expect(TokenKind::Word, "an attribute")?;
    let argument = match name {
        "prefix" | "prologue" | "personality" => Argument::Constant(parser.operand()?),
        _ if parser.eat(TokenKind::OpenParen) => argument_in_parentheses(parser, name)?,
        // A group has `align=4` where a parameter has `align 4`.
        _ if parser.eat(TokenKind::Equals) => Argument::Integers(vec![parser.number()?]),
        "align" | "cc" => Argument::Integers(vec![parser.number()?]),
        "section" | "partition" | "gc" | "code_model" => Argument::Text(parser.string()?),
        _ => Argument::None,
    };
    Ok(FullAttribute::Keyword { name: name.into(), argument })
}

/// Reads what follows the `(` of the attribute `name`, up to and with the `)`.
fn argument_in_parentheses(parser: &mut Parser, name: &str) -> Parsed<Argument> {
    let argument = match parser.token.kind {
        _ if is_pointee_attribute(name) => Argument::Type(parser.ty()?),
        _ if name == "range" => Argument::Range(integer_range(parser)?),
        TokenKind::String => Argument::Text(parser.string()?),
        TokenKind::Comdat => Argument::Comdat(parser.take_reference(Namespace::Comdat)),
        TokenKind::Integer => {
            return parser.list(TokenKind::CloseParen, Parser::number).map(Argument::Integers);
        }
        TokenKind::OpenParen => {
            let ranges = parser.list(TokenKind::CloseParen, Parser::byte_range)?;
            return Ok(Argument::ByteRanges(ranges));
        }
        _ => Argument::Words(labelled_words(parser)),
    };
    parser.expect(TokenKind::CloseParen, "`)`")?;
    Ok(argument)
}

/// Reads `i32 0, 9`.
fn integer_range(parser: &mut Parser) -> Parsed<IntegerRange> {
    let Type::Integer(width) = parser.ty()? else { return parser.expected("an integer type") };
    let start = range_bound(parser, width)?;
    parser.comma()?;
    let end = range_bound(parser, width)?;
    Ok(IntegerRange { start, end })
}

fn range_bound(parser: &mut Parser, width: u32) -> Parsed<Integer> {
    let token = parser.expect(TokenKind::Integer, "a number")?;
    match Integer::parse(parser.slice(token), width) {
        Some(bound) => Ok(bound),
        None => parser.expected("a number"),
    }
}

/// Reads `read, argmem: write`. Commas, bars and spaces all separate words.
fn labelled_words(parser: &mut Parser) -> Vec<LabelledWord> {
    let mut words = Vec::new();
    let mut label = None;
    loop {
        let text = parser.slice(parser.token);
        match parser.token.kind {
            TokenKind::Label => label = Some(text.trim_end_matches(':').into()),
            // A label with a space before its colon.
            TokenKind::Word if parser.peek().kind == TokenKind::Colon => label = Some(text.into()),
            TokenKind::Word => words.push(LabelledWord { label: label.clone(), word: text.into() }),
            TokenKind::Comma | TokenKind::Bar | TokenKind::Colon => {}
            _ => return words,
        }
        parser.bump();
    }
}

//! The exact value of each kind of constant.

use smol_str::SmolStr;
use spirv_lens_base::Span;

use super::float::Float;
use super::integer::Integer;
use super::item::ItemView;
use super::operation::OperationView;
use super::spans::{BlockAddress, block_address};
use crate::name::unquote_bytes;
use crate::{Name, Operand, TokenKind, Type, Value};

/// An operand that is neither a local nor metadata. The operands inside it are decoded in turn by
/// [`ItemView::constant`].
#[derive(Clone, Debug)]
pub enum Constant<'a> {
    /// An integer, a boolean, or a value of a byte type such as `b8`.
    Integer(Integer),
    /// A floating-point number.
    Float(Float),
    /// The elements of `c"text"`.
    Bytes(Vec<u8>),
    /// `null`, the pointer.
    Null,
    /// `none`, the empty token.
    NoToken,
    /// `zeroinitializer`: the zero of any type.
    Zero,
    /// `undef`: any bits, which may differ from one use to the next.
    Undef,
    /// `poison`: it spreads to what is computed from it, and to branch on it is undefined.
    Poison,
    /// The elements of a struct, an array or a vector.
    Aggregate(&'a [Operand]),
    /// A vector with this value in each lane.
    Splat(&'a Operand),
    /// The address of a function or a variable.
    Global(&'a Name),
    /// A constant expression, such as `getelementptr (...)`.
    Expression(OperationView<'a>),
    /// The address of a block.
    BlockAddress(BlockAddress),
    /// The address of a function in this program that does what the given one does.
    DsoLocalEquivalent(&'a Operand),
    /// The address of a function itself, and not of its stub for control-flow integrity.
    NoCfi(&'a Operand),
    /// A signed pointer: the pointer, the key, and then what else the signature depends on.
    PtrAuth(&'a [Operand]),
    /// The callee of a call of inline assembly.
    InlineAssembly(InlineAssembly),
}

/// `asm sideeffect "text", "constraints"`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InlineAssembly {
    pub text: SmolStr,
    /// With commas between them, as in `=r,r,~{memory}`.
    pub constraints: SmolStr,
    pub has_side_effects: bool,
    pub aligns_stack: bool,
    pub is_intel_dialect: bool,
    pub can_unwind: bool,
}

impl InlineAssembly {
    /// Whether it does nothing but keep the compiler from moving memory accesses across it.
    pub fn is_compiler_barrier(&self) -> bool {
        self.text.is_empty() && self.constraints == "~{memory}"
    }
}

impl<'a> ItemView<'a> {
    /// `None` for a local, for metadata, and for a literal that is not of the operand's type, as in
    /// `i32 1.5`.
    pub fn constant(self, operand: &'a Operand) -> Option<Constant<'a>> {
        let text = &self.item.text[operand.span];
        Some(match &operand.value {
            Value::Local(_) | Value::Metadata(_) => return None,
            Value::Integer(_) | Value::Literal => literal(text, self.module.resolve(&operand.ty))?,
            Value::Zero if text == "null" => Constant::Null,
            Value::Zero if text == "none" => Constant::NoToken,
            Value::Zero => Constant::Zero,
            Value::Undefined if text == "undef" => Constant::Undef,
            Value::Undefined => Constant::Poison,
            Value::Aggregate(elements) => Constant::Aggregate(elements),
            Value::Splat(element) => Constant::Splat(element),
            Value::Global(name) => Constant::Global(name),
            Value::Expression(_) => Constant::Expression(self.expression(operand)?),
            Value::Wrapped(inner) => self.wrapped(operand, inner)?,
            Value::InlineAssembly => Constant::InlineAssembly(self.inline_assembly(operand)?),
        })
    }

    /// The text and the constraints of a callee that is inline assembly.
    pub fn inline_assembly(self, callee: &Operand) -> Option<InlineAssembly> {
        let mut parser = self.parser_at(callee.span.start);
        if !parser.eat_word("asm") {
            return None;
        }
        let mut assembly = InlineAssembly::default();
        while parser.at(TokenKind::Word) {
            match parser.word() {
                "sideeffect" => assembly.has_side_effects = true,
                "alignstack" => assembly.aligns_stack = true,
                "inteldialect" => assembly.is_intel_dialect = true,
                "unwind" => assembly.can_unwind = true,
                _ => return None,
            }
            parser.bump();
        }
        assembly.text = parser.string().ok()?;
        parser.comma().ok()?;
        assembly.constraints = parser.string().ok()?;
        Some(assembly)
    }

    /// Where the operand's type is written, without the attributes that may follow it. `None` if
    /// the type is implied, as for the second operand of an `add`.
    pub fn type_span(self, operand: &Operand) -> Option<Span> {
        if operand.start == operand.span.start {
            return None;
        }
        let mut parser = self.parser_at(operand.start);
        parser.ty().ok()?;
        Some(parser.span_from(operand.start))
    }

    fn wrapped(self, operand: &Operand, inner: &'a [Operand]) -> Option<Constant<'a>> {
        let mut parser = self.parser_at(operand.span.start);
        match parser.word() {
            "blockaddress" => block_address(&mut parser).map(Constant::BlockAddress),
            "dso_local_equivalent" => inner.first().map(Constant::DsoLocalEquivalent),
            "no_cfi" => inner.first().map(Constant::NoCfi),
            _ => Some(Constant::PtrAuth(inner)),
        }
    }
}

fn literal<'a>(text: &str, ty: &Type) -> Option<Constant<'a>> {
    match *ty {
        Type::Integer(width) | Type::Byte(width) => {
            Integer::parse(text, width).map(Constant::Integer)
        }
        Type::Float(kind) if !is_integer(text) => Float::parse(text, kind).map(Constant::Float),
        Type::Array(_) => Some(Constant::Bytes(unquote_bytes(text.strip_prefix('c')?))),
        _ => None,
    }
}

/// LLVM refuses `float 1`: a float needs its decimal point.
fn is_integer(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}

use std::fmt::{self, Display, Write};

use crate::grammar::{self, Enumeration, Op, Opcode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub opcode: u16,
    pub result_type: Option<Id>,
    pub result: Option<Id>,
    /// Those after the result.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Id(Id),
    Number(Number),
    String(Box<str>),
    Enumerant(&'static Enumeration, u32),
    /// The instruction that an `OpExtInst` or an `OpSpecConstantOp` performs.
    Opcode(&'static Opcode),
    /// A word that the grammar does not explain.
    Raw(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Unsigned(u64),
    Signed(i64),
    Half(u16),
    BFloat(u16),
    Float(u32),
    Double(u64),
}

impl Instruction {
    /// `None` for an opcode that is newer than the grammar.
    pub fn op(&self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }

    pub fn is(&self, op: Op) -> bool {
        u32::from(self.opcode) == op as u32
    }

    /// `OpLoad`, or `!4711` for an unknown opcode.
    pub fn opcode_name(&self) -> String {
        match grammar::opcode(self.opcode.into()) {
            Some(opcode) => format!("Op{}", opcode.name),
            None => format!(
                "!{:#010x}",
                (self.operands.len() as u32 + 1) << 16 | u32::from(self.opcode)
            ),
        }
    }

    pub fn id(&self, index: usize) -> Option<Id> {
        match self.operands.get(index)? {
            Operand::Id(id) => Some(*id),
            _ => None,
        }
    }

    pub fn integer(&self, index: usize) -> Option<u64> {
        match self.operands.get(index)? {
            Operand::Number(Number::Unsigned(integer)) => Some(*integer),
            Operand::Number(Number::Signed(integer)) => Some(integer.cast_unsigned()),
            _ => None,
        }
    }

    pub fn string(&self, index: usize) -> Option<&str> {
        match self.operands.get(index)? {
            Operand::String(text) => Some(text),
            _ => None,
        }
    }

    /// The name of the enumerant at `index`.
    pub fn enumerant(&self, index: usize) -> Option<&'static str> {
        match self.operands.get(index)? {
            Operand::Enumerant(enumeration, value) => Some(enumeration.get(*value)?.name),
            _ => None,
        }
    }

    /// Every id that the instruction uses, its result type first.
    pub fn uses(&self) -> impl Iterator<Item = Id> {
        self.result_type
            .into_iter()
            .chain((0..self.operands.len()).filter_map(|index| self.id(index)))
    }

    /// The instruction as assembly, with each id spelled by `name`.
    pub fn text<Name: Display>(&self, name: impl Fn(Id) -> Name) -> String {
        let mut text =
            self.result.map(|result| format!("%{} = ", name(result))).unwrap_or_default();
        text += &self.opcode_name();
        for operand in self.result_type.map(Operand::Id).iter().chain(&self.operands) {
            let written = match operand {
                Operand::Id(id) => write!(text, " %{}", name(*id)),
                Operand::Number(number) => write!(text, " {number}"),
                Operand::String(string) => {
                    write!(text, " \"{}\"", string.replace('\\', "\\\\").replace('"', "\\\""))
                }
                Operand::Enumerant(enumeration, value) => {
                    let names: Vec<&str> = enumeration
                        .decode(*value)
                        .iter()
                        .flatten()
                        .map(|known| known.name)
                        .collect();
                    write!(text, " {}", names.join("|"))
                }
                Operand::Opcode(opcode) => write!(text, " {}", opcode.name),
                Operand::Raw(word) => write!(text, " !{word}"),
            };
            written.expect("writing to a string cannot fail");
        }
        text
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unsigned(integer) => integer.fmt(f),
            Self::Signed(integer) => integer.fmt(f),
            Self::Half(bits) => {
                write_float(f, half::f16::from_bits(bits).to_f32(), bits.into(), 16, 10)
            }
            Self::BFloat(bits) => {
                write_float(f, half::bf16::from_bits(bits).to_f32(), bits.into(), 16, 7)
            }
            Self::Float(bits) => write_float(f, f32::from_bits(bits), bits.into(), 32, 23),
            Self::Double(bits) => write_float(f, f64::from_bits(bits), bits, 64, 52),
        }
    }
}

/// Assembly has no word for infinity or NaN: they are hexadecimal floats whose exponent is one past
/// the largest.
fn write_float(
    f: &mut fmt::Formatter<'_>,
    value: impl fmt::Debug,
    bits: u64,
    width: u32,
    fraction: u32,
) -> fmt::Result {
    let exponent_bits = width - 1 - fraction;
    let exponent_mask = (1 << exponent_bits) - 1;
    if (bits >> fraction) & exponent_mask != exponent_mask {
        let text = format!("{value:?}");
        return f.write_str(text.strip_suffix(".0").unwrap_or(&text));
    }
    let digits = fraction.div_ceil(4);
    let payload = (bits & ((1 << fraction) - 1)) << (digits * 4 - fraction);
    let mantissa = format!("1.{payload:0width$x}", width = digits as usize);
    let sign = if bits >> (width - 1) == 1 { "-" } else { "" };
    write!(
        f,
        "{sign}0x{}p+{}",
        mantissa.trim_end_matches('0').trim_end_matches('.'),
        1 << (exponent_bits - 1)
    )
}

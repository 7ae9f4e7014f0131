//! Literal numbers: their types, their bits, and how assembly spells them.

use std::fmt::{self, Debug, Display};

/// A literal. A float is kept as its bits, so that each NaN stays what it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Unsigned(u64),
    Signed(i64),
    Half(u16),
    BFloat(u16),
    Float(u32),
    Double(u64),
}

/// The type of a literal. An integer has 1 to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NumberType {
    Unsigned { width: u32 },
    Signed { width: u32 },
    Half,
    BFloat,
    Float,
    Double,
}

impl NumberType {
    pub fn width(self) -> u32 {
        match self {
            Self::Unsigned { width } | Self::Signed { width } => width,
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    /// `None` for an integer.
    pub fn float_format(self) -> Option<FloatFormat> {
        match self {
            Self::Unsigned { .. } | Self::Signed { .. } => None,
            Self::Half => Some(FloatFormat::HALF),
            Self::BFloat => Some(FloatFormat::BFLOAT),
            Self::Float => Some(FloatFormat::FLOAT),
            Self::Double => Some(FloatFormat::DOUBLE),
        }
    }

    /// The number of this type that has these bits.
    pub fn number(self, bits: u64) -> Number {
        match self {
            Self::Unsigned { .. } => Number::Unsigned(bits),
            Self::Signed { width } => {
                let unused = 64 - width;
                Number::Signed((bits << unused).cast_signed() >> unused)
            }
            Self::Half => Number::Half(bits as u16),
            Self::BFloat => Number::BFloat(bits as u16),
            Self::Float => Number::Float(bits as u32),
            Self::Double => Number::Double(bits),
        }
    }
}

/// The layout of a float: a sign bit, then the exponent, then the fraction.
#[derive(Clone, Copy)]
pub(crate) struct FloatFormat {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
}

impl FloatFormat {
    const HALF: Self = Self { exponent_bits: 5, fraction_bits: 10 };
    const BFLOAT: Self = Self { exponent_bits: 8, fraction_bits: 7 };
    const FLOAT: Self = Self { exponent_bits: 8, fraction_bits: 23 };
    pub const DOUBLE: Self = Self { exponent_bits: 11, fraction_bits: 52 };

    pub fn sign_mask(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// These are also the bits of infinity.
    pub fn exponent_mask(self) -> u64 {
        self.sign_mask() - 1 - self.fraction_mask()
    }

    pub fn fraction_mask(self) -> u64 {
        (1 << self.fraction_bits) - 1
    }

    /// The exponent of the largest finite number, which is also the bias.
    pub fn largest_exponent(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// Writes the float that has this `value` and these `bits`.
    fn write(self, f: &mut fmt::Formatter<'_>, value: impl Debug, bits: u64) -> fmt::Result {
        if bits & self.exponent_mask() == self.exponent_mask() {
            return self.write_non_finite(f, bits);
        }
        // `Debug` uses an exponent for very large and very small numbers, and `Display` does not.
        let text = format!("{value:?}");
        f.write_str(text.strip_suffix(".0").unwrap_or(&text))
    }

    /// Assembly has no word for infinity or NaN. They are hexadecimal floats whose exponent is one
    /// past the largest, such as `0x1p+128` and `0x1.8p+128`.
    fn write_non_finite(self, f: &mut fmt::Formatter<'_>, bits: u64) -> fmt::Result {
        let sign = if bits & self.sign_mask() == 0 { "" } else { "-" };
        let digits = self.fraction_bits.div_ceil(4);
        let fraction = (bits & self.fraction_mask()) << (digits * 4 - self.fraction_bits);
        let mantissa = format!("1.{fraction:0width$x}", width = digits as usize);
        let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
        write!(f, "{sign}0x{mantissa}p+{}", self.largest_exponent() + 1)
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unsigned(integer) => Display::fmt(&integer, f),
            Self::Signed(integer) => Display::fmt(&integer, f),
            Self::Half(bits) => {
                FloatFormat::HALF.write(f, half::f16::from_bits(bits).to_f32(), bits.into())
            }
            Self::BFloat(bits) => {
                FloatFormat::BFLOAT.write(f, half::bf16::from_bits(bits).to_f32(), bits.into())
            }
            Self::Float(bits) => FloatFormat::FLOAT.write(f, f32::from_bits(bits), bits.into()),
            Self::Double(bits) => FloatFormat::DOUBLE.write(f, f64::from_bits(bits), bits),
        }
    }
}

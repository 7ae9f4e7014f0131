//! The types of scalars, and where they lie in memory.

use std::fmt;

use crate::arithmetic::float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// With its width in bits. A boolean has one.
    Int(u16),
    Float(Format),
    /// With its width in memory. The handle of a resource is one too.
    Pointer(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
}

/// A scalar inside a value in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: u64,
    pub scalar: Scalar,
}

/// A type, flattened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub fields: Vec<Field>,
    /// The distance between two such values in an array.
    pub size: u64,
}

impl Scalar {
    pub const BOOL: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);
    pub const F32: Self = Self::Float(Format::Single);
    pub const F64: Self = Self::Float(Format::Double);

    pub fn bits(self) -> u16 {
        match self {
            Self::Int(bits) | Self::Pointer(bits) => bits,
            Self::Float(format) => format.bits(),
        }
    }

    /// How many bytes a store writes.
    pub fn bytes(self) -> u64 {
        u64::from(self.bits()).div_ceil(8)
    }

    /// How many registers it takes. Only an integer of over 64 bits has several.
    pub(crate) fn registers(self) -> u32 {
        u32::from(self.bits()).div_ceil(64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_nan(self, bits: u64) -> bool {
        matches!(self, Self::Float(format) if float::to_f64(format, bits).is_nan())
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_))
    }
}

impl Format {
    pub fn bits(self) -> u16 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    /// Those after the binary point.
    pub fn fraction_bits(self) -> u16 {
        match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }
}

impl Shape {
    pub fn of(scalar: Scalar) -> Self {
        Self { fields: vec![Field { offset: 0, scalar }], size: scalar.bytes() }
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        self.fields.iter().map(|field| field.scalar).collect()
    }

    /// Adds the fields of a member that starts at `offset`.
    pub(crate) fn include(&mut self, member: &Self, offset: u64) {
        for field in &member.fields {
            self.fields.push(Field { offset: offset.saturating_add(field.offset), ..*field });
        }
    }

    /// The fields, with each integer of over 64 bits cut into the parts that its registers hold.
    pub fn words(&self) -> Vec<Field> {
        let mut words = Vec::new();
        for &Field { offset, scalar } in &self.fields {
            for index in 0..scalar.registers() as u16 {
                let word = Scalar::Int((scalar.bits() - 64 * index).min(64));
                let scalar = if scalar.bits() <= 64 { scalar } else { word };
                words.push(Field { offset: offset + 8 * u64::from(index), scalar });
            }
        }
        words
    }

    /// The field at `index` in an endless array of this shape, which must have a field.
    pub fn repeated(&self, index: usize) -> Field {
        let field = self.fields[index % self.fields.len()];
        let element = (index / self.fields.len()) as u64;
        Field { offset: element * self.size + field.offset, ..field }
    }
}

/// As LLVM spells it.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(Format::Half) => f.write_str("half"),
            Self::Float(Format::BFloat) => f.write_str("bfloat"),
            Self::Float(Format::Single) => f.write_str("float"),
            Self::Float(Format::Double) => f.write_str("double"),
            Self::Pointer(_) => f.write_str("ptr"),
        }
    }
}

//! Makes up the values of an input.
//!
//! Each input has a style. Most programs need small numbers for their sizes and indices, or no run
//! is defined, while most faults of arithmetic need large ones. A mix in one input would have neither.

use std::sync::Arc;

use fastrand::Rng;

use crate::arithmetic::{float, mask};
use crate::code::{Format, Program, Scalar};

#[derive(Clone, Debug)]
pub(crate) struct Maker {
    random: Rng,
    style: Style,
    constants: Arc<Constants>,
}

/// What the module mentions.
#[derive(Debug, Default)]
pub(crate) struct Constants {
    integers: Vec<i64>,
    floats: Vec<f64>,
    /// A shader need not handle NaNs, infinities, subnormals or the sign of zero.
    is_plain: bool,
}

#[derive(Clone, Copy, Debug)]
struct Style {
    /// Ordinary integers are below this.
    bound: u64,
    has_zeros: bool,
    has_negatives: bool,
    /// Ordinary floats are multiples of a quarter, so that some are equal.
    is_coarse: bool,
    /// Ordinary floats are smaller than this.
    scale: f64,
    /// How many values in 16 are not ordinary, of integers of 32 bits and of all others. Indices
    /// and sizes are mostly of the first kind.
    odd_words: u8,
    odd_others: u8,
}

impl Constants {
    pub fn of(program: &Program) -> Arc<Self> {
        let (mut integers, mut floats) =
            (program.tables.integers.clone(), program.tables.floats.clone());
        integers.sort_unstable();
        integers.dedup();
        floats.sort_by(f64::total_cmp);
        floats.dedup();
        Arc::new(Self { integers, floats, is_plain: program.is_shader })
    }
}

impl Maker {
    pub fn new(seed: u64, constants: Arc<Constants>) -> Self {
        let mut random = Rng::with_seed(seed);
        let odd_words = pick(&mut random, &[0, 0, 0, 1, 2, 8, 16, 16]);
        let style = Style {
            bound: pick(&mut random, &[2, 4, 4, 8, 8, 16, 40, 100, 300]),
            has_zeros: random.u8(..3) != 0,
            has_negatives: random.u8(..3) == 0,
            is_coarse: random.u8(..3) == 0,
            scale: pick(&mut random, &[1.0, 1.0, 2.0, 4.0, 100.0]),
            odd_words,
            odd_others: pick(&mut random, &[0, odd_words, odd_words, 8]),
        };
        Self { random, style, constants }
    }

    /// One whose numbers a person can compute with.
    pub fn for_people(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let style = Style {
            bound: pick(&mut random, &[4, 4, 8, 9]),
            has_zeros: random.u8(..4) == 0,
            has_negatives: false,
            is_coarse: true,
            scale: pick(&mut random, &[2.0, 4.0, 8.0]),
            odd_words: 0,
            odd_others: 0,
        };
        Self { random, style, constants: Arc::default() }
    }

    /// For a scalar of up to 64 bits that is no pointer.
    pub fn value(&mut self, scalar: Scalar) -> u64 {
        let odds = if scalar == Scalar::I32 { self.style.odd_words } else { self.style.odd_others };
        let is_odd = self.random.u8(..16) < odds;
        match scalar {
            Scalar::Float(format) if is_odd => self.odd_float(format),
            Scalar::Float(format) => float::from_f64(format, self.ordinary_float()),
            _ if is_odd => self.odd_integer(scalar.bits() as u8) & mask(scalar.bits() as u8),
            _ => self.ordinary_integer() & mask(scalar.bits() as u8),
        }
    }

    /// A value that is near another, or unrelated.
    pub fn changed(&mut self, scalar: Scalar, bits: u64) -> u64 {
        match (scalar, self.random.u8(..4)) {
            (Scalar::Pointer(_), _) => bits,
            (Scalar::Int(width), 0) => {
                bits.wrapping_add_signed(self.random.i64(-2..=2)) & mask(width as u8)
            }
            (Scalar::Int(width), 1) => self.odd_integer(width as u8) & mask(width as u8),
            (Scalar::Float(format), 0) => self.odd_float(format),
            _ => self.value(scalar),
        }
    }

    pub fn ends_list(&mut self) -> bool {
        self.random.u8(..3) == 0
    }

    /// In bytes, and a multiple of the usual sizes of elements.
    pub fn size(&mut self) -> u64 {
        48 * self.random.u64(1..=4)
    }

    fn ordinary_integer(&mut self) -> u64 {
        let magnitude = self.random.u64(..self.style.bound) + u64::from(!self.style.has_zeros);
        if self.style.has_negatives && self.random.bool() {
            magnitude.wrapping_neg()
        } else {
            magnitude
        }
    }

    fn odd_integer(&mut self, width: u8) -> u64 {
        let nudge = self.random.i64(-1..=1);
        match self.random.u8(..8) {
            0 | 1 if !self.constants.integers.is_empty() => {
                pick(&mut self.random, &self.constants.integers).wrapping_add(nudge).cast_unsigned()
            }
            2 => pick(&mut self.random, &[0, 1_u64 << (width - 1)])
                .wrapping_add(nudge.cast_unsigned()),
            3 => (1_u64 << self.random.u8(..width)).wrapping_add_signed(nudge),
            4 => self.random.u64(..) >> self.random.u8(..64),
            _ => self.random.u64(..),
        }
    }

    fn ordinary_float(&mut self) -> f64 {
        let mut value = self.random.f64() * self.style.scale;
        if self.style.is_coarse {
            value = (value * 4.0).round() / 4.0;
        }
        let is_negative = self.random.u8(..4) < if self.style.has_negatives { 2 } else { 1 };
        if is_negative && value != 0.0 { -value } else { value }
    }

    fn odd_float(&mut self, format: Format) -> u64 {
        let infinity = float::infinity(format);
        let smallest_normal = 1 << format.fraction_bits();
        let magnitude = match self.random.u8(..8) {
            0 | 1 if !self.constants.floats.is_empty() => {
                let constant =
                    float::from_f64(format, pick(&mut self.random, &self.constants.floats));
                return self.allowed(format, constant);
            }
            2 => float::from_f64(format, pick(&mut self.random, &[0.0, 0.5, 1.0, 1.5, 2.0, 2.5])),
            3 | 4 => {
                let nan = float::from_f64(format, f64::NAN);
                pick(&mut self.random, &[0, 1, smallest_normal, infinity - 1, infinity, nan, nan])
            }
            5 => self.random.u64(..infinity),
            _ => float::from_f64(format, libm::ldexp(self.random.f64(), self.random.i32(-8..40))),
        };
        let sign = if self.random.bool() { format.sign_bit() } else { 0 };
        self.allowed(format, sign | magnitude)
    }

    fn allowed(&self, format: Format, bits: u64) -> u64 {
        let is_normal = (1 << format.fraction_bits()..float::infinity(format))
            .contains(&(bits & !format.sign_bit()));
        if is_normal || !self.constants.is_plain { bits } else { 0 }
    }
}

/// The index has 32 bits, so that it is the same on every machine.
pub(crate) fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize]
}

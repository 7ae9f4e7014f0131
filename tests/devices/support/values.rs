//! The types of operands, the values to try, and when two results count as the same.

use half::f16;
use spirv_lens_execute::{Format, Scalar, spell_bytes};

/// How many special values each type has. The first rows have each pair of them.
const SPECIALS: usize = 16;
pub const ROWS: usize = SPECIALS * SPECIALS + 128;

/// A scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: usize,
}

/// The values that an operand takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// The limits of the type, NaNs, subnormal numbers, and random bits.
    Any,
    /// The same without subnormal numbers, which a shader may take for zeros.
    Normal,
    /// Floats of both signs from 1/16 to 16, among them whole numbers and halves.
    Tame,
    /// The same without a sign.
    Positive,
    /// Floats between -1 and 1.
    Unit,
    /// Integers from 0 to just past their width.
    Amount,
    /// Integers from -20 to 20.
    Small,
}

/// How a float may differ from the device's. All NaNs are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    Exact,
    /// That many units in the last place. The two zeros are none apart.
    Ulps(u64),
    /// That share of the value, or of 1 if the value is smaller.
    Near(f64),
}

impl Type {
    /// Reads `i32`, `f16`, `bf16` or `4xf32`.
    pub fn parse(text: &str) -> Self {
        let (lanes, scalar) = text.split_once('x').unwrap_or(("1", text));
        let scalar = match scalar {
            "f16" => Scalar::Float(Format::Half),
            "bf16" => Scalar::Float(Format::BFloat),
            "f32" => Scalar::F32,
            "f64" => Scalar::F64,
            _ => Scalar::Int(scalar[1..].parse().unwrap_or_else(|_| panic!("no type: {text}"))),
        };
        Self { scalar, lanes: lanes.parse().unwrap() }
    }

    pub fn lane_size(self) -> usize {
        self.scalar.bytes() as usize
    }

    /// It is the alignment too, as in OpenCL C.
    pub fn size(self) -> usize {
        (self.lane_size() * self.lanes).next_power_of_two()
    }

    pub fn spell(self, bytes: &[u8]) -> String {
        let spell_lane = |lane: &[u8]| match self.scalar.bits() {
            ..=64 => spell_bytes(self.scalar, lane),
            _ => format!("{lane:02x?}"),
        };
        Vec::from_iter(bytes.chunks(self.lane_size()).take(self.lanes).map(spell_lane)).join(" ")
    }
}

impl Domain {
    pub fn parse(text: &str) -> Self {
        match text {
            "any" => Self::Any,
            "normal" => Self::Normal,
            "tame" => Self::Tame,
            "positive" => Self::Positive,
            "unit" => Self::Unit,
            "amount" => Self::Amount,
            "small" => Self::Small,
            _ => panic!("no domain: {text}"),
        }
    }

    /// The bytes of a scalar in this row, for the operand at this position.
    pub fn value(self, scalar: Scalar, row: usize, position: usize, random: &mut Rng) -> Vec<u8> {
        let special = match position {
            _ if row >= SPECIALS * SPECIALS => None,
            0 => Some(row / SPECIALS),
            1 => Some(row % SPECIALS),
            _ => Some(random.usize(..SPECIALS)),
        };
        let width = usize::from(scalar.bits());
        match (scalar, self, special) {
            (Scalar::Float(format), _, _) => {
                self.float(format, special, random).to_le_bytes()[..width / 8].to_vec()
            }
            (_, Self::Amount, _) => from_number(width, random.i64(0..width as i64 + 2)),
            (_, Self::Small, _) => from_number(width, random.i64(-20..=20)),
            (_, _, Some(index)) => special_integer(width, index),
            (_, _, None) => {
                // Numbers of each length, so that quotients and counts of zeros vary.
                let (length, sign) = (random.usize(1..=width), random.bool());
                from_bits(width, |bit| if bit < length { random.bool() } else { sign })
            }
        }
    }

    fn float(self, format: Format, special: Option<usize>, random: &mut Rng) -> u64 {
        let magnitude = match random.u8(..4) {
            0 => f64::from(random.u8(1..32)) / 2.0,
            _ => (1.0 + random.f64()) * f64::from(1 << random.u8(..8)) / 16.0,
        };
        let sign = if random.bool() { -1.0 } else { 1.0 };
        match (self, special) {
            (Self::Any, Some(index)) => special_float(format, index),
            (Self::Any, None) if random.bool() => random.u64(..) >> (64 - format.bits()),
            (Self::Normal, _) => {
                let bits = Self::Any.float(format, special, random);
                let sign = bits & format.sign_bit();
                if (bits ^ sign) >> format.fraction_bits() == 0 { sign } else { bits }
            }
            (Self::Positive, _) => encode(format, magnitude),
            (Self::Unit, _) => encode(format, sign * magnitude / 17.0),
            _ => encode(format, sign * magnitude),
        }
    }
}

pub type Rng = fastrand::Rng;

fn special_integer(width: usize, index: usize) -> Vec<u8> {
    const NUMBERS: [i64; 9] = [0, 1, 2, 3, 7, 100, -1, -2, -100];
    let (top, middle) = (width - 1, width / 2);
    match index {
        0..9 => from_number(width, NUMBERS[index]),
        9 => from_bits(width, |bit| bit == top),
        10 => from_bits(width, |bit| bit == top || bit == 0),
        11 => from_bits(width, |bit| bit < top),
        12 => from_bits(width, |bit| bit == middle),
        13 => from_bits(width, |bit| bit < middle),
        14 => from_bits(width, |bit| bit % 2 == 0),
        // Just past a tie of a float. Rounding it to a double first would lose the last bit.
        _ => from_bits(width, |bit| bit == 0 || bit + 1 == top || bit + 25 == top),
    }
}

fn special_float(format: Format, index: usize) -> u64 {
    const NUMBERS: [f64; 8] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -1.5, 128.0];
    let least_normal = 1 << format.fraction_bits();
    let infinity = format.sign_bit() - least_normal;
    match index {
        0..8 => encode(format, NUMBERS[index]),
        8 => infinity,
        9 => infinity | format.sign_bit(),
        10 => infinity | (least_normal / 2),
        11 => infinity - 1,
        12 => least_normal,
        13 => format.sign_bit() | 1,
        14 => encode(format, 0.5) - 1,
        _ => encode(format, -2_147_483_648.0),
    }
}

fn from_number(width: usize, number: i64) -> Vec<u8> {
    from_bits(width, |bit| (number >> bit.min(63)) & 1 == 1)
}

fn from_bits(width: usize, mut is_set: impl FnMut(usize) -> bool) -> Vec<u8> {
    let mut bytes = vec![0; width.div_ceil(8)];
    for bit in 0..width {
        bytes[bit / 8] |= u8::from(is_set(bit)) << (bit % 8);
    }
    bytes
}

fn encode(format: Format, value: f64) -> u64 {
    match format {
        Format::Half => f16::from_f64(value).to_bits().into(),
        Format::BFloat => ((value as f32).to_bits() >> 16).into(),
        Format::Single => (value as f32).to_bits().into(),
        Format::Double => value.to_bits(),
    }
}

fn decode(format: Format, bits: u64) -> f64 {
    match format {
        Format::Half => f16::from_bits(bits as u16).to_f64(),
        Format::BFloat => f32::from_bits((bits as u32) << 16).into(),
        Format::Single => f32::from_bits(bits as u32).into(),
        Format::Double => f64::from_bits(bits),
    }
}

impl Tolerance {
    /// Whether the bytes of two scalars count as the same.
    pub fn accepts(self, scalar: Scalar, device: &[u8], ours: &[u8]) -> bool {
        let Scalar::Float(format) = scalar else {
            // What fills the last byte of an `i7` is open.
            let used = from_number(scalar.bits().into(), -1);
            return (0..used.len()).all(|at| (device[at] ^ ours[at]) & used[at] == 0);
        };
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let (device, ours) = (word(device), word(ours));
        let (expected, found) = (decode(format, device), decode(format, ours));
        if expected.is_nan() || found.is_nan() {
            return expected.is_nan() && found.is_nan();
        }
        let rank = |bits: u64| {
            let magnitude = (bits & !format.sign_bit()).cast_signed();
            if bits & format.sign_bit() == 0 { magnitude } else { -magnitude }
        };
        match self {
            _ if device == ours => true,
            Self::Exact => false,
            Self::Ulps(most) => rank(device).abs_diff(rank(ours)) <= most,
            Self::Near(share) => {
                (expected - found).abs() <= share * expected.abs().min(found.abs()).max(1.0)
            }
        }
    }
}

//! What a module leaves to the implementation: addresses, frozen values, the last bits of floats.
//!
//! A plain run makes the same choices on both sides. A varied run makes others, and whatever changes
//! with them is nothing that the SPIR-V has to reproduce.

use crate::arithmetic::{float, mask};
use crate::code::{Format, Freedom};

/// How many units in the last place a varied run moves an inexact result. The two sides share their
/// functions, so this has to cover only that the backend uses another formula.
const ULPS: u64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Choices {
    /// Whether a multiply-add that may be fused is.
    pub fuses: bool,
    /// 0 for a plain run.
    pub variation: u32,
}

pub(super) struct Chooser {
    pub choices: Choices,
    random: fastrand::Rng,
}

impl Chooser {
    pub fn new(choices: Choices) -> Self {
        Self { choices, random: fastrand::Rng::with_seed(choices.variation.into()) }
    }

    #[inline]
    pub fn varies(&self) -> bool {
        self.choices.variation != 0
    }

    #[inline]
    pub fn fuses(&mut self) -> bool {
        match self.choices.variation {
            0 => self.choices.fuses,
            1 => !self.choices.fuses,
            _ => self.random.bool(),
        }
    }

    /// The value of a `freeze` of poison. The plain choice is the one that needs no instruction.
    pub fn frozen(&mut self, bits: u64, width: u8) -> u64 {
        match self.choices.variation {
            0 => bits,
            1 => 0,
            2 => mask(width),
            _ => self.random.u64(..) & mask(width),
        }
    }

    /// Another result that the operation may have given.
    #[cold]
    pub fn other_float(&mut self, bits: u64, format: Format, freedom: Freedom) -> u64 {
        // Two variations push everything one way, so that small errors add up.
        let goes_up = match self.choices.variation {
            1 => true,
            2 => false,
            _ => self.random.bool(),
        };
        let sign = bits & format.sign_bit();
        let magnitude = bits ^ sign;
        let infinity = float::infinity(format);
        if magnitude > infinity {
            let payload = self.random.u64(..) & mask(format.fraction_bits() as u8);
            return bits ^ (u64::from(goes_up) * format.sign_bit()) | payload;
        }
        if magnitude == 0 && freedom.contains(Freedom::ZERO_SIGN) {
            return u64::from(goes_up) * format.sign_bit();
        }
        if magnitude == 0 || !freedom.contains(Freedom::INEXACT) {
            return bits;
        }
        // An infinity may be a large number elsewhere, and the other way round.
        sign | if goes_up {
            (magnitude + ULPS).min(infinity)
        } else {
            magnitude.saturating_sub(ULPS)
        }
    }
}

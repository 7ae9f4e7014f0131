//! Integer constants of any width.

const WORD_BITS: u32 = u64::BITS;

/// The bits of an integer constant. As in LLVM, it is neither signed nor unsigned.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    width: u32,
    words: Vec<u64>,
}

impl Integer {
    /// Reads `-12`, `true`, `u0xFF` or `s0xFF`. As in LLVM, bits past `width` are dropped.
    pub(super) fn parse(text: &str, width: u32) -> Option<Self> {
        let mut integer = Self { width, words: vec![0; width.div_ceil(WORD_BITS) as usize] };
        if let Some(digits) = text.strip_prefix("u0x") {
            integer.read_digits(digits, 16)?;
        } else if let Some(digits) = text.strip_prefix("s0x") {
            integer.read_digits(digits, 16)?;
            // The highest bit that is set is the sign, so `s0x01` is -1 as much as `s0xFF` is.
            if let Some(sign) = highest_set_bit(digits) {
                integer.set_bits_from(sign);
            }
        } else if let Some(digits) = text.strip_prefix('-') {
            integer.read_digits(digits, 10)?;
            integer.negate();
        } else if text == "true" {
            integer.read_digits("1", 10)?;
        } else if text != "false" {
            integer.read_digits(text, 10)?;
        }
        integer.clear_bits_past_width();
        Some(integer)
    }

    /// The number of bits of its type.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The bits, lowest word first. Those past the width are zero.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The value read as unsigned, if the type has at most 128 bits.
    pub fn unsigned(&self) -> Option<u128> {
        match self.words[..] {
            [low] => Some(low.into()),
            [low, high] => Some(u128::from(high) << WORD_BITS | u128::from(low)),
            _ => None,
        }
    }

    /// The value read as signed, if the type has at most 128 bits. For `i1`, `true` is -1.
    pub fn signed(&self) -> Option<i128> {
        let bits = self.unsigned()?.cast_signed();
        let unused = i128::BITS - self.width;
        Some(bits << unused >> unused)
    }

    fn read_digits(&mut self, digits: &str, radix: u32) -> Option<()> {
        // The words past these are still zero. Skipping them keeps `i1000000 1` cheap.
        let mut used = 0;
        for digit in digits.chars() {
            let mut carry = u64::from(digit.to_digit(radix)?);
            for word in &mut self.words[..used] {
                let product = u128::from(*word) * u128::from(radix) + u128::from(carry);
                *word = product as u64;
                carry = (product >> WORD_BITS) as u64;
            }
            if carry != 0 && used < self.words.len() {
                self.words[used] = carry;
                used += 1;
            }
        }
        Some(())
    }

    fn negate(&mut self) {
        let mut carry = true;
        for word in &mut self.words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }

    fn set_bits_from(&mut self, lowest: usize) {
        let mut mask = u64::MAX << (lowest % WORD_BITS as usize);
        for word in self.words.iter_mut().skip(lowest / WORD_BITS as usize) {
            *word |= mask;
            mask = u64::MAX;
        }
    }

    fn clear_bits_past_width(&mut self) {
        let unused = self.width.next_multiple_of(WORD_BITS) - self.width;
        if let Some(highest) = self.words.last_mut() {
            *highest &= u64::MAX >> unused;
        }
    }
}

/// The position of the highest one in a hexadecimal number, counted from 0.
fn highest_set_bit(digits: &str) -> Option<usize> {
    const DIGIT_BITS: usize = 4;
    let digits = digits.trim_start_matches('0');
    let first = digits.chars().next()?.to_digit(16)?;
    Some((digits.len() - 1) * DIGIT_BITS + first.ilog2() as usize)
}

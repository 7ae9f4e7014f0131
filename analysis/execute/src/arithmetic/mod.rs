//! What the operations compute. It gives the same bits on every machine.

pub(crate) mod convert;
pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod wide;

/// The low `width` bits, of which there are 1 to 64.
#[inline]
pub(crate) fn mask(width: u8) -> u64 {
    u64::MAX >> (64 - width)
}

#[inline]
pub(crate) fn sign_extend(bits: u64, width: u8) -> i64 {
    (bits << (64 - width)).cast_signed() >> (64 - width)
}

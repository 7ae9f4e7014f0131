//! The keywords between an opcode and its operands.

bitflags::bitflags! {
    /// Each flag of an instruction or a constant expression. [`crate::Flags`] is the part of them
    /// that the tree keeps.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct OperationFlags: u32 {
        /// `nuw`: the result is poison if it wraps as an unsigned number.
        const NO_UNSIGNED_WRAP = 1;
        /// `nsw`: the result is poison if it wraps as a signed number.
        const NO_SIGNED_WRAP = 1 << 1;
        /// `nusw`: the result is poison if adding the signed offset wraps the unsigned address.
        const NO_UNSIGNED_SIGNED_WRAP = 1 << 2;
        /// `inbounds`: the result is poison if it leaves the object. This implies `nusw`.
        const INBOUNDS = 1 << 3;
        /// `exact`: the result is poison if a division has a remainder or a shift drops a one.
        const EXACT = 1 << 4;
        /// `disjoint`: the result of an `or` is poison if a bit is set in both operands.
        const DISJOINT = 1 << 5;
        /// `nneg`: the result is poison if the operand is negative.
        const NON_NEGATIVE = 1 << 6;
        /// `samesign`: the result of an `icmp` is poison if the operands' signs differ.
        const SAME_SIGN = 1 << 7;
        /// `volatile`: the access may not be removed, repeated or swapped with another such.
        const VOLATILE = 1 << 8;
        /// `atomic`: the `load` or `store` has a memory ordering.
        const ATOMIC = 1 << 9;
        /// `weak`: the `cmpxchg` may fail although the values are equal.
        const WEAK = 1 << 10;
        /// `elementwise`: each lane of the vector is accessed atomically, but not the whole.
        const ELEMENTWISE = 1 << 11;
        /// `inalloca`: the `alloca` holds the arguments of a call.
        const IN_ALLOCA = 1 << 12;
        /// `swifterror`: the `alloca` holds Swift's error value.
        const SWIFT_ERROR = 1 << 13;
        /// `nnan`: the result is poison if it or an operand is a NaN.
        const NO_NANS = 1 << 14;
        /// `ninf`: the result is poison if it or an operand is infinite.
        const NO_INFINITIES = 1 << 15;
        /// `nsz`: the sign of a zero does not matter.
        const NO_SIGNED_ZEROS = 1 << 16;
        /// `arcp`: a division may become a multiplication by the reciprocal.
        const ALLOW_RECIPROCAL = 1 << 17;
        /// `contract`: operations may be fused, as into a multiply-add.
        const ALLOW_CONTRACTION = 1 << 18;
        /// `afn`: a function such as `sin` may be approximated.
        const APPROXIMATE_FUNCTIONS = 1 << 19;
        /// `reassoc`: operations may be regrouped as if they were exact.
        const ALLOW_REASSOCIATION = 1 << 20;
        /// `fast`: all the fast-math flags.
        const FAST = Self::NO_NANS.bits()
            | Self::NO_INFINITIES.bits()
            | Self::NO_SIGNED_ZEROS.bits()
            | Self::ALLOW_RECIPROCAL.bits()
            | Self::ALLOW_CONTRACTION.bits()
            | Self::APPROXIMATE_FUNCTIONS.bits()
            | Self::ALLOW_REASSOCIATION.bits();
    }
}

impl OperationFlags {
    /// The flag that is written as `word`, with those that it implies.
    pub fn from_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "nuw" => Self::NO_UNSIGNED_WRAP,
            "nsw" => Self::NO_SIGNED_WRAP,
            "nusw" => Self::NO_UNSIGNED_SIGNED_WRAP,
            "inbounds" => Self::INBOUNDS | Self::NO_UNSIGNED_SIGNED_WRAP,
            "exact" => Self::EXACT,
            "disjoint" => Self::DISJOINT,
            "nneg" => Self::NON_NEGATIVE,
            "samesign" => Self::SAME_SIGN,
            "volatile" => Self::VOLATILE,
            "atomic" => Self::ATOMIC,
            "weak" => Self::WEAK,
            "elementwise" => Self::ELEMENTWISE,
            "inalloca" => Self::IN_ALLOCA,
            "swifterror" => Self::SWIFT_ERROR,
            "nnan" => Self::NO_NANS,
            "ninf" => Self::NO_INFINITIES,
            "nsz" => Self::NO_SIGNED_ZEROS,
            "arcp" => Self::ALLOW_RECIPROCAL,
            "contract" => Self::ALLOW_CONTRACTION,
            "afn" => Self::APPROXIMATE_FUNCTIONS,
            "reassoc" => Self::ALLOW_REASSOCIATION,
            "fast" => Self::FAST,
            _ => return None,
        })
    }
}

//! An address is the number of an object in its high bits, plus an offset.

/// The objects that have a key get the same number on both sides: that of their buffer in the input,
/// plus one. The others are numbered from [`ObjectId::FIRST_PRIVATE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ObjectId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pointer {
    pub object: ObjectId,
    pub offset: i64,
}

impl ObjectId {
    pub const NULL: Self = Self(0);
    pub const FIRST_PRIVATE: u32 = 1 << 16;

    pub fn of_buffer(index: u32) -> Self {
        Self(index + 1)
    }

    /// The index of its buffer in the input.
    pub fn buffer(self) -> Option<u32> {
        if self.0 < Self::FIRST_PRIVATE { self.0.checked_sub(1) } else { None }
    }

    pub fn address(self) -> u64 {
        u64::from(self.0) << Pointer::OFFSET_BITS
    }
}

impl Pointer {
    pub const OFFSET_BITS: u32 = 40;
    /// Offsets are smaller than this, in both directions.
    pub const REACH: i64 = 1 << (Self::OFFSET_BITS - 1);

    #[inline]
    pub fn from_address(address: u64) -> Self {
        let object =
            ObjectId((address.wrapping_add_signed(Self::REACH) >> Self::OFFSET_BITS) as u32);
        Self { object, offset: address.wrapping_sub(object.address()).cast_signed() }
    }

    pub fn address(self) -> u64 {
        self.object.address().wrapping_add_signed(self.offset)
    }
}

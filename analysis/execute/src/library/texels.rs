//! Typed buffers, whose elements have up to four channels.
//!
//! The handle of one is its address plus its number of channels, which the types do not always tell.

use spirv_lens_spirv::grammar;

use crate::code::{Builder, IntOp, Lane, Lowered, Scalar, Unmodelled, Value};

/// How many channels a format has, by its number in SPIR-V. `None` for `Unknown`.
pub(crate) fn channels_of_format(format: u32, channel: Scalar) -> Lowered<Option<u64>> {
    let enumerant = grammar::enumeration("ImageFormat").and_then(|formats| formats.get(format));
    let name = enumerant.map_or("?", |enumerant| enumerant.name);
    if name == "Unknown" {
        return Ok(None);
    }
    let suffixes: &[&str] = if channel.is_float() { &["f"] } else { &["i", "ui"] };
    for (prefix, channels) in [("R", 1), ("Rg", 2), ("Rgba", 4)] {
        if suffixes.iter().any(|suffix| name == format!("{prefix}{}{suffix}", channel.bits())) {
            return Ok(Some(channels));
        }
    }
    Err(Unmodelled(format!("a buffer of `{channel}` in the format `{name}`")))
}

impl Builder<'_> {
    pub fn texel_handle(&self, buffer: Lane, channels: u64) -> Lane {
        self.advance(buffer, channels)
    }

    fn channels(&self, handle: Lane) -> Lane {
        self.int_with(IntOp::And, self.convert(handle, Scalar::I64, false), 7)
    }

    pub fn texel_pointer(&self, handle: Lane, index: Lane, channel: Scalar) -> Lane {
        let channels = self.channels(handle);
        let buffer = self.offset(handle, self.negated(channels), 1, false);
        self.offset(
            buffer,
            self.int(IntOp::Mul, self.unsigned(index, Scalar::I64), channels),
            channel.bytes(),
            false,
        )
    }

    pub fn texel_count(&self, handle: Lane, channel: Scalar, scalar: Scalar) -> Lane {
        let size = self.int(IntOp::Mul, self.channels(handle), self.size(channel.bytes()));
        self.elements_left(self.texel_pointer(handle, self.size(0), channel), size, scalar)
    }

    /// A channel that the buffer lacks is 0, or 1 if it is the fourth.
    pub fn read_texel(&self, handle: Lane, index: Lane, scalars: &[Scalar]) -> Lowered<Value> {
        let mut texel = Vec::new();
        for (position, &scalar) in (0..).zip(scalars) {
            let lane = self.fresh(scalar);
            self.assign(&[lane], &[self.number(scalar, (position == 3).into())]);
            self.with_channel(handle, index, scalar, position, |pointer| {
                self.assign(&[lane], &self.load_packed(pointer, &[scalar])?);
                Ok(())
            })?;
            texel.push(lane);
        }
        Ok(texel)
    }

    pub fn write_texel(&self, handle: Lane, index: Lane, texel: &[Lane]) -> Lowered<()> {
        for (position, &lane) in (0..).zip(texel) {
            self.with_channel(handle, index, lane.scalar, position, |pointer| {
                self.store_packed(pointer, &[lane])
            })?;
        }
        Ok(())
    }

    fn with_channel(
        &self,
        handle: Lane,
        index: Lane,
        channel: Scalar,
        position: u64,
        access: impl FnOnce(Lane) -> Lowered<()>,
    ) -> Lowered<()> {
        let exists = self.int(IntOp::ULess, self.size(position), self.channels(handle));
        self.when(exists, || {
            access(
                self.advance(
                    self.texel_pointer(handle, index, channel),
                    position * channel.bytes(),
                ),
            )
        })
    }
}

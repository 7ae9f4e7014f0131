//! Reads and writes of many bytes, for copying and filling.

use super::byte::Byte;
use super::{Memory, Object};
use crate::code::Scalar;
use crate::input::Input;
use crate::machine::stop::Cause;

impl Memory {
    pub(in crate::machine) fn read_bytes(
        &mut self,
        start: u64,
        size: u64,
        input: &mut Input,
    ) -> Result<Vec<Byte>, Cause> {
        let object = self.object_of_range(start, size, input)?;
        let mut bytes = Vec::with_capacity(size as usize);
        for address in start..start + size {
            if self.page(object, address).byte(address).is_none() {
                // Most data is in words.
                let is_word = address % 4 == 0 && address + 4 <= start + size;
                self.read(object, address, if is_word { Scalar::I32 } else { Scalar::I8 }, input);
            }
            bytes.extend(self.page(object, address).byte(address));
        }
        self.check_limit()?;
        Ok(bytes)
    }

    pub(in crate::machine) fn write_bytes(
        &mut self,
        start: u64,
        size: u64,
        input: &Input,
        byte_at: impl Fn(usize) -> Byte,
    ) -> Result<(), Cause> {
        let object = self.object_of_range(start, size, input)?;
        if object.is_constant {
            return Err(Cause::WritesConstant);
        }
        for (index, address) in (start..start + size).enumerate() {
            self.page(object, address).write_byte(address, byte_at(index));
        }
        self.check_limit()
    }

    fn object_of_range(&mut self, start: u64, size: u64, input: &Input) -> Result<Object, Cause> {
        let object = self.object_around(start, size, input)?;
        if size > self.limit {
            return Err(Cause::OutOfMemory(self.limit));
        }
        Ok(object)
    }
}

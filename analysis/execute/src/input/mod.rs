//! What a run starts with: how many invocations there are, and the contents of the buffers.

mod launch;
mod make_up;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::launch::Launch;
pub(crate) use self::make_up::{Constants, Maker, pick};
pub use self::text::{
    ValueError, count_values, parse_values, spell, spell_bytes, spell_number, spell_values,
    stated_type,
};
use crate::code::{Key, Parameter, Program, Scalar, Shape};

const MOST_BUFFERS: usize = 1 << 12;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub launch: Launch,
    /// That of the IR, by which both sides are called. Without it, each is called by its own.
    pub(crate) signature: Option<Arc<Signature>>,
    /// Gives a value to what has none when it is first read. Without one, that is zero.
    pub(crate) maker: Option<Maker>,
    buffers: Vec<Buffer>,
    indices: FxHashMap<Key, u32>,
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Shape,
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub key: Key,
    /// In bytes. Without one, the buffer goes on for as long as it is used.
    pub size: Option<u64>,
    /// What the user has given.
    pub(crate) given: Arc<[u8]>,
    /// What has been made up, by its offset. No two overlap.
    pub(crate) data: BTreeMap<u64, Datum>,
    /// The size that a program has been told, of a buffer that has none.
    pub(crate) told_size: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Datum {
    pub scalar: Scalar,
    pub bits: u64,
}

impl Signature {
    pub fn of(program: &Program) -> Arc<Self> {
        Arc::new(Self { parameters: program.parameters.clone(), result: program.result.clone() })
    }
}

impl Input {
    pub fn new(launch: Launch) -> Self {
        Self { launch, ..Self::default() }
    }

    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// Where a buffer is among them.
    pub fn position_of(&self, key: &Key) -> Option<usize> {
        self.indices.get(key).map(|&index| index as usize)
    }

    pub(crate) fn buffers_mut(&mut self) -> &mut [Buffer] {
        &mut self.buffers
    }

    /// Makes these bytes the whole of a buffer.
    pub fn give(&mut self, key: &Key, bytes: Vec<u8>) {
        if let Some(index) = self.buffer_index(key) {
            let buffer = &mut self.buffers[index as usize];
            buffer.size = Some(bytes.len() as u64);
            buffer.given = bytes.into();
            buffer.data.clear();
        }
    }

    /// A key that is new gets a buffer. `None` if there are too many.
    pub(crate) fn buffer_index(&mut self, key: &Key) -> Option<u32> {
        if let Some(&index) = self.indices.get(key) {
            return Some(index);
        }
        if self.buffers.len() == MOST_BUFFERS {
            return None;
        }
        let index = self.buffers.len() as u32;
        self.indices.insert(key.clone(), index);
        let (given, data) = Default::default();
        self.buffers.push(Buffer { key: key.clone(), size: None, given, data, told_size: None });
        Some(index)
    }

    /// The bits of the scalar at `offset`. What it lacks is made up, and stays so. `pointer` makes
    /// up an address.
    pub(crate) fn read(
        &mut self,
        buffer: u32,
        offset: u64,
        scalar: Scalar,
        pointer: impl FnOnce(&mut Self) -> u64,
    ) -> u64 {
        let index = buffer as usize;
        let range = offset..offset + scalar.bytes();
        if self.buffers[index].is_blank(range.clone()) {
            let bits = match &mut self.maker {
                _ if scalar.is_pointer() => {
                    // A list has to end.
                    let is_nested = matches!(self.buffers[index].key, Key::Behind { .. });
                    let ends = is_nested && self.maker.as_mut().is_none_or(Maker::ends_list);
                    if ends { 0 } else { pointer(self) }
                }
                Some(maker) => maker.value(scalar),
                None => 0,
            };
            self.buffers[index].data.insert(offset, Datum { scalar, bits });
            return bits;
        }
        let mut bits = 0;
        for offset in range.rev() {
            let known = self.buffers[index].byte(offset);
            bits = bits << 8 | known.map_or_else(|| self.make_up_byte(index, offset), u64::from);
        }
        bits
    }

    fn make_up_byte(&mut self, buffer: usize, offset: u64) -> u64 {
        let bits = self.maker.as_mut().map_or(0, |maker| maker.value(Scalar::I8));
        self.buffers[buffer].data.insert(offset, Datum { scalar: Scalar::I8, bits });
        bits
    }

    /// What a program is told when it asks for the size of a buffer.
    pub(crate) fn apparent_size(&mut self, buffer: u32) -> Option<u64> {
        let buffer = self.buffers.get_mut(buffer as usize)?;
        let made_up = || self.maker.as_mut().map_or(0, Maker::size);
        Some(buffer.size.unwrap_or_else(|| *buffer.told_size.get_or_insert_with(made_up)))
    }
}

impl Buffer {
    fn is_blank(&self, range: std::ops::Range<u64>) -> bool {
        let last_before_end = self.data.range(..range.end).next_back();
        range.start >= self.given.len() as u64
            && last_before_end
                .is_none_or(|(start, datum)| start + datum.scalar.bytes() <= range.start)
    }

    /// What the user has given.
    pub fn given(&self) -> &[u8] {
        &self.given
    }

    /// `None` if it has not been given or made up.
    pub fn byte(&self, offset: u64) -> Option<u8> {
        if let Some(&byte) = self.given.get(offset as usize) {
            return Some(byte);
        }
        let (start, datum) = self.data.range(..=offset).next_back()?;
        let part = offset - start;
        (part < datum.scalar.bytes()).then(|| (datum.bits >> (8 * part)) as u8)
    }

    /// What has been made up: each offset with its type and its bits.
    pub fn values(&self) -> impl Iterator<Item = (u64, Scalar, u64)> {
        self.data.iter().map(|(&offset, datum)| (offset, datum.scalar, datum.bits))
    }

    /// Whether a run can tell it from one that has only zeros, and no end.
    pub fn matters(&self) -> bool {
        self.size.is_some()
            || self.told_size.is_some()
            || self.data.values().any(|datum| datum.bits != 0)
    }

    /// How far it has been given or made up.
    pub fn extent(&self) -> u64 {
        let made_up =
            self.data.last_key_value().map_or(0, |(start, datum)| start + datum.scalar.bytes());
        made_up.max(self.given.len() as u64).max(self.told_size.unwrap_or(0))
    }
}

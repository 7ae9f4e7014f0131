//! What each side has left in a buffer, as values of the buffer's own type.

use std::iter;
use std::ops::Range;

use rustc_hash::FxHashMap;
use spirv_lens_execute::{Field, Key, Run, Scalar, Shape, Side, Symptom, spell_number};

use super::arguments::{Given, Interface, order};

/// The last element is shown whole, unless it has more bytes than this. A stride may be 4 GiB.
const LARGEST_COMPLETED_ELEMENT: u64 = 64 << 10;

/// Each with whether it is defined.
type Bytes = Vec<(u8, bool)>;

#[derive(Debug)]
pub struct Buffer {
    /// As it was given to `--arg`, or else as it could have been.
    pub name: String,
    /// As the module knows it: `%out`, or `Out (0:1)`.
    pub title: String,
    /// Of an element. `None` if nothing in the function tells.
    pub type_name: Option<String>,
    pub is_given: bool,
    /// Whether it is a parameter that is no pointer.
    pub is_by_value: bool,
    /// Whether its values include the bytes between the members, which they do if those differ.
    pub has_padding: bool,
    /// Whether the function knows of it.
    pub is_known: bool,
    /// What it has started with, and zeros after that. `None` if the user cannot give it.
    before: Option<Vec<u8>>,
    /// `None` for a side that has not run, or that lacks this global.
    ir: Option<Bytes>,
    spirv: Option<Bytes>,
    /// No field has over 64 bits.
    element: Shape,
    /// Whether any byte differs, which saves looking at each value of a long buffer.
    has_other_bytes: bool,
    /// The offset of the difference that the verdict rests on.
    evidence: Option<u64>,
    /// What each address among its values points to.
    pointees: FxHashMap<u64, String>,
}

/// All that the function can see, and all that was given.
pub(super) fn collect(interface: &Interface, given: &[Given], mut run: Run) -> Vec<Buffer> {
    let mut keys: Vec<Key> = interface.slots.iter().map(|slot| slot.key.clone()).collect();
    for buffer in run.input.buffers() {
        if !interface.slot_indices.contains_key(&buffer.key) {
            keys.push(buffer.key.clone());
        }
    }
    keys.sort_by_key(order);
    let mut buffers = Vec::new();
    for key in &keys {
        let given = given.iter().find(|given| given.key == *key);
        let buffer = Buffer::take(interface, key, given, &mut run);
        // Local memory and constants have a key too, but no contents to show.
        if buffer.is_known || buffer.is_given || buffer.size() > 0 {
            buffers.push(buffer);
        }
    }
    buffers
}

impl Buffer {
    /// Moves its contents out of the run.
    fn take(interface: &Interface, key: &Key, given: Option<&Given>, run: &mut Run) -> Self {
        let (program, port) = (interface.program, interface.program.port(key));
        let index = run.input.position_of(key);
        let (type_name, element) = match (given.and_then(|given| given.scalar), port) {
            (Some(scalar), _) => (Some(scalar.to_string()), Shape::of(scalar)),
            (None, Some(port)) => (Some(port.type_name.clone()), port.element.clone()),
            (None, None) => (None, Shape::of(Scalar::I8)),
        };
        let before = match key {
            Key::Global(name) if interface.output_globals.contains(name.as_str()) => None,
            Key::Result => None,
            _ => Some(index.map_or(&[][..], |index| run.input.buffers()[index].given()).to_vec()),
        };
        let [ir, spirv] = [&mut run.ir, &mut run.spirv].map(|contents| {
            let buffers = &mut contents.as_mut()?.buffers;
            let left = index.and_then(|index| buffers[index].take());
            let Some(before) = &before else { return left };
            let mut bytes =
                left.unwrap_or_else(|| before.iter().map(|&byte| (byte, true)).collect());
            if given.is_none() && element.size <= LARGEST_COMPLETED_ELEMENT {
                bytes.resize(bytes.len().next_multiple_of(element.size as usize), (0, true));
            }
            Some(bytes)
        });
        let evidence = match run.finding().and_then(|finding| finding.difference.symptom.as_ref()) {
            Some(Symptom::Value { location, .. }) if Some(location.buffer as usize) == index => {
                Some(location.offset)
            }
            _ => None,
        };
        let mut buffer = Self {
            name: given.map_or_else(|| interface.argument_name(key), |given| given.name.clone()),
            title: match (key, interface.label(key)) {
                (Key::Argument(_) | Key::Global(_), Some(label)) => label,
                (_, Some(label)) => format!("{label} ({key})"),
                (_, None) => program.spell_buffer(&run.input, key),
            },
            type_name,
            is_given: given.is_some(),
            is_by_value: matches!(key, Key::Argument(_)) && port.is_some_and(|port| !port.is_array),
            has_padding: false,
            is_known: port.is_some(),
            has_other_bytes: ir.is_some() && spirv.is_some() && ir != spirv,
            before,
            ir,
            spirv,
            element: Shape { fields: element.words(), size: element.size },
            evidence,
            pointees: FxHashMap::default(),
        };
        buffer.include_padding_that_differs();
        buffer.name_pointees(|scalar, bits| program.spell_pointer(&run.input, scalar, bits));
        buffer
    }

    pub fn bytes(&self, side: Side) -> Option<&[(u8, bool)]> {
        if side == Side::Ir { self.ir.as_deref() } else { self.spirv.as_deref() }
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.ir.iter().chain(&self.spirv).map(Vec::len).max().unwrap_or(0)
    }

    /// `None` if it ends in the middle of one.
    pub fn element_count(&self) -> Option<usize> {
        let (size, each) = (self.size(), self.element.size as usize);
        size.is_multiple_of(each).then(|| size / each)
    }

    pub fn values_per_element(&self) -> usize {
        self.element.fields.len()
    }

    /// How many scalars it has, over all elements.
    pub fn value_count(&self) -> usize {
        let (size, Shape { fields, size: each }) = (self.size() as u64, &self.element);
        let in_the_rest = fields.iter().filter(|field| field.offset < size % each).count();
        (size / each) as usize * fields.len() + in_the_rest
    }

    /// Whether the IR defines the value, and the SPIR-V has another or none. All NaNs are equal.
    pub fn differs(&self, index: usize) -> bool {
        if !self.has_other_bytes {
            return false;
        }
        let Some((ir, spirv)) = self.value(Side::Ir, index).zip(self.value(Side::Spirv, index))
        else {
            return false;
        };
        if self.evidence.is_some_and(|offset| self.range(index).contains(&(offset as usize))) {
            return true;
        }
        let scalar = self.element.repeated(index).scalar;
        let is_nan = |bytes| bits(bytes).is_some_and(|bits| scalar.is_nan(bits));
        ir.iter().zip(spirv).any(|(ir, spirv)| ir.1 && ir != spirv)
            && !(is_nan(ir) && is_nan(spirv))
    }

    /// Whether a side has left something else in these values than it has found there.
    pub fn is_changed(&self, values: Range<usize>) -> bool {
        let Some(before) = &self.before else { return true };
        let (start, end) = (self.range(values.start).start, self.range(values.end).start);
        let found = before.iter().skip(start).copied().chain(iter::repeat(0));
        self.ir.iter().chain(&self.spirv).any(|left| {
            let left = left.iter().take(end).skip(start);
            left.zip(found.clone()).any(|(&left, found)| left != (found, true))
        })
    }

    /// The indices of the values, without those of an element that repeats the one before it.
    pub fn distinct_values(&self) -> impl Iterator<Item = usize> {
        let (size, fields) = (self.element.size as usize, self.values_per_element());
        let count = self.value_count();
        let is_new = move |&element: &usize| {
            let part = |element: usize| element * size..(element + 1) * size;
            let mut sides = self.ir.iter().chain(&self.spirv);
            element == 0
                || sides.any(|bytes| bytes.get(part(element)) != bytes.get(part(element - 1)))
        };
        let elements = (0..count.div_ceil(fields)).filter(is_new);
        elements.flat_map(move |element| element * fields..count.min((element + 1) * fields))
    }

    /// `undef` if none of its bytes is defined. Where its type would hide something, it is in
    /// hexadecimal, with `??` for an undefined byte.
    pub fn spell(&self, side: Side, index: usize) -> String {
        let Some(bytes) = self.value(side, index) else { return String::new() };
        let other = self.value(if side == Side::Ir { Side::Spirv } else { Side::Ir }, index);
        let scalar = self.element.repeated(index).scalar;
        if bytes.iter().all(|&(_, is_defined)| !is_defined) {
            return "undef".to_owned();
        }
        if let Some(value) = bits(bytes) {
            let is_whole = bytes.len() as u64 == scalar.bytes();
            let fits = value.checked_shr(scalar.bits().into()).unwrap_or(0) == 0;
            let is_nan = |bits: u64| scalar.is_nan(bits);
            let looks_equal = is_nan(value) && other.and_then(bits).is_some_and(is_nan);
            if is_whole && fits && !(looks_equal && self.differs(index)) {
                let pointee = self.pointees.get(&value).filter(|_| scalar.is_pointer());
                return pointee.cloned().unwrap_or_else(|| spell_number(scalar, value));
            }
        }
        let digits = |&(byte, is_defined): &(u8, bool)| {
            if is_defined { format!("{byte:02x}") } else { "??".to_owned() }
        };
        format!("0x{}", bytes.iter().rev().map(digits).collect::<String>())
    }

    fn range(&self, index: usize) -> Range<usize> {
        let Field { offset, scalar } = self.element.repeated(index);
        offset as usize..(offset + scalar.bytes()) as usize
    }

    /// Only a part of it, if the buffer ends there.
    fn value(&self, side: Side, index: usize) -> Option<&[(u8, bool)]> {
        let (bytes, range) = (self.bytes(side)?, self.range(index));
        bytes.get(range.start..range.end.min(bytes.len()))
    }

    /// A function may use a buffer as another type than the one that it is shown in.
    fn include_padding_that_differs(&mut self) {
        let (Some(ir), Some(spirv), true) = (&self.ir, &self.spirv, self.has_other_bytes) else {
            return;
        };
        let mut is_padding = vec![true; (self.element.size as usize).min(ir.len())];
        for offset in (0..self.values_per_element()).flat_map(|index| self.range(index)) {
            if let Some(byte) = is_padding.get_mut(offset) {
                *byte = false;
            }
        }
        let mut bytes = ir.iter().zip(spirv).zip(is_padding.iter().cycle());
        self.has_padding =
            bytes.any(|((ir, spirv), &is_padding)| is_padding && ir.1 && ir != spirv);
        if self.has_padding {
            let offsets = (0..).zip(is_padding).filter(|&(_, is_padding)| is_padding);
            let padding = offsets.map(|(offset, _)| Field { offset, scalar: Scalar::I8 });
            self.element.fields.extend(padding);
            self.element.fields.sort_by_key(|field| field.offset);
        }
    }

    fn name_pointees(&mut self, name: impl Fn(Scalar, u64) -> Option<String>) {
        if !self.element.fields.iter().any(|field| field.scalar.is_pointer()) {
            return;
        }
        for index in 0..self.value_count() {
            let scalar = self.element.repeated(index).scalar;
            for side in [Side::Ir, Side::Spirv] {
                if scalar.is_pointer()
                    && let Some(address) = self.value(side, index).and_then(bits)
                    && let Some(pointee) = name(scalar, address)
                {
                    self.pointees.insert(address, pointee);
                }
            }
        }
    }
}

/// `None` if a byte is undefined.
fn bits(bytes: &[(u8, bool)]) -> Option<u64> {
    let append = |bits: u64, &(byte, is_defined): &(u8, bool)| {
        is_defined.then_some(bits << 8 | u64::from(byte))
    };
    bytes.iter().rev().try_fold(0, append)
}

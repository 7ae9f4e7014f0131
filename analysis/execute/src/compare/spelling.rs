//! Places and values in the user's own names.

use crate::code::{Key, Program, Scalar};
use crate::input::{Input, spell};
use crate::machine::{ObjectId, Pointer};

impl Program {
    /// A pointer is spelled as what it points to, as in `&%out[3]`.
    pub fn spell_value(&self, input: &Input, scalar: Scalar, bits: u64) -> String {
        if scalar == Scalar::Pointer(64) && bits != 0 {
            format!("&{}", self.spell_address(input, bits))
        } else {
            spell(scalar, bits)
        }
    }

    pub(super) fn spell_address(&self, input: &Input, address: u64) -> String {
        let Pointer { object, offset } = Pointer::from_address(address);
        match object.buffer() {
            Some(buffer) => self.spell_place(input, buffer, offset),
            None if object == ObjectId::NULL => format!("address {offset}"),
            None => format!("byte {offset} of a variable"),
        }
    }

    /// A place in a buffer of the input as the user knows it, such as `%out[3]`.
    pub fn spell_place(&self, input: &Input, buffer: u32, offset: i64) -> String {
        let Some(key) = input.buffers().get(buffer as usize).map(|buffer| &buffer.key) else {
            return "no object".to_owned();
        };
        let name = self.spell_buffer(input, key);
        let Some(port) = self.port(key) else {
            return if offset == 0 { name } else { format!("{name} + {offset} bytes") };
        };
        let size = port.element.size as i64;
        let (index, rest) = (offset.div_euclid(size), offset.rem_euclid(size).cast_unsigned());
        let is_one = index == 0
            && (!port.is_array || *key == Key::Result && input.launch.invocations() == 1);
        let element = if is_one { name } else { format!("{name}[{index}]") };
        match port.element.fields.iter().position(|field| field.offset == rest) {
            Some(_) if port.element.fields.len() == 1 => element,
            Some(field) => format!("{element}.{field}"),
            None => format!("{element} + {rest} bytes"),
        }
    }

    /// With the sigil that the name has in the module.
    pub fn spell_buffer(&self, input: &Input, key: &Key) -> String {
        match (key, self.unique_name(key)) {
            (Key::Argument(_), Some(name)) => format!("%{name}"),
            (Key::Argument(_), None) => format!("argument {key}"),
            (Key::Global(name), _) => format!("@{name}"),
            (Key::Binding { element: element @ 1.., .. }, Some(name)) => {
                format!("{name}[{element}]")
            }
            (Key::Binding { .. }, None) => format!("binding {key}"),
            (&Key::Behind { buffer, offset }, _) => {
                format!("(*{})", self.spell_place(input, buffer, offset as i64))
            }
            (Key::Result, _) => "the result".to_owned(),
            (_, Some(name)) => name.to_owned(),
            _ => key.to_string(),
        }
    }

    /// The name of a buffer, unless another has it too.
    pub fn unique_name(&self, key: &Key) -> Option<&str> {
        let name = self.port(key)?.name.as_deref()?;
        let namesakes = self.ports().iter().filter(|port| port.name.as_deref() == Some(name));
        (namesakes.count() == 1).then_some(name)
    }
}

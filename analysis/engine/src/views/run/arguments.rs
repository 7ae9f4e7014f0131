//! What a function takes, and which of that each `--arg` means.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::counted;
use spirv_lens_execute::{
    Input, Key, Launch, Parameter, Port, Program, Scalar, Shape, Side, StageSlot, ValueError,
    count_values, parse_values, stated_type,
};
use spirv_lens_spirv::grammar;

use super::RunError;

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub enum Values {
    /// As in `1,2,0*100`.
    List(String),
    Bytes(Vec<u8>),
}

#[derive(Debug, thiserror::Error)]
pub enum ArgumentError {
    #[error("the function has nothing of this name")]
    Unknown,
    #[error("several things have this name: add the sigil, or use the position or the binding")]
    Ambiguous,
    #[error("it is given twice")]
    Repeated,
    #[error("it has been given already, as `{0}`")]
    RepeatedAs(String),
    #[error("it cannot be given: {0}")]
    NoInput(&'static str),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("`{type_name}` takes {wanted}, not {got}")]
    Size { type_name: String, wanted: String, got: u64 },
}

/// An argument that has been understood.
pub(crate) struct Given {
    pub key: Key,
    pub name: String,
    /// That of its values, if it is not the module's.
    pub scalar: Option<Scalar>,
}

/// All that the user may try to name.
pub(crate) struct Interface<'a> {
    pub program: &'a Program,
    pub slots: Vec<Slot<'a>>,
    pub slot_indices: FxHashMap<Key, usize>,
    /// Several slots may have one name.
    indices_by_name: FxHashMap<String, Vec<usize>>,
    pub output_globals: FxHashSet<&'a str>,
}

pub(crate) struct Slot<'a> {
    pub key: Key,
    /// Without a sigil.
    name: Option<String>,
    port: Option<&'a Port>,
    /// Why it takes no values, if it does not.
    refusal: Option<&'static str>,
}

impl<'a> Interface<'a> {
    /// `parameter_names` may be empty, which leaves the names of the ports.
    pub fn new(program: &'a Program, parameter_names: &[String]) -> Self {
        let mut slots = Vec::new();
        for (index, parameter) in program.parameters.iter().enumerate() {
            let key = Key::Argument(index as u32);
            let port = program.port(&key);
            let name = parameter_names.get(index).or_else(|| port?.name.as_ref()).cloned();
            let refusal = match parameter {
                Parameter::Local => Some("it is local memory, which each group gets for itself"),
                Parameter::Opaque => Some("its type is not modelled"),
                Parameter::Value { .. } if port.is_none() => Some("it holds no values"),
                Parameter::Value { .. } | Parameter::Buffer => None,
            };
            slots.push(Slot { key, name, port, refusal });
        }
        let output_globals: FxHashSet<&str> = program.output_globals().collect();
        for port in program.ports() {
            let refusal = match &port.key {
                Key::Argument(_) => continue,
                Key::Result => Some("it is what the function returns"),
                Key::Global(name) if output_globals.contains(name.as_str()) => {
                    Some("the module sets its first value")
                }
                _ => None,
            };
            let (key, name) = (port.key.clone(), port.name.clone());
            slots.push(Slot { key, name, port: Some(port), refusal });
        }
        slots.sort_by_key(|slot| order(&slot.key));

        let mut slot_indices = FxHashMap::default();
        let mut indices_by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, slot) in slots.iter().enumerate() {
            slot_indices.insert(slot.key.clone(), index);
            if let Some(name) = &slot.name {
                indices_by_name.entry(name.clone()).or_default().push(index);
            }
        }
        Self { program, slots, slot_indices, indices_by_name, output_globals }
    }

    pub fn input(
        &self,
        launch: Launch,
        arguments: &[Argument],
    ) -> Result<(Input, Vec<Given>), RunError> {
        let mut input = Input::new(launch);
        let given = self.give(&mut input, arguments)?;
        Ok((input, given))
    }

    /// All that can be given.
    pub fn inputs(&self) -> impl Iterator<Item = &'a Port> {
        self.slots.iter().filter(|slot| slot.refusal.is_none()).filter_map(|slot| slot.port)
    }

    pub fn give(&self, input: &mut Input, arguments: &[Argument]) -> Result<Vec<Given>, RunError> {
        let mut all = Vec::new();
        for argument in arguments {
            let (given, bytes) = self.read(argument, &all).map_err(|cause| RunError::Argument {
                name: argument.name.clone(),
                cause,
                choices: self.list(),
            })?;
            input.give(&given.key, bytes);
            all.push(given);
        }
        Ok(all)
    }

    fn read(
        &self,
        argument: &Argument,
        earlier: &[Given],
    ) -> Result<(Given, Vec<u8>), ArgumentError> {
        let key = self.resolve(&argument.name)?;
        match earlier.iter().find(|other| other.key == key) {
            Some(other) if other.name == argument.name => return Err(ArgumentError::Repeated),
            Some(other) => return Err(ArgumentError::RepeatedAs(other.name.clone())),
            None => {}
        }
        let slot = self.slot(&key);
        if let Some(refusal) = slot.and_then(|slot| slot.refusal) {
            return Err(ArgumentError::NoInput(refusal));
        }
        let port = slot.and_then(|slot| slot.port);
        let sized = port.filter(|port| has_fixed_size(port));
        let (scalar, bytes) = match (&argument.values, port) {
            (Values::Bytes(bytes), _) => (None, bytes.clone()),
            (Values::List(list), Some(port)) if stated_type(list)?.is_none() => {
                sized.map_or(Ok(()), |port| check_count(port, list))?;
                (None, parse_values(list, &port.element)?)
            }
            (Values::List(list), _) => {
                let scalar = stated_type(list)?.unwrap_or_else(|| guess_type(list));
                (Some(scalar), parse_values(list, &Shape::of(scalar))?)
            }
        };
        sized.map_or(Ok(()), |port| check_size(port, &bytes))?;
        Ok((Given { key, name: argument.name.clone(), scalar }, bytes))
    }

    fn resolve(&self, written: &str) -> Result<Key, ArgumentError> {
        if let Ok(position) = written.parse::<u32>() {
            let is_parameter = (1..=self.program.parameters.len()).contains(&(position as usize));
            return if is_parameter {
                Ok(Key::Argument(position - 1))
            } else {
                Err(ArgumentError::Unknown)
            };
        }
        match self.named(written)[..] {
            [only] => return Ok(only.key.clone()),
            [_, _, ..] => return Err(ArgumentError::Ambiguous),
            [] => {}
        }
        let (name, index) = split_index(written).unwrap_or((written, 0));
        let key = match self.named(name)[..] {
            [only] => Some(only.key.clone()),
            _ => parse_key(name),
        };
        match key {
            Some(Key::Result) if self.slot(&Key::Result).is_some() => Ok(Key::Result),
            _ if !self.program.is_shader => Err(ArgumentError::Unknown),
            Some(Key::Binding { set, binding, .. }) => {
                Ok(Key::Binding { set, binding, element: index })
            }
            Some(key @ (Key::PushConstants | Key::Input(_) | Key::Output(_))) if index == 0 => {
                Ok(key)
            }
            _ => Err(ArgumentError::Unknown),
        }
    }

    /// The slots that have this name, with or without their sigil.
    fn named(&self, written: &str) -> Vec<&Slot<'a>> {
        let mut found = Vec::new();
        for sigil in ['%', '@'] {
            let bare = written.strip_prefix(sigil).unwrap_or(written).trim_matches('"');
            for &index in self.indices_by_name.get(bare).into_iter().flatten() {
                let slot = &self.slots[index];
                if self.sigil(&slot.key) == sigil {
                    found.push(slot);
                }
            }
        }
        found
    }

    fn sigil(&self, key: &Key) -> char {
        let is_local = matches!(key, Key::Argument(_)) || self.program.side == Side::Spirv;
        if is_local { '%' } else { '@' }
    }

    /// All elements of an array of resources have one.
    fn slot(&self, key: &Key) -> Option<&Slot<'a>> {
        let key = self.program.port(key).map_or(key, |port| &port.key);
        self.slot_indices.get(key).map(|&index| &self.slots[index])
    }

    /// As the module has it. The name of a resource in IR is a string, and has no sigil.
    pub fn label(&self, key: &Key) -> Option<String> {
        let name = self.slot(key)?.name.as_ref()?;
        let has_sigil =
            matches!(key, Key::Argument(_) | Key::Global(_)) || self.program.side == Side::Spirv;
        let name = if has_sigil { format!("{}{name}", self.sigil(key)) } else { name.clone() };
        match key {
            Key::Binding { element: element @ 1.., .. } => Some(format!("{name}[{element}]")),
            _ => Some(name),
        }
    }

    /// What `--arg` would call it: its name if that is enough, and else its position or binding.
    pub fn argument_name(&self, key: &Key) -> String {
        let label = self.label(key).unwrap_or_default();
        let names = [label.trim_start_matches(['%', '@']), &label];
        let name = names.into_iter().find(|name| self.resolve(name).is_ok_and(|it| it == *key));
        name.map_or_else(|| key.to_string(), str::to_owned)
    }

    /// A line for each thing that can be given, and for each parameter that cannot.
    fn list(&self) -> Vec<String> {
        let mut rows = Vec::new();
        for Slot { key, port, refusal, .. } in &self.slots {
            let names = match (key, self.label(key)) {
                (Key::Global(_), Some(label)) => label,
                (_, Some(label)) => format!("{key} or {label}"),
                (_, None) => key.to_string(),
            };
            let contents = match (refusal, port) {
                (Some(refusal), _) if matches!(key, Key::Argument(_)) => {
                    format!("nothing: {refusal}")
                }
                (Some(_), _) => continue,
                (None, Some(port)) if port.is_array => format!("any number of {}", port.type_name),
                (None, Some(port)) => port.type_name.clone(),
                (None, None) => "any bytes".to_owned(),
            };
            rows.push((names, contents));
        }
        let width = rows.iter().map(|(names, _)| names.chars().count()).max().unwrap_or(0);
        rows.into_iter().map(|(names, contents)| format!("{names:width$}  {contents}")).collect()
    }
}

/// Parameters come first, then resources by their bindings, and the result last.
pub(super) fn order(key: &Key) -> (u8, [u32; 3]) {
    match *key {
        Key::Argument(index) => (0, [index, 0, 0]),
        Key::Binding { set, binding, element } => (1, [set, binding, element]),
        Key::PushConstants => (2, [0; 3]),
        Key::Input(StageSlot::Location(location)) => (3, [0, location, 0]),
        Key::Input(StageSlot::BuiltIn(_)) => (3, [1, 0, 0]),
        Key::Output(StageSlot::Location(location)) => (4, [0, location, 0]),
        Key::Output(StageSlot::BuiltIn(_)) => (4, [1, 0, 0]),
        Key::Global(_) => (5, [0; 3]),
        Key::Behind { .. } => (6, [0; 3]),
        Key::Result => (7, [0; 3]),
    }
}

/// A resource may be larger than what the shader declares of it.
fn has_fixed_size(port: &Port) -> bool {
    let is_scalar_global = matches!(port.key, Key::Global(_)) && port.element.fields.len() == 1;
    !port.is_array && (matches!(port.key, Key::Argument(_)) || is_scalar_global)
}

/// Nothing says what an unused buffer holds, and most hold words.
fn guess_type(list: &str) -> Scalar {
    if parse_values(list, &Shape::of(Scalar::I32)).is_ok() { Scalar::I32 } else { Scalar::F32 }
}

fn check_count(port: &Port, list: &str) -> Result<(), ArgumentError> {
    let (wanted, got) = (port.element.words().len(), count_values(list)?);
    if got == wanted as u64 {
        return Ok(());
    }
    Err(ArgumentError::Size {
        type_name: port.type_name.clone(),
        wanted: counted(wanted, "value"),
        got,
    })
}

/// The padding at the end may be left out.
fn check_size(port: &Port, bytes: &[u8]) -> Result<(), ArgumentError> {
    let ends = port.element.fields.iter().map(|field| field.offset + field.scalar.bytes());
    let got = bytes.len() as u64;
    if (ends.max().unwrap_or(0)..=port.element.size).contains(&got) {
        return Ok(());
    }
    let wanted = counted(port.element.size as usize, "byte");
    Err(ArgumentError::Size { type_name: port.type_name.clone(), wanted, got })
}

/// Splits `name[2]`.
fn split_index(written: &str) -> Option<(&str, u32)> {
    let (name, index) = written.strip_suffix(']')?.rsplit_once('[')?;
    Some((name, index.parse().ok()?))
}

/// Reads what a key with no name of its own is printed as.
fn parse_key(written: &str) -> Option<Key> {
    Some(match written.split_once(':') {
        Some(("input", slot)) => Key::Input(parse_slot(slot)?),
        Some(("output", slot)) => Key::Output(parse_slot(slot)?),
        Some((set, binding)) => {
            Key::Binding { set: set.parse().ok()?, binding: binding.parse().ok()?, element: 0 }
        }
        None if written == "push-constants" => Key::PushConstants,
        None if written == "result" => Key::Result,
        None => return None,
    })
}

fn parse_slot(written: &str) -> Option<StageSlot> {
    if let Ok(location) = written.parse() {
        return Some(StageSlot::Location(location));
    }
    let builtin = grammar::enumeration("BuiltIn")?.named(written)?;
    Some(StageSlot::BuiltIn(builtin.name.into()))
}

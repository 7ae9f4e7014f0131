//! The input that a replay runs on, and how the user changes it.

use spirv_lens_base::Cancel;
use spirv_lens_execute::{Finding, Input, Key, Launch, Program, Replay, example, spell_values};

use crate::views::run::{Argument, Interface, RunError, Values, parse_sizes, spell_sizes};

/// An input with more bytes is shown only by its start.
const MOST_BYTES: u64 = 1024;
const GROUPS: &str = "groups";
const GROUP_SIZE: &str = "group-size";

#[derive(Clone, Debug, Default)]
pub struct ReplayRequest {
    /// The function to run, by its symbol.
    pub function: Option<String>,
    /// Without one, the entry point that leads to the function at this offset.
    pub offset: u32,
    pub input: InputChoice,
}

#[derive(Clone, Debug, Default)]
pub struct InputChoice {
    /// What is not given is zero, as for `run`. Otherwise it is that of a miscompile, or made up.
    pub starts_from_zeros: bool,
    pub groups: Option<[u32; 3]>,
    pub group_size: Option<[u32; 3]>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputSource {
    Miscompile,
    Example,
    User,
}

/// Something that the user can give.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// As `--arg` takes it.
    pub name: String,
    pub type_name: String,
    /// As `--arg` takes them.
    pub values: String,
    /// Its index in the input, if it is memory that the run has used.
    pub buffer: Option<u32>,
}

impl InputSource {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Miscompile => "the miscompile's input",
            Self::Example => "made-up input",
            Self::User => "your input",
        }
    }
}

impl InputChoice {
    /// Takes in `values` for the parameter of that name, or for `groups` or `group-size`.
    pub fn set(&mut self, name: &str, values: &str) -> Result<(), &'static str> {
        match name {
            GROUPS => self.groups = Some(parse_sizes(values)?),
            GROUP_SIZE => self.group_size = Some(parse_sizes(values)?),
            _ => {
                self.arguments.retain(|argument| argument.name != name);
                let values = Values::List(values.to_owned());
                self.arguments.push(Argument { name: name.to_owned(), values });
            }
        }
        Ok(())
    }

    pub(super) fn input(
        &self,
        interface: &Interface,
        finding: Option<&Finding>,
        cancel: &Cancel,
    ) -> Result<(Input, InputSource), RunError> {
        let program = interface.program;
        let (mut input, mut source) = match finding {
            _ if self.starts_from_zeros => (Input::new(Launch::default()), InputSource::User),
            Some(finding) => (finding.input.clone(), InputSource::Miscompile),
            None => (example(program, cancel), InputSource::Example),
        };
        if let (Some(own), Some(asked)) = (program.group_size, self.group_size)
            && own != asked
        {
            return Err(RunError::GroupSize { own, asked });
        }
        let launch = &mut input.launch;
        launch.groups = self.groups.unwrap_or(launch.groups);
        launch.group_size = program.group_size.or(self.group_size).unwrap_or(launch.group_size);
        interface.give(&mut input, &self.arguments)?;
        if !self.arguments.is_empty() || self.groups.or(self.group_size).is_some() {
            source = InputSource::User;
        }
        Ok((input, source))
    }
}

/// What the run has started with.
pub(super) fn parameters(interface: &Interface, run: &Replay) -> Vec<Parameter> {
    let program: &Program = interface.program;
    let mut parameters = Vec::new();
    for port in interface.inputs() {
        let index = run.input.position_of(&port.key);
        let mut bytes = Vec::new();
        if let Some(index) = index {
            let buffer = &run.input.buffers()[index];
            let written = [&run.ir, &run.spirv]
                .into_iter()
                .flatten()
                .map(|it| it.written_extent(index as u32));
            let size = buffer.size.unwrap_or(written.fold(buffer.extent(), u64::max));
            bytes.extend((0..size.min(MOST_BYTES)).map(|offset| buffer.byte(offset).unwrap_or(0)));
        }
        let size = bytes.len().max(1).next_multiple_of(port.element.size as usize);
        bytes.resize(size.min(MOST_BYTES as usize), 0);
        let is_by_value = matches!(port.key, Key::Argument(_)) && !port.is_array;
        parameters.push(Parameter {
            name: interface.argument_name(&port.key),
            type_name: if port.is_array {
                format!("{}[]", port.type_name)
            } else {
                port.type_name.clone()
            },
            values: spell_values(&bytes, &port.element),
            buffer: index.filter(|_| !is_by_value).map(|index| index as u32),
        });
    }
    let mut sizes = vec![(GROUPS, run.input.launch.groups)];
    if program.group_size.is_none() {
        sizes.push((GROUP_SIZE, run.input.launch.group_size));
    }
    for (name, sizes) in sizes {
        let (name, type_name) = (name.to_owned(), "x,y,z".to_owned());
        parameters.push(Parameter { name, type_name, values: spell_sizes(sizes), buffer: None });
    }
    parameters
}

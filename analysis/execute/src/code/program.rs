//! A function of a module, lowered with all that it needs to run.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use spirv_lens_llvm::ItemId;

use super::builder::{Lane, Value};
use super::key::Key;
use super::op::{Op, Register};
use super::outline::Outline;
use super::scalar::{Scalar, Shape};
use crate::machine::{Cell, Quick};

#[derive(Debug)]
pub struct Program {
    pub side: Side,
    pub is_shader: bool,
    /// Whether the host starts it, and no other function.
    pub is_entry_point: bool,
    /// Whether a run records the values of each instruction, which makes it slow.
    pub is_traced: bool,
    pub pointer_bits: u16,
    /// The size that the module asks for.
    pub group_size: Option<[u32; 3]>,
    pub parameters: Vec<Parameter>,
    pub result: Shape,
    /// The first is the one to run.
    pub(crate) functions: Vec<Function>,
    pub(crate) tables: Tables,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ir,
    Spirv,
}

/// How the function gets an argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// `is_signed` tells how the caller extends an integer that SPIR-V makes wider.
    Value { shape: Shape, is_signed: bool },
    /// A pointer to a buffer.
    Buffer,
    /// A pointer to memory that each group has for itself.
    Local,
    /// One of a type that has no model, such as an image. It may be passed as long as it is unused.
    Opaque,
}

/// An input or an output that the user can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub key: Key,
    /// Without a sigil.
    pub name: Option<String>,
    /// The type of its elements, as the module spells it.
    pub type_name: String,
    pub element: Shape,
    /// Of an element. Only SPIR-V has one, since the IR's types can be asked for that.
    pub outline: Option<Arc<Outline>>,
    /// Whether it has any number of elements, and not one.
    pub is_array: bool,
}

/// What the functions of a program share. They add to it while they are lowered.
#[derive(Debug, Default)]
pub(crate) struct Tables {
    pub globals: Vec<Global>,
    pub resources: Vec<Key>,
    pub ports: Vec<Port>,
    port_indices: FxHashMap<Key, usize>,
    pub sites: Vec<Site>,
    /// For each probe, how many instructions the block has that it starts, or 0 for an edge.
    pub probes: Vec<u32>,
    pub forks: Vec<Fork>,
    /// The bits of the integers and the values of the floats that the code mentions.
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
    /// Whether anything depends on which invocation runs it, or on how many there are.
    pub uses_builtins: bool,
    pub uses_subgroups: bool,
    /// Whether an operation may be fused or not.
    pub may_fuse: bool,
    /// Whether an operation has to be fused.
    pub fuses: bool,
}

/// A way out of a block that depends on comparing something with a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fork {
    /// The probes of the block and of the way out.
    pub block: u32,
    pub edge: u32,
    pub scalar: Scalar,
    pub constant: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub ops: Vec<Op>,
    /// The instruction that each operation is a part of.
    pub sites: Vec<SiteId>,
    /// What the registers start with, which is how constants get there.
    pub registers: Vec<Cell>,
    pub parameters: Vec<Register>,
    /// The machine makes it of `ops`, when the function is first called.
    pub quick: OnceLock<Vec<Quick>>,
}

#[derive(Debug)]
pub(crate) struct Global {
    /// `None` for the object that stands for a function.
    pub place: Option<Place>,
    pub home: Home,
    pub size: u64,
    /// A function that takes the address, and stores the first contents.
    pub initializer: Option<u32>,
    pub is_constant: bool,
}

/// Who shares a global.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// Everyone, and its contents are a part of the input.
    Buffer(Key),
    /// Everyone. With a key it has the same address on both sides.
    Program {
        key: Option<Key>,
        is_output: bool,
    },
    Group,
    Invocation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SiteId(pub u32);

impl SiteId {
    /// The function that is run is the first site of a program.
    pub const FUNCTION: Self = Self(0);
}

/// An instruction of the module.
#[derive(Debug)]
pub(crate) struct Site {
    pub place: Place,
    pub role: Role,
    /// The probe of the block that it is in, if it is in one.
    pub block: Option<u32>,
    /// These two are filled only in a program that is traced.
    pub inputs: Vec<Value>,
    pub outputs: Vec<Lane>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A function or a global as a whole.
    Item(ItemId),
    /// These two by their index in the function.
    Parameter(ItemId, u32),
    Instruction(ItemId, u32),
    /// By its index in the binary.
    Spirv(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Plain,
    /// It chooses where the run goes on.
    Branch,
    Store,
    Phi,
}

impl Program {
    pub fn ports(&self) -> &[Port] {
        &self.tables.ports
    }

    /// The port of a buffer. All elements of an array of resources have one.
    pub fn port(&self, key: &Key) -> Option<&Port> {
        self.tables.port_indices.get(&key.at(0)).map(|&index| &self.tables.ports[index])
    }

    /// Of the function and of those that it can call.
    pub fn instruction_count(&self) -> u64 {
        self.tables.probes.iter().map(|&count| u64::from(count)).sum()
    }

    /// The functions and the globals of the IR that it is made of.
    pub fn items(&self) -> Vec<ItemId> {
        let item = |site: &Site| if let Place::Item(id) = site.place { Some(id) } else { None };
        self.tables.sites.iter().filter_map(item).collect()
    }

    /// Those of its instructions, parameters and globals. One may come more than once.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.tables.sites.iter().map(|site| site.place)
    }

    /// What lowering it has cost, in steps.
    pub fn size(&self) -> u64 {
        self.functions.iter().map(|function| function.ops.len() as u64).sum()
    }

    pub(crate) fn site(&self, id: SiteId) -> &Site {
        &self.tables.sites[id.0 as usize]
    }

    /// The names of the globals whose last contents are a result of the run.
    pub fn output_globals(&self) -> impl Iterator<Item = &str> {
        self.tables.globals.iter().filter_map(|global| match &global.home {
            Home::Program { key: Some(Key::Global(name)), is_output: true } => Some(name.as_str()),
            _ => None,
        })
    }
}

impl Tables {
    /// The first description of a buffer stays.
    pub fn add_port(&mut self, port: Port) {
        let has_contents = !port.element.fields.is_empty() && port.element.size > 0;
        if has_contents && !self.port_indices.contains_key(&port.key) {
            self.port_indices.insert(port.key.clone(), self.ports.len());
            self.ports.push(port);
        }
    }
}

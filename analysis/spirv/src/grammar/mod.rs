//! The operands of each opcode, from rspirv, and what it lacks, from tables generated from the
//! Khronos grammar.

mod tables;

use std::sync::LazyLock;

pub use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::SpirvVersion;

use self::tables::{ENUMERATIONS, EXTENDED_SETS, OPCODES};

/// A core opcode or an instruction of an extended set.
#[derive(Debug, PartialEq)]
pub struct Opcode {
    /// Without the `Op` of a core opcode.
    pub name: &'static str,
    pub number: u32,
    /// `None` for an instruction of an extended set.
    pub op: Option<Op>,
    /// The specification's section, such as `Memory` or `Type-Declaration`.
    pub class: &'static str,
    pub operands: Vec<Slot>,
    pub needs: Needs,
    aliases: Vec<&'static str>,
}

/// What has to be enabled for an opcode or an enumerant.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Needs {
    /// Any one of these will do. For a capability, those that it implies.
    pub capabilities: Vec<&'static str>,
    /// Any one of these will do, unless the module's version has the feature in its core.
    pub extensions: Vec<&'static str>,
    /// The first version that has it in its core, if any has.
    pub since: Option<SpirvVersion>,
    pub until: Option<SpirvVersion>,
}

/// A place for an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub kind: Kind,
    /// As the specification calls it. It may be empty.
    pub name: &'static str,
    pub is_optional: bool,
    pub repeats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    ResultType,
    Result,
    Id,
    /// The id of a constant whose value is of this enumeration: a scope or memory semantics.
    IdOf(&'static str),
    Integer,
    Float,
    String,
    /// A literal as wide as the instruction's result type.
    Number,
    ExtendedOpcode,
    SpecConstantOpcode,
    /// A case of `OpSwitch`.
    NumberAndId,
    IdAndInteger,
    IdAndId,
    /// The name of an [`Enumeration`].
    Enumeration(&'static str),
}

#[derive(Debug, PartialEq)]
pub struct Enumeration {
    pub name: &'static str,
    /// Whether its values are bits that combine.
    pub is_mask: bool,
    pub enumerants: Vec<Enumerant>,
    /// Indices into `enumerants`, by name and by alias.
    by_name: FxHashMap<&'static str, usize>,
}

#[derive(Debug, PartialEq)]
pub struct Enumerant {
    pub name: &'static str,
    pub value: u32,
    pub parameters: Vec<Slot>,
    pub needs: Needs,
}

pub fn opcode(number: u32) -> Option<&'static Opcode> {
    OPCODES.get(&number)
}

/// The core opcodes, in the order of their numbers.
pub fn opcodes() -> Vec<&'static Opcode> {
    let mut all: Vec<_> = OPCODES.values().collect();
    all.sort_unstable_by_key(|opcode| opcode.number);
    all
}

/// The core opcode spelled `Op` and `name`, which may be an alias.
pub fn opcode_named(name: &str) -> Option<&'static Opcode> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Opcode>> = LazyLock::new(|| {
        let names = |opcode: &'static Opcode| {
            opcode.aliases.iter().chain([&opcode.name]).map(move |&name| (name, opcode))
        };
        OPCODES.values().flat_map(names).collect()
    });
    BY_NAME.get(name).copied()
}

/// The instructions of the set that is imported as `set`, in the order of their numbers.
pub fn extended_set(set: &str) -> &'static [Opcode] {
    EXTENDED_SETS
        .iter()
        .find(|(name, _)| *name == set)
        .map_or(&[], |(_, opcodes)| opcodes.as_slice())
}

pub fn extended_opcode(set: &str, number: u32) -> Option<&'static Opcode> {
    let opcodes = extended_set(set);
    Some(&opcodes[opcodes.binary_search_by_key(&number, |opcode| opcode.number).ok()?])
}

pub fn extended_opcode_named(set: &str, name: &str) -> Option<&'static Opcode> {
    extended_set(set).iter().find(|opcode| opcode.name == name)
}

pub fn enumeration(name: &str) -> Option<&'static Enumeration> {
    ENUMERATIONS.get(name)
}

pub fn capabilities() -> &'static Enumeration {
    &ENUMERATIONS["Capability"]
}

/// The capabilities that declaring these also declares, with themselves.
pub fn implied_capabilities<'a>(
    declared: impl IntoIterator<Item = &'a str>,
) -> FxHashSet<&'static str> {
    let (mut all, mut pending) = (FxHashSet::default(), Vec::from_iter(declared));
    while let Some(name) = pending.pop() {
        if let Some(capability) = capabilities().named(name).filter(|each| all.insert(each.name)) {
            pending.extend(&capability.needs.capabilities);
        }
    }
    all
}

impl Opcode {
    pub fn has_result(&self) -> bool {
        self.operands.iter().take(2).any(|slot| slot.kind == Kind::Result)
    }

    pub fn has_result_type(&self) -> bool {
        self.operands.first().is_some_and(|slot| slot.kind == Kind::ResultType)
    }

    /// The slots after the result's type and the result. An `OpSpecConstantOp` that names this
    /// opcode goes on with these.
    pub(crate) fn slots_after_result(&self) -> Option<&[Slot]> {
        self.operands.get(2..)
    }
}

impl Kind {
    /// The two kinds that a pair is made of. `None` for any other kind.
    pub(crate) fn halves(self) -> Option<[Self; 2]> {
        match self {
            Self::NumberAndId => Some([Self::Number, Self::Id]),
            Self::IdAndInteger => Some([Self::Id, Self::Integer]),
            Self::IdAndId => Some([Self::Id, Self::Id]),
            _ => None,
        }
    }
}

impl Needs {
    /// Whether every module may use it.
    pub fn is_nothing(&self) -> bool {
        self.capabilities.is_empty()
            && self.until.is_none()
            && self.since.map_or(self.extensions.is_empty(), |since| since == SpirvVersion(1, 0))
    }
}

impl Enumeration {
    pub fn get(&self, value: u32) -> Option<&Enumerant> {
        self.enumerants.iter().find(|enumerant| enumerant.value == value)
    }

    /// By its name or an alias.
    pub fn named(&self, name: &str) -> Option<&Enumerant> {
        Some(&self.enumerants[*self.by_name.get(name)?])
    }

    /// The known enumerants that `value` stands for, lowest bit first.
    pub fn parts(&self, value: u32) -> impl Iterator<Item = &Enumerant> {
        let is_part =
            move |each: &&Enumerant| each.value == value || self.is_mask && each.value & value != 0;
        self.enumerants.iter().filter(is_part)
    }

    /// The same, or `None` if one is not known.
    pub fn decode(&self, value: u32) -> Option<Vec<&Enumerant>> {
        let parts: Vec<_> = self.parts(value).collect();
        (!parts.is_empty() && parts.iter().fold(0, |all, part| all | part.value) == value)
            .then_some(parts)
    }
}

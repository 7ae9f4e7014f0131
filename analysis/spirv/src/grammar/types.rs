//! What the grammar says of an opcode, an operand and an enumerant.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;

/// A core opcode or an instruction of an extended set.
#[derive(Debug, PartialEq)]
pub struct Opcode {
    /// Without the `Op` of a core opcode.
    pub name: &'static str,
    pub number: u32,
    /// `None` for an instruction of an extended set, and for a core opcode newer than [`Op`].
    pub op: Option<Op>,
    /// The specification's section, such as `Memory` or `Type-Declaration`.
    pub class: &'static str,
    pub operands: Vec<Slot>,
    pub needs: Needs,
    pub(super) aliases: Vec<&'static str>,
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

/// What a slot takes.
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

/// A set of named values, such as `StorageClass`.
#[derive(Debug, PartialEq)]
pub struct Enumeration {
    pub name: &'static str,
    /// Whether its values are bits that combine.
    pub is_mask: bool,
    pub enumerants: Vec<Enumerant>,
    /// Indices into `enumerants`, by name and by alias.
    pub(super) by_name: FxHashMap<&'static str, usize>,
}

/// One value of an enumeration, such as `Workgroup`.
#[derive(Debug, PartialEq)]
pub struct Enumerant {
    pub name: &'static str,
    pub value: u32,
    pub parameters: Vec<Slot>,
    pub needs: Needs,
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
        let is_in_every_version = match self.since {
            Some(since) => since == SpirvVersion(1, 0),
            None => self.extensions.is_empty(),
        };
        is_in_every_version && self.until.is_none() && self.capabilities.is_empty()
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

    /// The value of a mask such as `Volatile|Aligned`. `None` if a name is not known, or if this is
    /// no enumeration of bits.
    pub(crate) fn mask_named(&self, names: &str) -> Option<u32> {
        if !self.is_mask {
            return None;
        }
        let mut mask = 0;
        for name in names.split('|') {
            mask |= self.named(name)?.value;
        }
        Some(mask)
    }

    /// The known enumerants that `value` stands for, lowest bit first.
    pub fn parts(&self, value: u32) -> impl Iterator<Item = &Enumerant> {
        self.enumerants.iter().filter(move |each| {
            let is_set_bit = self.is_mask && each.value & value != 0;
            is_set_bit || each.value == value
        })
    }

    /// The same, or `None` if one is not known.
    pub fn decode(&self, value: u32) -> Option<Vec<&Enumerant>> {
        let parts: Vec<_> = self.parts(value).collect();
        let known_bits = parts.iter().fold(0, |bits, part| bits | part.value);
        if parts.is_empty() || known_bits != value {
            return None;
        }
        Some(parts)
    }
}

//! The operands of each opcode, from rspirv, and the enumerants, from a table generated from the Khronos grammar.

use std::sync::LazyLock;

use rspirv::grammar::{self as tables, BaseInstruction, OperandQuantifier};
pub use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

/// A core opcode or an instruction of an extended set.
#[derive(Debug, PartialEq)]
pub struct Opcode {
    /// Without the `Op` of a core opcode.
    pub name: &'static str,
    pub number: u32,
    pub operands: Vec<Slot>,
    /// Any one of these enables it.
    pub capabilities: Vec<&'static str>,
    pub extensions: &'static [&'static str],
}

/// A place for an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub kind: Kind,
    pub repeats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    ResultType,
    Result,
    Id,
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
}

#[derive(Debug, PartialEq)]
pub struct Enumerant {
    pub name: &'static str,
    pub value: u32,
    pub parameters: Vec<Slot>,
    /// Any one of these enables it. For a capability, those that it implies.
    pub capabilities: Vec<&'static str>,
    pub extensions: Vec<&'static str>,
}

static ENUMERATIONS: LazyLock<FxHashMap<&str, Enumeration>> = LazyLock::new(read_enumerations);
static OPCODES: LazyLock<FxHashMap<u32, Opcode>> = LazyLock::new(|| index(tables::INSTRUCTION_TABLE.iter()));
static OPCODES_BY_NAME: LazyLock<FxHashMap<&str, &Opcode>> =
    LazyLock::new(|| OPCODES.values().map(|opcode| (opcode.name, opcode)).collect());
static EXTENDED_SETS: LazyLock<FxHashMap<&str, FxHashMap<u32, Opcode>>> = LazyLock::new(|| {
    let sets = [
        ("OpenCL.std", &tables::OPENCL_STD_100_INSTRUCTION_TABLE),
        ("GLSL.std.450", &tables::GLSL_STD_450_INSTRUCTION_TABLE),
        ("NonSemantic.Shader.DebugInfo.100", &tables::NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE),
        ("NonSemantic.DebugPrintf", &tables::NONSEMANTIC_DEBUGPRINTF_INSTRUCTION_TABLE),
    ];
    sets.into_iter().map(|(name, table)| (name, index(table.iter()))).collect()
});

pub fn opcode(number: u32) -> Option<&'static Opcode> {
    OPCODES.get(&number)
}

/// The core opcode spelled `Op` and `name`.
pub fn opcode_named(name: &str) -> Option<&'static Opcode> {
    OPCODES_BY_NAME.get(name).copied()
}

pub fn extended_opcode(set: &str, number: u32) -> Option<&'static Opcode> {
    EXTENDED_SETS.get(set)?.get(&number)
}

pub fn extended_opcode_named(set: &str, name: &str) -> Option<&'static Opcode> {
    static BY_NAME: LazyLock<FxHashMap<(&str, &str), &Opcode>> = LazyLock::new(|| {
        let named = |(set, opcodes): (&&'static str, &'static FxHashMap<u32, Opcode>)| {
            let set = *set;
            opcodes.values().map(move |opcode| ((set, opcode.name), opcode))
        };
        EXTENDED_SETS.iter().flat_map(named).collect()
    });
    BY_NAME.get(&(set, name)).copied()
}

pub fn capabilities() -> &'static Enumeration {
    &ENUMERATIONS["Capability"]
}

/// The capabilities that declaring these also declares, with themselves.
pub fn implied_capabilities<'a>(declared: impl IntoIterator<Item = &'a str>) -> FxHashSet<&'static str> {
    let (mut all, mut pending) = (FxHashSet::default(), Vec::from_iter(declared));
    while let Some(name) = pending.pop() {
        if let Some(capability) = capabilities().named(name).filter(|each| all.insert(each.name)) {
            pending.extend(&capability.capabilities);
        }
    }
    all
}

pub fn enumeration(name: &str) -> Option<&'static Enumeration> {
    ENUMERATIONS.get(name)
}

impl Enumeration {
    pub fn get(&self, value: u32) -> Option<&Enumerant> {
        self.enumerants.iter().find(|enumerant| enumerant.value == value)
    }

    pub fn named(&self, name: &str) -> Option<&Enumerant> {
        self.enumerants.iter().find(|enumerant| enumerant.name == name)
    }

    /// The enumerants that `value` stands for, lowest bit first. `None` if one is not known.
    pub fn decode(&self, value: u32) -> Option<Vec<&Enumerant>> {
        if !self.is_mask || value == 0 {
            return Some(vec![self.get(value)?]);
        }
        (0..32).map(|bit| 1 << bit).filter(|bit| value & bit != 0).map(|bit| self.get(bit)).collect()
    }
}

impl Kind {
    fn named(name: &str) -> Self {
        match name {
            "IdResultType" => Self::ResultType,
            "IdResult" => Self::Result,
            "IdRef" | "IdScope" | "IdMemorySemantics" => Self::Id,
            "LiteralFloat" => Self::Float,
            "LiteralString" => Self::String,
            "LiteralContextDependentNumber" => Self::Number,
            "LiteralExtInstInteger" => Self::ExtendedOpcode,
            "LiteralSpecConstantOpInteger" => Self::SpecConstantOpcode,
            "PairLiteralIntegerIdRef" => Self::NumberAndId,
            "PairIdRefLiteralInteger" => Self::IdAndInteger,
            "PairIdRefIdRef" => Self::IdAndId,
            _ => ENUMERATION_NAMES
                .iter()
                .find(|known| **known == name)
                .map_or(Self::Integer, |name| Self::Enumeration(name)),
        }
    }
}

const TABLE: &str = include_str!("enumerants.tsv");

static ENUMERATION_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    TABLE.lines().filter(|line| !line.starts_with(['#', '\t'])).filter_map(|line| line.split('\t').next()).collect()
});

fn read_enumerations() -> FxHashMap<&'static str, Enumeration> {
    let list = |field: &'static str| field.split(',').filter(|entry| !entry.is_empty());
    let slot = |field: &str| Slot { kind: Kind::named(field.trim_end_matches('*')), repeats: field.ends_with('*') };
    let mut enumerations: Vec<Enumeration> = Vec::new();
    for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
        match (line.split('\t').collect::<Vec<_>>().as_slice(), enumerations.last_mut()) {
            (&["", name, value, parameters, capabilities, extensions, _], Some(enumeration)) => {
                enumeration.enumerants.push(Enumerant {
                    name,
                    value: value.parse().expect("the generated table has numbers for values"),
                    parameters: list(parameters).map(slot).collect(),
                    capabilities: list(capabilities).collect(),
                    extensions: list(extensions).collect(),
                });
            }
            (&[name, category], _) => {
                enumerations.push(Enumeration { name, is_mask: category == "BitEnum", enumerants: Vec::new() });
            }
            _ => unreachable!("the generated table has no other rows"),
        }
    }
    enumerations.into_iter().map(|enumeration| (enumeration.name, enumeration)).collect()
}

/// rspirv looks opcodes up by a linear search.
fn index<Number: Copy + Into<u32> + 'static>(
    table: impl Iterator<Item = &'static BaseInstruction<'static, Number>>,
) -> FxHashMap<u32, Opcode> {
    let capabilities = capabilities();
    let convert = |entry: &'static BaseInstruction<'static, Number>| Opcode {
        name: entry.opname,
        number: entry.opcode.into(),
        operands: (entry.operands.iter())
            .map(|operand| Slot {
                kind: Kind::named(&format!("{:?}", operand.kind)),
                repeats: operand.quantifier == OperandQuantifier::ZeroOrMore,
            })
            .collect(),
        capabilities: entry
            .capabilities
            .iter()
            .filter_map(|&value| Some(capabilities.get(value as u32)?.name))
            .collect(),
        extensions: entry.extensions,
    };
    table.map(|entry| (entry.opcode.into(), convert(entry))).collect()
}

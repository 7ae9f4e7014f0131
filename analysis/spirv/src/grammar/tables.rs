//! Reads the generated tables of the core grammar, and rspirv's of the extended instruction sets.

use std::sync::LazyLock;

use rspirv::grammar::{
    self as rspirv_tables, BaseInstruction, ExtInstOp, InstructionTable, OperandKind,
    OperandQuantifier,
};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;

use super::types::{Enumerant, Enumeration, Kind, Needs, Opcode, Slot};

/// A row for each enumeration, and under it an indented row for each of its enumerants.
const ENUMERANT_TABLE: &str = include_str!("enumerants.tsv");
/// A row for each core opcode. rspirv's own table is some revisions behind.
const OPCODE_TABLE: &str = include_str!("opcodes.tsv");

pub(super) static ENUMERATIONS: LazyLock<FxHashMap<&str, Enumeration>> =
    LazyLock::new(read_enumerations);
/// By number.
pub(super) static OPCODES: LazyLock<FxHashMap<u32, Opcode>> = LazyLock::new(read_opcodes);

macro_rules! extended_sets {
    ($($name:literal $table:ident,)+) => {
        [$(($name, LazyLock::new(|| read_extended(&rspirv_tables::$table)))),+]
    };
}

pub(super) static EXTENDED_SETS: [(&str, LazyLock<Vec<Opcode>>); 10] = extended_sets![
    "OpenCL.std" OPENCL_STD_100_INSTRUCTION_TABLE,
    "GLSL.std.450" GLSL_STD_450_INSTRUCTION_TABLE,
    "DebugInfo" DEBUGINFO_INSTRUCTION_TABLE,
    "OpenCL.DebugInfo.100" OPENCL_DEBUGINFO_100_INSTRUCTION_TABLE,
    "NonSemantic.Shader.DebugInfo.100" NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE,
    "NonSemantic.DebugPrintf" NONSEMANTIC_DEBUGPRINTF_INSTRUCTION_TABLE,
    "SPV_AMD_gcn_shader" SPV_AMD_GCN_SHADER_INSTRUCTION_TABLE,
    "SPV_AMD_shader_ballot" SPV_AMD_SHADER_BALLOT_INSTRUCTION_TABLE,
    "SPV_AMD_shader_explicit_vertex_parameter"
        SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER_INSTRUCTION_TABLE,
    "SPV_AMD_shader_trinary_minmax" SPV_AMD_SHADER_TRINARY_MINMAX_INSTRUCTION_TABLE,
];

fn read_enumerations() -> FxHashMap<&'static str, Enumeration> {
    let mut enumerations: Vec<Enumeration> = Vec::new();
    for row in rows(ENUMERANT_TABLE) {
        if let [name, category] = row[..] {
            enumerations.push(Enumeration {
                name,
                is_mask: category == "BitEnum",
                enumerants: Vec::new(),
                by_name: FxHashMap::default(),
            });
        } else {
            let last = enumerations.last_mut().expect("the table starts with an enumeration");
            add_enumerant(last, &row);
        }
    }
    resolve_capability_aliases(&mut enumerations);
    enumerations.into_iter().map(|enumeration| (enumeration.name, enumeration)).collect()
}

fn add_enumerant(enumeration: &mut Enumeration, row: &[&'static str]) {
    let &["", name, value, parameters, capabilities, extensions, since, until, aliases] = row
    else {
        unreachable!("the generated table has no other rows");
    };
    for spelling in list(aliases).chain([name]) {
        enumeration.by_name.insert(spelling, enumeration.enumerants.len());
    }
    enumeration.enumerants.push(Enumerant {
        name,
        value: value.parse().expect("the generated table has numbers for values"),
        parameters: list(parameters).map(parameter).collect(),
        needs: Needs {
            capabilities: list(capabilities).collect(),
            extensions: list(extensions).collect(),
            since: SpirvVersion::parse(since),
            until: SpirvVersion::parse(until),
        },
    });
}

/// `field` is a kind, with a `?` if it is optional and a `*` if it repeats.
fn parameter(field: &str) -> Slot {
    Slot {
        kind: kind(field.trim_end_matches(['*', '?'])),
        name: "",
        is_optional: field.ends_with(['*', '?']),
        repeats: field.ends_with('*'),
    }
}

/// The grammar may name a needed capability by an alias. This puts its own name there.
fn resolve_capability_aliases(enumerations: &mut [Enumeration]) {
    let capabilities = enumerations.iter().find(|each| each.name == "Capability");
    let capabilities = capabilities.expect("the grammar has capabilities");
    let mut own_names = FxHashMap::default();
    for (&spelling, &index) in &capabilities.by_name {
        own_names.insert(spelling, capabilities.enumerants[index].name);
    }
    for enumerant in enumerations.iter_mut().flat_map(|each| &mut each.enumerants) {
        for name in &mut enumerant.needs.capabilities {
            if let Some(own_name) = own_names.get(name) {
                *name = own_name;
            }
        }
    }
}

fn read_opcodes() -> FxHashMap<u32, Opcode> {
    rows(OPCODE_TABLE).map(|row| read_opcode(&row)).map(|opcode| (opcode.number, opcode)).collect()
}

fn read_opcode(row: &[&'static str]) -> Opcode {
    let &[name, number, class, kinds, names, capabilities, extensions, since, until, aliases] = row
    else {
        unreachable!("the generated table has no other rows");
    };
    let number = number.parse().expect("the generated table has a number for each opcode");
    let slots = list(kinds).zip(names.split('|'));
    // The grammar may name a needed capability by an alias.
    let known = &ENUMERATIONS["Capability"];
    let capabilities = list(capabilities).filter_map(|spelling| known.named(spelling));
    Opcode {
        name: without_op(name),
        number,
        op: Op::from_u32(number),
        class,
        operands: slots.map(|(kind, name)| Slot { name, ..parameter(kind) }).collect(),
        needs: Needs {
            capabilities: capabilities.map(|capability| capability.name).collect(),
            extensions: list(extensions).collect(),
            since: SpirvVersion::parse(since),
            until: SpirvVersion::parse(until),
        },
        aliases: list(aliases).map(without_op).collect(),
    }
}

fn read_extended(table: &'static InstructionTable<ExtInstOp>) -> Vec<Opcode> {
    let mut kinds = FxHashMap::default();
    let mut opcodes: Vec<Opcode> = table.iter().map(|entry| convert(entry, &mut kinds)).collect();
    opcodes.sort_unstable_by_key(|opcode| opcode.number);
    opcodes
}

/// `kinds` remembers the kinds of operands, since rspirv gives their names only through `Debug`.
fn convert<Number: Copy + Into<u32>>(
    entry: &'static BaseInstruction<'static, Number>,
    kinds: &mut FxHashMap<OperandKind, Kind>,
) -> Opcode {
    let operands = entry.operands.iter().map(|operand| Slot {
        kind: *kinds.entry(operand.kind).or_insert_with(|| kind(&format!("{:?}", operand.kind))),
        name: "",
        is_optional: operand.quantifier != OperandQuantifier::One,
        repeats: operand.quantifier == OperandQuantifier::ZeroOrMore,
    });
    let known = &ENUMERATIONS["Capability"];
    let capabilities = entry.capabilities.iter().filter_map(|&value| known.get(value as u32));
    Opcode {
        name: entry.opname,
        number: entry.opcode.into(),
        op: None,
        class: "",
        operands: operands.collect(),
        needs: Needs {
            capabilities: capabilities.map(|capability| capability.name).collect(),
            extensions: entry.extensions.to_vec(),
            ..Needs::default()
        },
        aliases: Vec::new(),
    }
}

/// The kind that the Khronos grammar calls `name`.
fn kind(name: &str) -> Kind {
    match name {
        "IdResultType" => Kind::ResultType,
        "IdResult" => Kind::Result,
        "IdRef" => Kind::Id,
        "IdScope" => Kind::IdOf("Scope"),
        "IdMemorySemantics" => Kind::IdOf("MemorySemantics"),
        "LiteralFloat" => Kind::Float,
        "LiteralString" => Kind::String,
        "LiteralContextDependentNumber" => Kind::Number,
        "LiteralExtInstInteger" => Kind::ExtendedOpcode,
        "LiteralSpecConstantOpInteger" => Kind::SpecConstantOpcode,
        "PairLiteralIntegerIdRef" => Kind::NumberAndId,
        "PairIdRefLiteralInteger" => Kind::IdAndInteger,
        "PairIdRefIdRef" => Kind::IdAndId,
        _ => match enumeration_name(name) {
            Some(name) => Kind::Enumeration(name),
            None => Kind::Integer,
        },
    }
}

/// This cannot ask [`ENUMERATIONS`], since it is needed while they are read.
fn enumeration_name(name: &str) -> Option<&'static str> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let headings = ENUMERANT_TABLE.lines().filter(|line| !line.starts_with(['#', '\t']));
        headings.filter_map(|line| line.split('\t').next()).collect()
    });
    NAMES.iter().copied().find(|&known| known == name)
}

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

fn list(field: &'static str) -> impl Iterator<Item = &'static str> {
    field.split(',').filter(|entry| !entry.is_empty())
}

fn without_op(name: &str) -> &str {
    &name["Op".len()..]
}

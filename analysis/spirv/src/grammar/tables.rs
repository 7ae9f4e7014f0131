//! Reads rspirv's tables and the generated ones.

use std::sync::LazyLock;

use rspirv::grammar::{
    self as rspirv_tables, BaseInstruction, ExtInstOp, InstructionTable, OperandKind,
    OperandQuantifier,
};
use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;

use super::{Enumerant, Enumeration, Kind, Needs, Op, Opcode, Slot, capabilities};

const ENUMERANTS: &str = include_str!("enumerants.tsv");

pub(super) static ENUMERATIONS: LazyLock<FxHashMap<&str, Enumeration>> =
    LazyLock::new(read_enumerations);
pub(super) static OPCODES: LazyLock<FxHashMap<u32, Opcode>> = LazyLock::new(read_opcodes);

macro_rules! extended_sets {
    ($($name:literal $table:ident,)+) => { [$(($name, LazyLock::new(|| read_extended(&rspirv_tables::$table)))),+] };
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
    "SPV_AMD_shader_explicit_vertex_parameter" SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER_INSTRUCTION_TABLE,
    "SPV_AMD_shader_trinary_minmax" SPV_AMD_SHADER_TRINARY_MINMAX_INSTRUCTION_TABLE,
];

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

fn list(field: &'static str) -> impl Iterator<Item = &'static str> {
    field.split(',').filter(|entry| !entry.is_empty())
}

fn kind(name: &str) -> Kind {
    static ENUMERATION_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        ENUMERANTS
            .lines()
            .filter(|line| !line.starts_with(['#', '\t']))
            .filter_map(|line| line.split('\t').next())
            .collect()
    });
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
        _ => ENUMERATION_NAMES
            .iter()
            .find(|known| **known == name)
            .map_or(Kind::Integer, |name| Kind::Enumeration(name)),
    }
}

fn read_enumerations() -> FxHashMap<&'static str, Enumeration> {
    let slot = |field: &str| Slot {
        kind: kind(field.trim_end_matches(['*', '?'])),
        name: "",
        is_optional: field.ends_with(['*', '?']),
        repeats: field.ends_with('*'),
    };
    let mut enumerations: Vec<Enumeration> = Vec::new();
    for row in rows(ENUMERANTS) {
        match (row.as_slice(), enumerations.last_mut()) {
            (
                &["", name, value, parameters, capabilities, extensions, since, until, aliases],
                Some(enumeration),
            ) => {
                enumeration.by_name.extend(
                    list(aliases).chain([name]).map(|name| (name, enumeration.enumerants.len())),
                );
                let (capabilities, extensions) =
                    (list(capabilities).collect(), list(extensions).collect());
                enumeration.enumerants.push(Enumerant {
                    name,
                    value: value.parse().expect("the generated table has numbers for values"),
                    parameters: list(parameters).map(slot).collect(),
                    needs: Needs {
                        capabilities,
                        extensions,
                        since: SpirvVersion::parse(since),
                        until: SpirvVersion::parse(until),
                    },
                });
            }
            (&[name, category], _) => {
                let (enumerants, by_name) = Default::default();
                enumerations.push(Enumeration {
                    name,
                    is_mask: category == "BitEnum",
                    enumerants,
                    by_name,
                });
            }
            _ => unreachable!("the generated table has no other rows"),
        }
    }
    // A requirement may name a capability by an alias.
    let known = enumerations
        .iter()
        .find(|each| each.name == "Capability")
        .expect("the grammar has capabilities");
    let proper: FxHashMap<&str, &str> =
        known.by_name.iter().map(|(&name, &index)| (name, known.enumerants[index].name)).collect();
    for enumerant in enumerations.iter_mut().flat_map(|enumeration| &mut enumeration.enumerants) {
        enumerant
            .needs
            .capabilities
            .iter_mut()
            .for_each(|name| *name = proper.get(name).unwrap_or(name));
    }
    enumerations.into_iter().map(|enumeration| (enumeration.name, enumeration)).collect()
}

/// rspirv looks opcodes up by a linear search.
fn read_opcodes() -> FxHashMap<u32, Opcode> {
    let details: FxHashMap<&str, Vec<&str>> =
        rows(include_str!("opcodes.tsv")).map(|row| (&row[0][2..], row)).collect();
    let mut kinds = FxHashMap::default();
    let convert = |entry: &'static BaseInstruction<'static, Op>| {
        let mut opcode = Opcode { op: Some(entry.opcode), ..convert(entry, &mut kinds) };
        if let Some(&[_, class, since, until, aliases, names]) =
            details.get(entry.opname).map(Vec::as_slice)
        {
            (opcode.needs.since, opcode.needs.until) =
                (SpirvVersion::parse(since), SpirvVersion::parse(until));
            (opcode.class, opcode.aliases) =
                (class, list(aliases).map(|alias| &alias[2..]).collect());
            opcode
                .operands
                .iter_mut()
                .zip(names.split('|'))
                .for_each(|(slot, name)| slot.name = name);
        }
        (opcode.number, opcode)
    };
    rspirv_tables::INSTRUCTION_TABLE.iter().map(convert).collect()
}

fn read_extended(table: &'static InstructionTable<ExtInstOp>) -> Vec<Opcode> {
    let mut kinds = FxHashMap::default();
    let mut opcodes: Vec<Opcode> = table.iter().map(|entry| convert(entry, &mut kinds)).collect();
    opcodes.sort_unstable_by_key(|opcode| opcode.number);
    opcodes
}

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
    let capabilities = entry
        .capabilities
        .iter()
        .filter_map(|&value| Some(capabilities().get(value as u32)?.name))
        .collect();
    let needs = Needs { capabilities, extensions: entry.extensions.to_vec(), ..Needs::default() };
    Opcode {
        name: entry.opname,
        number: entry.opcode.into(),
        op: None,
        class: "",
        operands: operands.collect(),
        needs,
        aliases: Vec::new(),
    }
}

//! The capabilities, extensions and versions that an instruction needs.

use std::sync::LazyLock;

use crate::binary::{Instruction, Operand};
use crate::grammar::{self, Needs, Op};

impl Instruction {
    /// What the opcode, the enumerants and the widths of a type ask for.
    pub fn requirements(&self) -> Vec<&'static Needs> {
        let mut requirements = Vec::new();
        if let Some(opcode) = grammar::opcode(self.opcode.into()) {
            requirements.push(&opcode.needs);
        }
        for operand in &self.operands {
            match operand {
                Operand::Opcode(opcode) => requirements.push(&opcode.needs),
                Operand::Enumerant(enumeration, value) => {
                    requirements.extend(enumeration.parts(*value).map(|each| &each.needs));
                }
                _ => {}
            }
        }
        requirements.extend(self.own_width_needs());
        requirements.retain(|needs| !needs.is_nothing());
        requirements
    }

    fn own_width_needs(&self) -> Option<&'static Needs> {
        let op = self.op()?;
        // A vector names its component before its length.
        let width = self.integer(if op == Op::TypeVector { 1 } else { 0 })?;
        width_needs(op, width, self.operands.len())
    }
}

/// What a scalar type of `width` bits, or a vector of that many components, needs. The first
/// capability is the usual one.
///
/// These rules are in the specification's text, and not in its grammar.
pub fn width_needs(op: Op, width: u64, operand_count: usize) -> Option<&'static Needs> {
    match (op, width) {
        (Op::TypeInt, 4) => Some(&INT_4),
        (Op::TypeInt, 8) => Some(&INT_8),
        (Op::TypeInt, 16) => Some(&INT_16),
        (Op::TypeInt, 32) => None,
        (Op::TypeInt, 64) => Some(&INT_64),
        (Op::TypeInt, _) => Some(&OTHER_INT),
        // An encoding, such as bfloat16, has a capability of its own.
        (Op::TypeFloat, 16) if operand_count == 1 => Some(&FLOAT_16),
        (Op::TypeFloat, 64) => Some(&FLOAT_64),
        (Op::TypeVector, 8 | 16) => Some(&LONG_VECTOR),
        _ => None,
    }
}

static INT_4: LazyLock<Needs> =
    LazyLock::new(|| any_of(&["Int4TypeINTEL", "ArbitraryPrecisionIntegersALTERA"], &[]));
static INT_8: LazyLock<Needs> = LazyLock::new(|| any_of(&["Int8"], STORAGE_8));
static INT_16: LazyLock<Needs> = LazyLock::new(|| any_of(&["Int16"], STORAGE_16));
static INT_64: LazyLock<Needs> = LazyLock::new(|| any_of(&["Int64"], &[]));
static OTHER_INT: LazyLock<Needs> =
    LazyLock::new(|| any_of(&["ArbitraryPrecisionIntegersALTERA"], &[]));
static FLOAT_16: LazyLock<Needs> =
    LazyLock::new(|| any_of(&["Float16", "Float16Buffer"], STORAGE_16));
static FLOAT_64: LazyLock<Needs> = LazyLock::new(|| any_of(&["Float64"], &[]));
static LONG_VECTOR: LazyLock<Needs> = LazyLock::new(|| any_of(&["Vector16", "LongVectorEXT"], &[]));

const STORAGE_8: &[&str] = &[
    "StorageBuffer8BitAccess",
    "StoragePushConstant8",
    "WorkgroupMemoryExplicitLayout8BitAccessKHR",
];
const STORAGE_16: &[&str] = &[
    "StorageBuffer16BitAccess",
    "StoragePushConstant16",
    "StorageInputOutput16",
    "WorkgroupMemoryExplicitLayout16BitAccessKHR",
];

/// A capability of `storage` lets a module declare the type too, if only to load and store it.
fn any_of(capabilities: &[&'static str], storage: &[&'static str]) -> Needs {
    Needs { capabilities: [capabilities, storage].concat(), ..Needs::default() }
}
